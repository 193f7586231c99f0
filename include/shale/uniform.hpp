#pragma once
#include "shale/detail/hide_macros.def"

#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "shale/detail/shape.hpp"
#include "shale/detail/shared.hpp"

namespace shale {

/// One scalar, vector or matrix of a uniform, or an array of them, seen without its C++ type.
/// A struct has one for each member ("light.colour"); an array of structs has an array for each.
class UniformInfo {
 public:
  explicit UniformInfo(std::shared_ptr<detail::UniformData> data);

  /// As it was declared, with the path to a struct's member.
  [[nodiscard]] const std::string& name() const;
  /// Of one element.
  [[nodiscard]] ValueType type() const;
  /// The number of array elements, or 0 if it is not an array.
  [[nodiscard]] unsigned array_size() const;
  /// Whether `Uniform::range` has been called, as for a slider.
  [[nodiscard]] bool has_range() const;
  /// The bottom of the range.
  [[nodiscard]] double low() const;
  /// The top of the range.
  [[nodiscard]] double high() const;
  /// Every component of every element.
  [[nodiscard]] std::vector<double> get() const;
  /// Takes as many numbers as `get` gives.
  void set(const std::vector<double>& numbers) const;

  bool operator==(const UniformInfo& other) const;
  [[nodiscard]] const std::shared_ptr<detail::UniformData>& shale_data() const {
    return data_.pointer();
  }

 private:
  detail::Shared<detail::UniformData> data_;
};

namespace detail {

/// Owns the data of a uniform, and points the handles of an object at it.
class UniformParts {
 public:
  UniformParts();
  UniformParts(const UniformParts&) = delete;
  UniformParts& operator=(const UniformParts&) = delete;
  ~UniformParts();

  void declare(Object object, std::string_view name, Object initial, CallSite site);
  /// The same, with parts that have been made.
  void adopt(Object object, std::vector<UniformInfo> parts, Object initial);
  void share(Object object, const UniformParts& other, CallSite site);
  void set_range(double low, double high, CallSite site);
  [[nodiscard]] const std::vector<UniformInfo>& list() const { return parts_; }

 private:
  std::vector<UniformInfo> parts_;
};

template <class T, class Derived>
struct Ranged : std::conditional_t<std::is_class_v<T>, T, Value> {
  static_assert(std::is_class_v<T>,
                "a Uniform holds a shader type, such as Float, not a C++ number");

  /// The range that a slider should offer. Values outside it are still allowed.
  Derived& range(double low, double high, CallSite site = {}) {
    auto& self = static_cast<Derived&>(*this);
    self.shale_parts.set_range(low, high, site);
    return self;
  }

 private:
  friend Derived;
  Ranged() : T() {}
};

/// A struct's own member called `range` must stay visible.
template <class T, class Derived>
using UniformBase = std::conditional_t<requires { &T::range; }, T, Ranged<T, Derived>>;

}  // namespace detail

/// A value that the host sets between draws. It reads as a `T`; a copy is the same uniform.
template <class T>
class Uniform : public detail::UniformBase<T, Uniform<T>> {
  using Base = detail::UniformBase<T, Uniform>;

 public:
  using ShalePlain = T;

  explicit Uniform(std::string_view name, CallSite site = {}) : Uniform(detail::Suspension{}) {
    shale_parts.declare(detail::object_of(*this), name, detail::object_of(*this), site);
  }
  Uniform(std::string_view name, const T& initial, CallSite site = {})
      : Uniform(detail::Suspension{}) {
    shale_parts.declare(detail::object_of(*this), name, detail::object_of(initial), site);
  }
  Uniform(const Uniform& other, CallSite site = {}) : Uniform(detail::Suspension{}) {
    shale_parts.share(detail::object_of(*this), other.shale_parts, site);
  }
  ~Uniform() = default;

  /// Sets the value for the next draw. By value, because making the parameter learns the line.
  Uniform& operator=(T value) {
    static_cast<T&>(*this) = value;
    return *this;
  }
  Uniform& operator=(Uniform other) {
    static_cast<T&>(*this) = other;
    return *this;
  }

  /// Exchanges the values. std::swap cannot, because its spare copy is the same uniform.
  friend void swap(Uniform& a, Uniform& b) { std::swap<T>(a, b); }

  detail::UniformParts shale_parts;

 protected:
  explicit Uniform(const detail::Suspension& /*while_the_base_is_made*/) : Base() {}
};

}  // namespace shale

#include "shale/detail/restore_macros.def"
