// The interpreter's subgroups: which invocations reach an operation together, and what it gives.
#include <algorithm>
#include <cmath>

#include "eval/arithmetic.hpp"
#include "eval/interpreter.hpp"
#include "support/diagnostics.hpp"

namespace shale::eval {

using namespace ir;

namespace {

Op combining_op(Reduction reduction, bool on_bools) {
  switch (reduction) {
    case Reduction::add: return Op::add;
    case Reduction::mul: return Op::mul;
    case Reduction::min: return Op::min;
    case Reduction::max: return Op::max;
    case Reduction::bit_and: return on_bools ? Op::both : Op::bit_and;
    case Reduction::bit_or: return on_bools ? Op::either : Op::bit_or;
    case Reduction::bit_xor: break;
  }
  return on_bools ? Op::ne : Op::bit_xor;
}

/// What combining no values gives.
Constant identity_of(Reduction reduction, Type type) {
  const double lowest = type.scalar == ScalarType::u32 ? 0 : -HUGE_VAL;
  const double number = reduction == Reduction::min   ? HUGE_VAL
                        : reduction == Reduction::max ? lowest
                        : reduction == Reduction::mul ? 1
                                                      : 0;
  const std::uint32_t all_ones = type.scalar == ScalarType::boolean ? 1 : ~0U;
  Constant identity{type, {}};
  std::fill_n(identity.bits, type.rows,
              reduction == Reduction::bit_and ? all_ones : from_number(type.scalar, number));
  return identity;
}

Constant applied(Op op, Type result, const Constant& a, const Constant& b) {
  const Constant operands[] = {a, b};
  Constant value;
  evaluate({op, result}, operands, 2, value);
  return value;
}

/// A subgroup operation, with the first operand of each invocation that takes part.
struct Exchange {
  const Instruction& it;
  std::span<const Constant> values;
  std::uint32_t members;

  [[nodiscard]] bool has(std::uint32_t member) const {
    return member < values.size() && (members >> member & 1U) != 0;
  }
  [[nodiscard]] Constant from(std::uint32_t member) const {
    return has(member) ? values[member] : Constant{it.type, {}};
  }
  [[nodiscard]] unsigned first() const { return static_cast<unsigned>(std::countr_zero(members)); }

  template <class Predicate>
  [[nodiscard]] std::uint32_t ballot(const Predicate& holds) const {
    std::uint32_t bits = 0;
    for (unsigned i = 0; i < values.size(); ++i) bits |= has(i) && holds(values[i]) ? 1U << i : 0;
    return bits;
  }
  [[nodiscard]] std::uint32_t votes() const {
    return ballot([](const Constant& value) { return value.bits[0] != 0; });
  }
  [[nodiscard]] bool are_all_equal() const {
    return members == ballot([&](const Constant& value) {
             const Type mask = vector_type(ScalarType::boolean, value.type.rows);
             const Constant same = applied(Op::eq, mask, value, values[first()]);
             return std::count(same.bits, same.bits + mask.rows, 0U) == 0;
           });
  }
  [[nodiscard]] Constant combined_below(std::size_t end) const {
    const Op op = combining_op(it.reduction(), it.type.scalar == ScalarType::boolean);
    Constant total = identity_of(it.reduction(), it.type);
    for (unsigned i = 0; i < end; ++i) {
      if (has(i)) total = applied(op, it.type, total, values[i]);
    }
    return total;
  }

  /// `choice` is the member's second operand.
  [[nodiscard]] Constant result(unsigned member, std::uint32_t choice) const {
    const auto truth = [](bool holds) { return Constant{bool_type, {holds ? 1U : 0U}}; };
    switch (it.op) {
      case Op::subgroup_elect: return truth(member == first());
      case Op::subgroup_all: return truth(votes() == members);
      case Op::subgroup_any: return truth(votes() != 0);
      case Op::subgroup_all_equal: return truth(are_all_equal());
      case Op::subgroup_ballot: return {it.type, {votes()}};
      case Op::subgroup_first: return from(first());
      case Op::subgroup_broadcast:
      case Op::subgroup_shuffle: return from(choice);
      case Op::quad_broadcast: return from((member & ~3U) | choice);
      case Op::quad_swap: return from(member ^ (choice + 1));
      case Op::subgroup_reduce: return combined_below(values.size());
      case Op::subgroup_inclusive: return combined_below(member + 1);
      case Op::subgroup_exclusive: return combined_below(member);
      default: internal_error(concat(info(it.op).name, " is no subgroup operation"));
    }
  }
};

}  // namespace

Constant Meeting::result(const Instruction& it, unsigned member, std::uint32_t choice) const {
  const bool takes_helpers = it.op == Op::quad_broadcast || it.op == Op::quad_swap;
  return Exchange{it, values, (takes_helpers ? present : present & ~muted) | 1U << member}.result(
      member, choice);
}

void Interpreter::note_progress(Invocation& invocation) {
  std::vector<std::size_t>& progress = invocation.progress;
  progress.clear();
  // Innermost first, and then reversed. A loop comes after the rest of the block that opens it.
  const auto add = [&](const CodePoint& point) {
    const Function& function = *point.frame->function;
    const Block& block = function[function[point.next].block];
    progress.insert(progress.end(),
                    {point.frame->values[point.next], std::size_t{block.order} * 2});
    for (BlockId loop = block.loop; loop != BlockId::none; loop = function[loop].loop) {
      progress.insert(progress.end(), {invocation.memory[point.frame->turns[loop]],
                                       std::size_t{function[loop].order} * 2 + 1});
    }
  };
  add(invocation);
  std::for_each(invocation.calls.rbegin(), invocation.calls.rend(), add);
  std::ranges::reverse(progress);
}

void Interpreter::exchange(std::span<Invocation> subgroup, std::uint32_t waiting) {
  const Invocation& any = subgroup[static_cast<unsigned>(std::countr_zero(waiting))];
  const Function& function = any.function();
  const ValueId id = any.next;
  const Instruction& it = function[id];
  if (it.op == Op::subgroup_barrier) return;
  Constant values[subgroup_size];
  Meeting meeting{{values, subgroup.size()}, waiting, 0};
  for (unsigned i = 0; i < subgroup.size(); ++i) {
    if ((waiting >> i & 1U) == 0) continue;
    if (it.operand_count > 0) values[i] = read(subgroup[i], function.operand(id, 0));
    if (is_mute(subgroup[i])) meeting.muted |= 1U << i;
  }
  for (unsigned i = 0; i < subgroup.size(); ++i) {
    if ((waiting >> i & 1U) == 0) continue;
    const std::uint32_t choice =
        it.operand_count > 1 ? read(subgroup[i], function.operand(id, 1)).bits[0] : 0;
    write(subgroup[i], id, meeting.result(it, i, choice).bits);
  }
}

}  // namespace shale::eval
