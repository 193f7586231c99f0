#include "lower/element_address.hpp"

#include "ir/builder.hpp"

namespace shale::lower {

using namespace ir;

std::optional<ElementAddress> find_element(const Function& function, Operand pointer,
                                           std::uint32_t stride) {
  if (function.op_of(pointer) != Op::vector || pointer.negated) return std::nullopt;
  Operand at = lane_of_vector(function, pointer.value, pointer.swizzle[1]);
  const auto part = [&](std::uint32_t position) {
    return function.operand(at.value, position).swizzled(at.swizzle);
  };
  const auto is = [&](Op op) { return function.op_of(at) == op && !at.negated; };
  const auto is_with = [&](Op op, double number) {
    return is(op) && function.is_constant(part(1), number);
  };

  std::uint32_t word = 0;
  if (is(Op::add) && function.is_constant(part(1))) {
    word = function.constant_of(part(1)).bits[0];
    at = part(0);
  }
  if (word >= stride || !is_with(Op::mul, stride)) return std::nullopt;
  at = part(0);
  // The recorder cuts an index to this, so that the product cannot wrap. No buffer has as many.
  const std::uint32_t most = most_buffer_words / stride;
  if (is_with(Op::min, most)) return ElementAddress{part(0), word};
  if (!is(Op::convert)) return std::nullopt;
  at = part(0);
  if (function.type_of(at) == int_type && is_with(Op::clamp, -static_cast<double>(most)) &&
      function.is_constant(part(2), most))
    return ElementAddress{part(0), word};
  return std::nullopt;
}

}  // namespace shale::lower
