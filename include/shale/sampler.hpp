// How a texture is read.
#pragma once

#include "shale/type.hpp"

namespace shale {

/// Whether a look-up takes the nearest texel, or blends those around it.
enum class Filter : std::uint8_t { nearest, linear };
/// What a look-up does with a coordinate outside 0 to 1.
enum class Wrap : std::uint8_t { repeat, clamp, mirror };

namespace detail {

/// A Wrap, or none. It stands in for std::optional, whose header would add a twentieth to the time
/// that a shader's file takes.
class OptionalWrap {
 public:
  constexpr OptionalWrap() = default;
  constexpr OptionalWrap(Wrap wrap) : wrap_(wrap), is_set_(true) {}

  [[nodiscard]] constexpr bool has_value() const { return is_set_; }
  [[nodiscard]] constexpr Wrap value_or(Wrap other) const { return is_set_ ? wrap_ : other; }
  /// To a std::optional<Wrap>.
  template <template <class> class Optional>
  constexpr operator Optional<Wrap>() const {
    return is_set_ ? Optional<Wrap>(wrap_) : Optional<Wrap>();
  }
  bool operator==(const OptionalWrap&) const = default;

 private:
  Wrap wrap_ = Wrap::repeat;
  bool is_set_ = false;
};

}  // namespace detail

/// How a texture is read: `Sampler{.wrap = Wrap::clamp, .mipmaps = true}`.
struct Sampler {
  /// For both enlarging and shrinking.
  Filter filter = Filter::linear;
  /// For every axis that has no setting of its own.
  Wrap wrap = Wrap::repeat;
  /// Builds the smaller levels, and chooses among them by `filter`.
  bool mipmaps = false;
  /// The second axis, if it does not wrap as `wrap` says.
  detail::OptionalWrap wrap_y{};
  /// The third axis, likewise.
  detail::OptionalWrap wrap_z{};
  /// The most samples that a device may take along a slanted surface. 1 is none.
  int anisotropy = 1;

  bool operator==(const Sampler&) const = default;
};

namespace detail {

struct ImageType {
  /// The lanes of a coordinate, without an array's layer or a shadow look-up's reference.
  int dimensions;
  bool is_cube = false, is_shadow = false, is_array = false, is_multisampled = false;
  ScalarType scalar = ScalarType::f32;
};

constexpr ImageType image_type(TextureKind kind) {
  switch (kind) {
    case TextureKind::d1: return {1};
    case TextureKind::d2: return {2};
    case TextureKind::d3: return {3};
    case TextureKind::cube: return {3, true};
    case TextureKind::shadow1d: return {1, false, true};
    case TextureKind::shadow2d: return {2, false, true};
    case TextureKind::d2_array: return {.dimensions = 2, .is_array = true};
    case TextureKind::cube_array: return {.dimensions = 3, .is_cube = true, .is_array = true};
    case TextureKind::shadow2d_array: return {.dimensions = 2, .is_shadow = true, .is_array = true};
    case TextureKind::d2_multisample: return {.dimensions = 2, .is_multisampled = true};
    case TextureKind::int2d: return {.dimensions = 2, .scalar = ScalarType::i32};
    case TextureKind::uint2d: return {.dimensions = 2, .scalar = ScalarType::u32};
    case TextureKind::int3d: return {.dimensions = 3, .scalar = ScalarType::i32};
    case TextureKind::uint3d: return {.dimensions = 3, .scalar = ScalarType::u32};
    case TextureKind::int2d_array:
      return {.dimensions = 2, .is_array = true, .scalar = ScalarType::i32};
    case TextureKind::uint2d_array:
      return {.dimensions = 2, .is_array = true, .scalar = ScalarType::u32};
    case TextureKind::shadow_cube: break;
  }
  return {3, true, true};
}

constexpr bool is_array(TextureKind kind) { return image_type(kind).is_array; }
constexpr bool is_shadow(TextureKind kind) { return image_type(kind).is_shadow; }
constexpr bool is_cube(TextureKind kind) { return image_type(kind).is_cube; }
constexpr int dimensions(TextureKind kind) { return image_type(kind).dimensions; }
/// Whether texelFetch can read it.
constexpr bool has_texels(TextureKind kind) { return !is_cube(kind) && !is_shadow(kind); }
/// Whether the host holds it as several images.
constexpr bool has_layers(TextureKind kind) {
  return dimensions(kind) == 3 || is_array(kind) || image_type(kind).is_multisampled;
}
/// Of textureSize, which gives an array's layers last.
constexpr int size_lanes(TextureKind kind) {
  return (is_cube(kind) ? 2 : dimensions(kind)) + int{is_array(kind)};
}
/// Of a texel's position. The third lane of a cube's is 6 * cube + face.
constexpr int position_lanes(TextureKind kind) {
  return is_cube(kind) ? 3 : dimensions(kind) + int{is_array(kind)};
}
/// With the layer, and then the reference.
constexpr int coordinate_lanes(TextureKind kind) {
  if (!is_shadow(kind)) return dimensions(kind) + int{is_array(kind)};
  return is_cube(kind) || is_array(kind) ? 4 : 3;
}

}  // namespace detail
}  // namespace shale
