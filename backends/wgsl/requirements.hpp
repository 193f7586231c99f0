// What WebGPU must have for a shader, and what it never takes.
#pragma once

#include "wgsl/globals.hpp"

namespace shale::wgsl {

/// Throws an Error, with the user's line, for what a browser would refuse.
void check_limits(const Globals& globals);

/// The device's features, and as extensions the features of the language.
void list_requirements(const Globals& globals, Layout& layout);

}  // namespace shale::wgsl
