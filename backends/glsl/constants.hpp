// Prints numbers, and vectors and matrices of them, so that they read back with the same bits.
#pragma once

#include "glsl/text.hpp"
#include "ir/operand.hpp"
#include "target/capabilities.hpp"

namespace shale::glsl {

void print_constant(Text& out, const ir::Constant& constant, const target::Capabilities& has);

/// Whether it is a vector whose zeros are all -0.0, and so is printed as `-vec3(0.0, 1.0, 0.0)`.
bool is_negated(const ir::Constant& constant);
/// Whether it is better subtracted than added.
bool is_mostly_negative(const ir::Constant& constant);

}  // namespace shale::glsl
