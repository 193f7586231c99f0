#pragma once

#include "glsl/statements.hpp"

namespace shale::glsl {

/// Prints the blocks of a function, inside its braces.
void print_blocks(Text& out, const Globals& globals, const ir::Function& function,
                  Statements& statements);

}  // namespace shale::glsl
