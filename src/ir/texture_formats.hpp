// What each texel format holds.
#pragma once

#include <array>
#include <string_view>

#include "shale/texel_format.hpp"
#include "shale/type.hpp"

namespace shale::ir {

using resource::TexelFormat;

enum class Encoding : std::uint8_t { unorm, snorm, srgb, floating, integer };

struct FormatInfo {
  TexelFormat format;
  std::string_view name;
  Encoding encoding;
  /// Of each channel; 0 for one that it lacks.
  std::array<std::uint8_t, 4> bits;
  /// What a shader reads.
  ScalarType scalar = ScalarType::f32;
  bool is_depth = false;
};

inline constexpr FormatInfo format_table[] = {
    {TexelFormat::r8, "r8", Encoding::unorm, {8}},
    {TexelFormat::rg8, "rg8", Encoding::unorm, {8, 8}},
    {TexelFormat::rgba8, "rgba8", Encoding::unorm, {8, 8, 8, 8}},
    {TexelFormat::srgb8_alpha8, "srgb8_alpha8", Encoding::srgb, {8, 8, 8, 8}},
    {TexelFormat::r16, "r16", Encoding::unorm, {16}},
    {TexelFormat::rg16, "rg16", Encoding::unorm, {16, 16}},
    {TexelFormat::rgba16, "rgba16", Encoding::unorm, {16, 16, 16, 16}},
    {TexelFormat::rgba8_snorm, "rgba8_snorm", Encoding::snorm, {8, 8, 8, 8}},
    {TexelFormat::r16f, "r16f", Encoding::floating, {16}},
    {TexelFormat::rg16f, "rg16f", Encoding::floating, {16, 16}},
    {TexelFormat::rgba16f, "rgba16f", Encoding::floating, {16, 16, 16, 16}},
    {TexelFormat::r32f, "r32f", Encoding::floating, {32}},
    {TexelFormat::rg32f, "rg32f", Encoding::floating, {32, 32}},
    {TexelFormat::rgba32f, "rgba32f", Encoding::floating, {32, 32, 32, 32}},
    {TexelFormat::r32i, "r32i", Encoding::integer, {32}, ScalarType::i32},
    {TexelFormat::rgba32i, "rgba32i", Encoding::integer, {32, 32, 32, 32}, ScalarType::i32},
    {TexelFormat::r8ui, "r8ui", Encoding::integer, {8}, ScalarType::u32},
    {TexelFormat::r16ui, "r16ui", Encoding::integer, {16}, ScalarType::u32},
    {TexelFormat::r32ui, "r32ui", Encoding::integer, {32}, ScalarType::u32},
    {TexelFormat::rg32ui, "rg32ui", Encoding::integer, {32, 32}, ScalarType::u32},
    {TexelFormat::rgba8ui, "rgba8ui", Encoding::integer, {8, 8, 8, 8}, ScalarType::u32},
    {TexelFormat::rgba16ui, "rgba16ui", Encoding::integer, {16, 16, 16, 16}, ScalarType::u32},
    {TexelFormat::rgba32ui, "rgba32ui", Encoding::integer, {32, 32, 32, 32}, ScalarType::u32},
    {TexelFormat::rgb10_a2, "rgb10_a2", Encoding::unorm, {10, 10, 10, 2}},
    {TexelFormat::r11g11b10f, "r11g11b10f", Encoding::floating, {11, 11, 10}},
    {TexelFormat::depth16, "depth16", Encoding::unorm, {16}, ScalarType::f32, true},
    {TexelFormat::depth24, "depth24", Encoding::unorm, {24}, ScalarType::f32, true},
    {TexelFormat::depth32f, "depth32f", Encoding::floating, {32}, ScalarType::f32, true},
    {TexelFormat::depth24_stencil8,
     "depth24_stencil8",
     Encoding::unorm,
     {24},
     ScalarType::f32,
     true},
};

/// Throws an Error for a number that is no format.
const FormatInfo& info(TexelFormat format);

/// GLSL's name for a storage image of this kind: "uimage2D".
std::string image_type_name(TextureKind kind);

constexpr bool has_atomics(TexelFormat format) {
  return format == TexelFormat::r32i || format == TexelFormat::r32ui;
}
/// Whether a storage image can have it.
inline bool is_storable(TexelFormat format) {
  return !info(format).is_depth && info(format).encoding != Encoding::srgb;
}
/// For a texture that names none. A device holds a shadow texture's red channel as depth32f.
constexpr TexelFormat widest_format(ScalarType scalar) {
  if (scalar == ScalarType::f32) return TexelFormat::rgba32f;
  return scalar == ScalarType::i32 ? TexelFormat::rgba32i : TexelFormat::rgba32ui;
}

}  // namespace shale::ir
