#include "analysis/counter.hpp"

#include "eval/arithmetic.hpp"

namespace shale::analysis {

using namespace ir;

std::optional<GuardedLoop> find_guard(const Function& function, BlockId opener) {
  const BlockId header = function[opener].next;
  const Block& test = function[header];
  if (test.exit != Exit::open_if) return std::nullopt;
  const Block& exit_arm = function[test.next];
  const Block& other_arm = function[test.else_block()];
  if (exit_arm.exit != Exit::open_else || exit_arm.jump != Jump::break_loop ||
      other_arm.exit != Exit::close_if || !other_arm.is_empty() || other_arm.jump != Jump::none ||
      function.has_phis(test.merge)) {
    return std::nullopt;
  }
  return GuardedLoop{header, test.next, test.merge, -test.condition};
}

namespace {

/// The constant that every back edge adds to a header's phi.
Operand common_step(const Function& function, ValueId phi) {
  const Operand self = function.whole(phi);
  Operand step;
  for (const Operand next : function.operands(phi).subspan(1)) {
    if (function.op_of(next) != Op::add || !function.is_whole(next)) return {};
    const Operand a = function.operand(next.value, 0);
    const Operand b = function.operand(next.value, 1);
    const Operand added = a == self ? b : a;
    if ((a != self && b != self) || !function.is_constant(added) ||
        (step.exists() && step != added))
      return {};
    step = added;
  }
  return step;
}

}  // namespace

std::optional<Counter> find_counter(const Function& function, BlockId opener) {
  const std::optional<GuardedLoop> guard = find_guard(function, opener);
  if (!guard) return std::nullopt;
  const Instruction& test = function[guard->stay.value];
  if (!is_comparison(test.op) || test.type != bool_type) return std::nullopt;
  for (const std::uint32_t side : {0U, 1U}) {
    const Operand compared = function.operand(guard->stay.value, side);
    const ValueId phi = compared.value;
    if (function[phi].op != Op::phi || function[phi].block != guard->header ||
        !function.is_whole(compared))
      continue;
    if (const Operand step = common_step(function, phi); step.exists()) {
      return Counter{*guard,
                     phi,
                     function.operand(phi, 0),
                     step,
                     function.operand(guard->stay.value, 1 - side),
                     side == 0};
    }
  }
  return std::nullopt;
}

std::optional<std::uint32_t> count_turns(const Function& function, const Counter& counter,
                                         std::uint32_t limit) {
  const std::span<const BlockId> entries = function.predecessors(counter.header);
  const Block& opener = function[entries[0]];
  const Block& last = function[entries.back()];
  if (!function.is_constant(counter.start) || !function.is_constant(counter.bound) ||
      entries.size() != 2 || last.exit != Exit::close_loop || last.jump != Jump::none ||
      function[opener.merge].predecessor_count != 1) {
    return std::nullopt;
  }
  Constant sum[] = {function.constant_of(counter.start), function.constant_of(counter.step)};
  const Constant bound = function.constant_of(counter.bound);
  for (std::uint32_t turns = 0; turns <= limit; ++turns) {
    const Constant compared[] = {counter.is_on_left ? sum[0] : bound,
                                 counter.is_on_left ? bound : sum[0]};
    Constant result;
    eval::evaluate(function[counter.stay.value], compared, 2, result);
    if ((result.bits[0] != 0) == counter.stay.negated) return turns;
    eval::evaluate({Op::add, sum[0].type}, sum, 2, result);
    sum[0] = result;
  }
  return std::nullopt;
}

}  // namespace shale::analysis
