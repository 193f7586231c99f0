// Declares uniforms, blocks, textures, images and buffers.
#pragma once

#include "printer/globals.hpp"
#include "printer/text.hpp"

namespace shale::glsl {

using printer::Globals;
using printer::Text;

void declare_resources(Text& out, const Globals& globals);

}  // namespace shale::glsl
