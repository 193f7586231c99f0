#include "eval/packing.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

namespace shale::eval {
namespace {

using ir::Packing;

constexpr int least_small_exponent = -14;

struct FixedPoint {
  std::uint32_t mask;
  bool is_signed;
  [[nodiscard]] float scale() const { return static_cast<float>(is_signed ? mask >> 1 : mask); }
};

FixedPoint fixed_point(Packing packing) {
  return {packing == Packing::unorm4x8 || packing == Packing::snorm4x8 ? 0xFFU : 0xFFFFU,
          packing == Packing::snorm4x8 || packing == Packing::snorm2x16};
}

}  // namespace

std::uint32_t to_small_float(float number, unsigned fraction_bits) {
  const std::uint32_t sign = std::signbit(number) ? 32U << fraction_bits : 0;
  const std::uint32_t infinity = 31U << fraction_bits;
  if (std::isnan(number)) return infinity | 1U << (fraction_bits - 1);
  const float size = std::fabs(number);
  if (size >= 65536) return sign | infinity;
  const int power =
      size == 0 ? least_small_exponent : std::max(std::ilogb(size), least_small_exponent);
  // The leading one, and a carry from rounding, add themselves to the exponent.
  const auto steps = static_cast<std::uint32_t>(
      std::nearbyint(std::ldexp(size, static_cast<int>(fraction_bits) - power)));
  return sign |
         ((static_cast<std::uint32_t>(power - least_small_exponent) << fraction_bits) + steps);
}

float from_small_float(std::uint32_t bits, unsigned fraction_bits) {
  const std::uint32_t one = 1U << fraction_bits;
  const std::uint32_t fraction = bits & (one - 1);
  const auto biased = static_cast<int>(bits >> fraction_bits & 31);
  if (biased == 31 && fraction != 0) return std::numeric_limits<float>::quiet_NaN();
  const float size = biased == 31
                         ? std::numeric_limits<float>::infinity()
                         : std::ldexp(static_cast<float>(biased == 0 ? fraction : one + fraction),
                                      std::max(biased - 15, least_small_exponent) -
                                          static_cast<int>(fraction_bits));
  return (bits & 32U << fraction_bits) != 0 ? -size : size;
}

std::uint32_t encode(Packing packing, float number) {
  if (packing == Packing::half2x16) return to_small_float(number, 10);
  const FixedPoint field = fixed_point(packing);
  const float clamped = std::clamp(number, field.is_signed ? -1.0F : 0.0F, 1.0F);
  return ir::from_number(ScalarType::i32, std::nearbyint(clamped * field.scale())) & field.mask;
}

float decode(Packing packing, std::uint32_t field) {
  if (packing == Packing::half2x16) return from_small_float(field, 10);
  const FixedPoint format = fixed_point(packing);
  const std::uint32_t sign = format.is_signed ? format.mask ^ format.mask >> 1 : 0;
  const auto number = static_cast<std::int32_t>((field ^ sign) - sign);
  return std::max(static_cast<float>(number) / format.scale(), -1.0F);
}

}  // namespace shale::eval
