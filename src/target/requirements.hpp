// What a GLSL shader needs beyond its #version. SPIR-V's emitter lists its own, from the
// capabilities that it declares.
#pragma once

#include "ir/module.hpp"
#include "shale/layout.hpp"
#include "target/capabilities.hpp"

namespace shale::target {

/// The feature that stands for what no extension of GLSL 4.30 has.
inline constexpr std::string_view opengl_4_5 = "GL_VERSION_4_5";

/// Fills the layout's `extensions` and `features`, each sorted.
void list_requirements(const ir::Module& module, const Capabilities& has, Layout& layout);

}  // namespace shale::target
