// Storage buffers. Include <shale/resources.hpp>.
#pragma once
#include "shale/detail/hide_macros.def"

#include <optional>
#include <span>

#include "shale/kernel.hpp"
#include "shale/resource/bind_point.hpp"

namespace shale {

namespace detail {

/// A storage buffer, without the C++ type of its elements.
class AnyBuffer {
 public:
  AnyBuffer(const Factory& element, std::string_view name, bool is_read_only,
            std::optional<resource::BindPoint> at, CallSite site);

  /// An object that stands for an element. The recording owns it, or on the host the buffer does.
  [[nodiscard]] void* at(const Argument& index) const;
  [[nodiscard]] Handle size(CallSite site) const;
  [[nodiscard]] Handle pointer(CallSite site) const;
  [[nodiscard]] std::size_t stride() const;
  void resize(std::size_t count, CallSite site) const;
  void write(std::span<const std::byte> bytes, std::size_t element_size, CallSite site) const;
  void write_at(std::size_t first, std::span<const std::byte> bytes, std::size_t element_size,
                CallSite site) const;
  [[nodiscard]] std::span<const std::byte> contents(std::size_t element_size, CallSite site) const;
  [[nodiscard]] const std::shared_ptr<BufferData>& data() const { return data_.pointer(); }

 private:
  const Factory* element_;
  Shared<BufferData> data_;
};

template <class Plain>
std::span<const std::byte> bytes_of(const std::vector<Plain>& elements) {
  static_assert(std::is_trivially_copyable_v<Plain> && !Reflected<Plain>,
                "a buffer is moved as plain C++ data, such as float or a struct of floats");
  return std::as_bytes(std::span(elements));
}

}  // namespace detail

/// An std430 array that any stage can read, and write unless `T` is const. Outside it, a read gives
/// zero and a write is dropped. It starts empty, and a copy is the same buffer.
///   StorageBuffer<const Light> lights{"lights", BindPoint{0, 1}};
template <class T>
class StorageBuffer {
  using Element = std::remove_const_t<T>;
  using Index = detail::IntegerArg<1>;
  static_assert(detail::Reflected<Element>,
                "an element must be a shader value, an Array or an SH_STRUCT");

 public:
  explicit StorageBuffer(std::string_view name, CallSite site = {})
      : buffer_(detail::factory<Element>, name, std::is_const_v<T>, {}, site) {}
  StorageBuffer(std::string_view name, resource::BindPoint at, CallSite site = {})
      : buffer_(detail::factory<Element>, name, std::is_const_v<T>, at, site) {}

  T& operator[](Index index) const { return *static_cast<T*>(buffer_.at(index)); }
  T& operator*() const { return (*this)[0]; }
  T* operator->() const { return &(*this)[0]; }
  /// The number of elements.
  [[nodiscard]] UInt size(CallSite site = {}) const { return UInt(buffer_.size(site)); }

  /// A pointer to the first element. That is an error if std430 pads the elements, as a Ptr cannot.
  template <class U>
    requires(std::is_same_v<U, T> || std::is_same_v<U, const T>)
  operator Ptr<U>() const {
    return Ptr<U>(buffer_.pointer(detail::latest_site));
  }
  friend Ptr<T> operator+(const StorageBuffer& buffer, Index count) {
    return Ptr<T>(buffer.buffer_.pointer(count.site)) + count;
  }

  /// The bytes from one element to the next.
  [[nodiscard]] std::size_t stride() const { return buffer_.stride(); }
  /// Keeps the first elements, and makes any new ones zero.
  void resize(std::size_t count, CallSite site = {}) const { buffer_.resize(count, site); }
  /// Replaces the contents with plain C++ data, whose size must be the stride.
  template <class Plain>
  void write(const std::vector<Plain>& elements, CallSite site = {}) const {
    buffer_.write(detail::bytes_of(elements), sizeof(Plain), site);
  }
  /// Replaces only some elements, from `first` on.
  template <class Plain>
  void write_at(std::size_t first, const std::vector<Plain>& elements, CallSite site = {}) const {
    buffer_.write_at(first, detail::bytes_of(elements), sizeof(Plain), site);
  }
  /// The present contents, fetched from the GPU if a shader has written to them.
  template <class Plain>
  [[nodiscard]] std::vector<Plain> read(CallSite site = {}) const {
    const std::span<const std::byte> bytes = buffer_.contents(sizeof(Plain), site);
    std::vector<Plain> elements(bytes.size() / sizeof(Plain));
    auto* next = const_cast<std::byte*>(detail::bytes_of(elements).data());
    for (const std::byte byte : bytes) *next++ = byte;
    return elements;
  }

  [[nodiscard]] const std::shared_ptr<detail::BufferData>& shale_data() const {
    return buffer_.data();
  }

 private:
  detail::AnyBuffer buffer_;
};

}  // namespace shale

#include "shale/detail/restore_macros.def"
