#include "printer/constants.hpp"

#include "support/diagnostics.hpp"

namespace shale::printer {

using namespace ir;

namespace {

constexpr std::uint32_t sign_bit = 0x8000'0000U;

void print_literal(Text& out, ScalarType scalar, std::uint32_t bits, const Globals& globals) {
  if (scalar == ScalarType::boolean) {
    out += bits != 0 ? "true" : "false";
  } else if (scalar == ScalarType::u32) {
    append_all(out, bits, 'u');
  } else if (scalar == ScalarType::i32) {
    bits == sign_bit ? append(out, "(-2147483647 - 1)")
                     : append(out, from_bits<std::int32_t>(bits));
  } else if (has_plain_digits(bits)) {
    out.add_float(from_bits<float>(bits));
  } else {
    globals.syntax.print_odd_float(out, bits, globals.has);
  }
}

std::span<const std::uint32_t> bits_of(const Constant& constant) {
  return {constant.bits, constant.type.components()};
}

}  // namespace

bool is_negated(const Constant& constant) {
  return constant.type.scalar == ScalarType::f32 && constant.type.components() > 1 &&
         std::ranges::count(bits_of(constant), sign_bit) > 0 &&
         std::ranges::count(bits_of(constant), 0U) == 0;
}

bool is_mostly_negative(const Constant& constant) {
  if (constant.type.scalar == ScalarType::boolean) return false;
  const auto is_signed = [](std::uint32_t bits) { return bits >= sign_bit; };
  const bool would_get_minus_zero =
      constant.type.scalar == ScalarType::f32 && std::ranges::count(bits_of(constant), 0U) > 0;
  return is_negated(constant) ||
         (!would_get_minus_zero &&
          2 * std::ranges::count_if(bits_of(constant), is_signed) > std::ssize(bits_of(constant)));
}

void print_constant(Text& out, const Constant& constant, const Globals& globals) {
  const unsigned count = constant.type.components();
  if (count == 1) return print_literal(out, constant.type.scalar, constant.bits[0], globals);
  const std::uint32_t flip = is_negated(constant) ? sign_bit : 0;
  if (flip != 0) out += '-';
  append_all(out, globals.syntax.type_name(constant.type), '(');
  const unsigned printed = constant.is_uniform() && !constant.type.is_matrix() ? 1 : count;
  for (unsigned i = 0; i < printed; ++i) {
    if (i > 0) out += ", ";
    print_literal(out, constant.type.scalar, constant.bits[i] ^ flip, globals);
  }
  out += ')';
}

}  // namespace shale::printer
