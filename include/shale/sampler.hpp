// How a texture is read.
#pragma once

#include "shale/type.hpp"

namespace shale {

enum class Filter : std::uint8_t { nearest, linear };
enum class Wrap : std::uint8_t { repeat, clamp, mirror };

struct Sampler {
  Filter filter = Filter::linear;
  Wrap wrap = Wrap::repeat;
  /// Builds the smaller levels, and chooses among them by `filter`.
  bool mipmaps = false;

  bool operator==(const Sampler&) const = default;
};

namespace detail {

struct ImageType {
  /// The lanes of a coordinate, without a shadow look-up's reference.
  int dimensions;
  bool is_cube = false, is_shadow = false;
};

constexpr ImageType image_type(TextureKind kind) {
  switch (kind) {
    case TextureKind::d1: return {1};
    case TextureKind::d2: return {2};
    case TextureKind::d3: return {3};
    case TextureKind::cube: return {3, true};
    case TextureKind::shadow1d: return {1, false, true};
    case TextureKind::shadow2d: return {2, false, true};
    case TextureKind::shadow_cube: break;
  }
  return {3, true, true};
}

constexpr bool is_shadow(TextureKind kind) { return image_type(kind).is_shadow; }
constexpr bool is_cube(TextureKind kind) { return image_type(kind).is_cube; }
constexpr int dimensions(TextureKind kind) { return image_type(kind).dimensions; }
/// Whether texelFetch can read it.
constexpr bool has_texels(TextureKind kind) { return !is_cube(kind) && !is_shadow(kind); }
constexpr int coordinate_lanes(TextureKind kind) {
  if (!is_shadow(kind)) return dimensions(kind);
  return is_cube(kind) ? 4 : 3;
}

}  // namespace detail
}  // namespace shale
