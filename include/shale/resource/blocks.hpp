// Uniform blocks and push constants. Include <shale/resources.hpp>.
#pragma once
#include "shale/detail/hide_macros.def"

#include <optional>

#include "shale/aggregates.hpp"
#include "shale/resource/bind_point.hpp"
#include "shale/uniform.hpp"

namespace shale {

namespace detail {

/// Gives `parts` the members of a new block. It holds push constants if `is_pushed`.
void declare_block(UniformParts& parts, Object object, std::string_view name, bool is_pushed,
                   std::optional<resource::BindPoint> at, CallSite site);
std::vector<std::byte> pack_block(const UniformParts& parts);

template <class T>
class Block : public Uniform<T> {
 public:
  using Uniform<T>::operator=;

  /// The present values, in the bytes that the shader reads. Padding is zero.
  [[nodiscard]] std::vector<std::byte> pack() const { return pack_block(this->shale_parts); }

 protected:
  Block(std::string_view name, bool is_pushed, std::optional<resource::BindPoint> at, CallSite site)
      : Uniform<T>(Suspension{}) {
    declare_block(this->shale_parts, object_of(*this), name, is_pushed, at, site);
  }
};

}  // namespace detail

/// A Uniform that is a std140 block of its own, with every member where the struct declares it:
///   UniformBlock<Frame> frame{"frame", BindPoint{0, 0}};
template <class T>
class UniformBlock : public detail::Block<T> {
 public:
  explicit UniformBlock(std::string_view name, CallSite site = {})
      : detail::Block<T>(name, false, {}, site) {}
  UniformBlock(std::string_view name, resource::BindPoint at, CallSite site = {})
      : detail::Block<T>(name, false, at, site) {}
  using detail::Block<T>::operator=;
};

/// Vulkan's push constants, in std430. On a target that has none, the members are plain uniforms.
template <class T>
class PushConstants : public detail::Block<T> {
 public:
  explicit PushConstants(std::string_view name, CallSite site = {})
      : detail::Block<T>(name, true, {}, site) {}
  using detail::Block<T>::operator=;
};

}  // namespace shale

#include "shale/detail/restore_macros.def"
