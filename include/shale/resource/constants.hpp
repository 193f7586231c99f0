// Specialization constants. Include <shale/resources.hpp>.
#pragma once

#include "shale/kernel.hpp"
#include "shale/uniform.hpp"

namespace shale {

namespace detail {
void make_spec_constant(const UniformParts& parts, int id, CallSite site);
}

/// A scalar that an engine sets when it builds a pipeline from SPIR-V. Every other target takes the
/// value that it has when the shader is compiled. It reads and is set as a Uniform is.
///   SpecConstant<Int> taps{"taps", 4, 7};  // name, default value, id
template <class T>
class SpecConstant : public Uniform<T> {
  static_assert(!detail::Reflect<T>::shape.is_aggregate() &&
                    detail::Reflect<T>::shape.type.components() == 1,
                "a SpecConstant is a Float, an Int, a UInt or a Bool");

 public:
  SpecConstant(std::string_view name, const T& value, int id, CallSite site = {})
      : Uniform<T>(name, value, site) {
    detail::make_spec_constant(this->shale_parts, id, site);
  }
  using Uniform<T>::operator=;
};

namespace detail {

/// The size of a group along one axis.
struct GroupAxis {
  template <std::integral Number>
  GroupAxis(Number its_size) : size(static_cast<unsigned>(its_size)) {}
  template <IntegerLane S>
  GroupAxis(const SpecConstant<Vec<S, 1>>& its_constant) : constant(&its_constant.shale_parts) {}

  unsigned size = 1;
  const UniformParts* constant = nullptr;
};

/// Three numbers alone are left to the other compute_shader.
struct SpecializedGroup {
  template <class X, class Y, class Z>
    requires(!(std::is_convertible_v<X, unsigned> && std::is_convertible_v<Y, unsigned> &&
               std::is_convertible_v<Z, unsigned>))
  SpecializedGroup(const X& x, const Y& y, const Z& z) : axes{x, y, z} {}

  std::array<GroupAxis, 3> axes;
};

Program with_group(const Program& program, const SpecializedGroup& group, CallSite site);

}  // namespace detail

/// A kernel with a SpecConstant for the size of its groups along some axis:
///   compute_shader({width, 1, 1}, body)
template <class F>
Program compute_shader(const detail::SpecializedGroup& group_size, F&& body, CallSite site = {}) {
  return detail::with_group(detail::staged(body, Stage::compute, site), group_size, site);
}

}  // namespace shale
