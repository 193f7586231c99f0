// How far a driver may be from a formula. The bounds are those of the Vulkan specification's table
// "Precision of GLSL.std.450 Instructions". GLSL ES promises no more.
#pragma once

#include <cmath>
#include <string_view>

namespace shale::test {

/// The error allowed in `expected`, the result of the function `name`.
inline double driver_tolerance(std::string_view name, double expected) {
  constexpr double ulp = 0x1p-23;
  // It is promised only from -pi to pi. The tests ask for it over a few turns.
  constexpr double sine_error = 0x1p-11;
  const double size = std::fabs(expected);
  // Covers the 3 + 2|x| ULP of exp up to the largest float, what inherits from exp and log, and the
  // rounding of sums whose terms are larger than their result.
  const double usual = 5e-5 * std::fmax(1, size);
  if (name.starts_with("shale::")) name.remove_prefix(name.rfind(':') + 1);
  if (name == "sin" || name == "cos") return sine_error;
  // Inherited from sin / cos, where 1 / |cos| is hypot(1, tan).
  if (name == "tan") return sine_error * (1 + size) * std::hypot(1, size);
  if (name == "atan" || name == "asin" || name == "acos") return usual + 4096 * ulp * size;
  return usual;
}

}  // namespace shale::test
