// Declares uniforms, blocks, textures, images and buffers.
#pragma once

#include "glsl/globals.hpp"
#include "glsl/text.hpp"

namespace shale::glsl {

void declare_resources(Text& out, const Globals& globals);

}  // namespace shale::glsl
