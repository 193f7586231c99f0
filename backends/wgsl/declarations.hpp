#pragma once

#include "wgsl/globals.hpp"

namespace shale::wgsl {

/// Prints everything that comes before the functions.
void declare_globals(Text& out, const Globals& globals);

}  // namespace shale::wgsl
