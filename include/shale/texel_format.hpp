#pragma once

#include <cstdint>

namespace shale::resource {

/// How a device stores a texel. Those that name no type hold numbers from 0 to 1.
enum class TexelFormat : std::uint8_t {
  r8,
  rg8,
  rgba8,
  srgb8_alpha8,
  r16,
  rg16,
  rgba16,
  rgba8_snorm,
  r16f,
  rg16f,
  rgba16f,
  r32f,
  rg32f,
  rgba32f,
  r32i,
  rgba32i,
  r8ui,
  r16ui,
  r32ui,
  rg32ui,
  rgba8ui,
  rgba16ui,
  rgba32ui,
  rgb10_a2,
  r11g11b10f,
  depth16,
  depth24,
  depth32f,
  depth24_stencil8,
};

}  // namespace shale::resource
