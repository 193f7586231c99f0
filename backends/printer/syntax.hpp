// The ways in which GLSL and WGSL differ that the shared printer must know of.
#pragma once

#include "ir/operand.hpp"
#include "printer/text.hpp"
#include "target/capabilities.hpp"

namespace shale::printer {

struct Syntax {
  const char* (*type_name)(ir::Type);
  /// Prints a float for which has_plain_digits is false.
  void (*print_odd_float)(Text& out, std::uint32_t bits, const target::Capabilities& has);

  /// Every operator has C's rank and takes a scalar beside a vector. Otherwise only arithmetic
  /// does, and the rest need brackets to be mixed.
  bool c_operators = false;
  /// Vectors are compared and negated, and unsigned numbers are not, by operators.
  bool vector_operators = false;
  /// `T x = y`, do-while, cases that fall through, an `if` without braces, `++x`, `v.xy = w`, and
  /// parameters that can be assigned or be `out`.
  bool c_statements = false;
  /// `!=` may be false of a NaN, so floats are tested with `!(a == b)`.
  bool ordered_inequality = false;
  /// A look-up takes its layer and its reference apart from its coordinate.
  bool splits_coordinates = false;
  /// Comparing and swapping may fail for no reason, so it is printed again for another try.
  bool repeats_swaps = false;
};

}  // namespace shale::printer
