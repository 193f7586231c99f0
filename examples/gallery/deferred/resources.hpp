// What the passes share, and how a pixel's surface is packed into the G-buffer.
#pragma once

#include "shale/builtins.hpp"
#include "shale/resources.hpp"
#include "shale/shale.hpp"

namespace deferred {

using namespace shale;

inline constexpr int cascade_count = 4;
/// The side of a square of pixels that shares one set of lights.
inline constexpr int tile_size = 16;

struct View {
  Mat4 to_view, to_world, projection;
  /// The tangents of half the field of view.
  Vec2 spread;
  Vec2 pixels;
};

/// A square of the sun's view.
struct Cascade {
  Vec2 centre;
  Float radius;
};

struct Sun {
  /// Towards it.
  Vec3 direction;
  /// Gives x and y in metres, and a depth from 0 to 1.
  Mat4 to_sun;
  Array<Cascade, cascade_count> cascades;
};

struct Light {
  Vec3 position;
  Float reach;
  /// Its colour and radius.
  UInt look;
  Float power;
};

}  // namespace deferred

SH_STRUCT(deferred::View, to_view, to_world, projection, spread, pixels);
SH_STRUCT(deferred::Cascade, centre, radius);
SH_STRUCT(deferred::Sun, direction, to_sun, cascades);
SH_STRUCT(deferred::Light, position, reach, look, power);

namespace deferred {

struct Resources {
  UniformBlock<View> view{"view"};
  UniformBlock<Sun> sun{"sun"};
  /// The cascade that is being drawn.
  Uniform<Int> layer{"layer"};
  StorageBuffer<const Light> lights{"lights"};
  /// A bit for each light, in each tile. Unlike a list it cannot overflow, and keeps their order.
  StorageBuffer<UInt> tiles{"tiles"};
  UTexture2D g_buffer{"g_buffer"};
  ShadowTexture2DArray shadows{"shadows"};
};

struct Surface {
  Vec3 colour, normal;
  Float roughness, metallic;
  /// How much of `colour` it gives off.
  Float glow;
  /// Along the camera's axis. The sky's is 0.
  Float depth;
};

/// Folds the lower half of an octahedron over the upper, or back again.
inline Vec2 folded(const Vec2& p) { return (1 - abs(p.yx())) * (2 * step(0, p) - 1); }

/// 16 bytes. The square root spends the colour's 8 bits where the eye needs them.
inline UVec4 packed(const Surface& s) {
  const Vec3 n = s.normal / dot(abs(s.normal), Vec3(1));
  return {packUnorm4x8(Vec4(sqrt(s.colour), s.roughness)),
          packSnorm2x16(select(n.z() < 0, folded(n.xy()), Vec2(n.xy()))),
          packHalf2x16(Vec2(s.metallic, s.glow)), floatBitsToUint(s.depth)};
}

inline Surface surface_at(const Resources& r, const IVec2& pixel) {
  const UVec4 bits = texelFetch(r.g_buffer, clamp(pixel, IVec2(0), IVec2(r.view.pixels) - 1), 0);
  const Vec4 paint = unpackUnorm4x8(bits.x());
  const Vec2 flat = unpackSnorm2x16(bits.y()), kind = unpackHalf2x16(bits.z());
  const Float z = 1 - abs(flat.x()) - abs(flat.y());
  return {paint.rgb() * paint.rgb(),
          normalize(Vec3(select(z < 0, folded(flat), flat), z)),
          paint.a(),
          kind.x(),
          kind.y(),
          uintBitsToFloat(bits.w())};
}

}  // namespace deferred
