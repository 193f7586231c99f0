// Prints numbers, and vectors and matrices of them, so that they read back with the same bits.
#pragma once

#include "printer/globals.hpp"

namespace shale::printer {

void print_constant(Text& out, const ir::Constant& constant, const Globals& globals);

/// Whether its shortest digits give the float back even if they are first read as a double. Of
/// finite floats, only the greatest and 7.038531e-26 fail that.
constexpr bool has_plain_digits(std::uint32_t bits) {
  const std::uint32_t magnitude = bits & 0x7FFF'FFFFU;
  return magnitude < 0x7F7F'FFFFU && magnitude != 0x15AE'43FDU;
}

/// Whether it is a vector whose zeros are all -0.0, and so is printed as `-vec3(0.0, 1.0, 0.0)`.
bool is_negated(const ir::Constant& constant);
/// Whether it is better subtracted than added.
bool is_mostly_negative(const ir::Constant& constant);

}  // namespace shale::printer
