#pragma once
#include "shale/detail/hide_macros.def"

#include <cstdint>
#include <string_view>

namespace shale {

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

/// The enumerator's spelling, and back. An unknown name is an error that lists them.
const char* target_name(Target target);
Target target_named(std::string_view name);

}  // namespace shale

#include "shale/detail/restore_macros.def"
