#pragma once

#include "shale/functions.hpp"

namespace shale::noise {

/// Rises from 0 to 1, with no slope or curvature at either end.
template <int N>
Vec<float, N> fade(const Vec<float, N>& t) {
  return t * t * t * (t * (t * 6 - 15) + 10);
}

/// Interpolates the values at a square's corners, which are listed with x changing first.
inline Float blend_corners(const Vec4& corners, const Vec2& weight) {
  const Vec2 edge = mix(corners.xy(), corners.zw(), weight.y());
  return mix(edge.x(), edge.y(), weight.x());
}

}  // namespace shale::noise
