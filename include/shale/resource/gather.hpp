// GLSL's gathers: one channel of the four texels that linear filtering would blend.
#pragma once

#include "shale/texture.hpp"

namespace shale {

namespace detail {

template <TextureKind K>
concept Gathered = (dimensions(K) == 2 || is_cube(K)) && !image_type(K).is_multisampled;

/// A shadow texture's coordinate, without the reference.
template <TextureKind K>
using ShadowPoint = Vec<float, coordinate_lanes(K) - 1>;

template <TextureKind K>
auto gather(const Texture<K>& t, const Value* offset, const typename Texture<K>::Coordinate& p,
            const Int& channel, CallSite site) {
  return Vec<typename Texture<K>::Texel::ShaleLane, 4>(
      look_up(Op::gather, t, offset == nullptr ? nullptr : &offset->shale_handle,
              {&p.shale_handle, &channel.shale_handle}, site));
}

}  // namespace detail

/// From the largest level: the upper left, upper right, lower right and lower left texels.
/// `channel` is from 0 to 3.
template <TextureKind K>
  requires(detail::Gathered<K> && !detail::is_shadow(K))
auto textureGather(const Texture<K>& t, const typename Texture<K>::Coordinate& p,
                   const Int& channel = 0, CallSite site = {}) {
  return detail::gather(t, nullptr, p, channel, site);
}
/// The same, with a constant offset of -8 to 7 texels.
template <TextureKind K>
  requires(detail::Gathered<K> && !detail::is_shadow(K) && !detail::is_cube(K))
auto textureGatherOffset(const Texture<K>& t, const typename Texture<K>::Coordinate& p,
                         const IVec2& offset, const Int& channel = 0, CallSite site = {}) {
  return detail::gather(t, &offset, p, channel, site);
}

/// Compares `reference` with each of the four depths.
template <TextureKind K>
  requires(detail::Gathered<K> && detail::is_shadow(K))
Vec4 textureGather(const Texture<K>& t, const detail::ShadowPoint<K>& p, const Float& reference,
                   CallSite site = {}) {
  return detail::gather(t, nullptr, {p, reference, site}, Int(0, site), site);
}
template <TextureKind K>
  requires(detail::Gathered<K> && detail::is_shadow(K) && !detail::is_cube(K))
Vec4 textureGatherOffset(const Texture<K>& t, const detail::ShadowPoint<K>& p,
                         const Float& reference, const IVec2& offset, CallSite site = {}) {
  return detail::gather(t, &offset, {p, reference, site}, Int(0, site), site);
}

}  // namespace shale
