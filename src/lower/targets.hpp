// What each target has, and the error for what it lacks.
#pragma once

#include "ir/function.hpp"
#include "shale/compile.hpp"

namespace shale::lower {

enum class Language : std::uint8_t { arb, glsl, spirv };

struct TargetInfo {
  const char* name;
  /// How a message calls it.
  const char* title;
  Language language;
  /// Real integers, and the rest of what GLSL 1.30 brought.
  bool is_modern;
  bool has_compute;
  bool has_1d_textures;
};

inline constexpr TargetInfo target_table[] = {
    {"arb", "ARB programs", Language::arb, false, false, true},
    {"glsl120", "GLSL 1.20 shaders", Language::glsl, false, false, true},
    {"glsl330", "GLSL 3.30 shaders", Language::glsl, true, false, true},
    {"glsl430", "GLSL 4.30 shaders", Language::glsl, true, true, true},
    {"glsl_es300", "GLSL ES 3.00 shaders", Language::glsl, true, false, false},
    {"spirv_gl", "SPIR-V shaders", Language::spirv, true, true, true},
    {"spirv_vulkan", "SPIR-V shaders", Language::spirv, true, true, true},
};

constexpr const TargetInfo& info(Target target) { return target_table[ir::raw(target)]; }

/// Throws an Error, naming the user's line, for the first thing that the target cannot express.
void check_support(const ir::Function& function, Target target);
/// The same for what browsers refuse in GLSL ES, once the function has its final shape.
void check_webgl_limits(const ir::Function& function);

}  // namespace shale::lower
