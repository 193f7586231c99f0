// A `scale` costs most GPUs two comparisons and two selects more than a product. That buys nothing
// if both operands are sure to be finite, and neither is a zero that stands for a side not chosen.
#include <cmath>

#include "diff/modes.hpp"

namespace shale::diff {

using namespace ir;

namespace {

/// Whether finite operands give a finite result, short of overflow.
bool stays_finite(Op op) {
  using enum Op;
  constexpr Op tame[] = {copy,  vector, add,     mul,    mad,       scale,  abs,    sign,   floor,
                         fract, min,    max,     clamp,  saturate,  mix,    step,   sin,    cos,
                         dot,   cross,  reflect, matrix, transpose, column, matmul, attach, length};
  return std::ranges::count(tame, op) > 0;
}

}  // namespace

void relax_products(Function& function, bool is_main) {
  IdMap<ValueId, bool> is_tame(function.value_count());
  const auto reads_tame = [&](Operand operand) {
    const Op op = function.op_of(operand);
    if (op != Op::constant)
      return op == Op::input ? is_main : is_leaf(op) || is_tame[operand.value];
    const Constant numbers = function.constant_of(operand);
    return std::all_of(numbers.bits, numbers.bits + numbers.type.components(),
                       [](std::uint32_t bits) { return std::isfinite(from_bits<float>(bits)); });
  };
  function.for_each_instruction([&](ValueId id) {
    const Op op = function[id].op;
    is_tame[id] = op == Op::convert ||
                  (stays_finite(op) && std::ranges::all_of(function.operands(id), reads_tame));
    if (op == Op::scale && is_tame[id])
      function.rewrite(id, Op::mul, {function.operand(id, 0), function.operand(id, 1)});
  });
}

}  // namespace shale::diff
