// Floats in fewer than 32 bits.
#pragma once

#include "ir/function.hpp"

namespace shale::eval {

/// To a float with five bits of exponent and `fraction_bits` after them, below a sign bit. It
/// rounds to the nearest, and ties to even. A half has 10 bits of fraction.
std::uint32_t to_small_float(float number, unsigned fraction_bits);
float from_small_float(std::uint32_t bits, unsigned fraction_bits);

/// One lane's field.
std::uint32_t encode(ir::Packing packing, float number);
float decode(ir::Packing packing, std::uint32_t field);

}  // namespace shale::eval
