#pragma once
#include "shale/detail/hide_macros.def"

#include <cstdint>
#include <string_view>

namespace shale {

/// The language that `compile` writes. `spirv_gl` is SPIR-V for OpenGL, and `glsl_es300` suits
/// WebGL 2.
enum class Target : std::uint8_t {
  arb,
  glsl120,
  glsl330,
  glsl430,
  glsl_es300,
  spirv_gl,
  spirv_vulkan,
  wgsl
};

/// The enumerator's spelling, such as "glsl330".
const char* target_name(Target target);
/// The target that has this spelling. An unknown name is an error that lists them.
Target target_named(std::string_view name);

}  // namespace shale

#include "shale/detail/restore_macros.def"
