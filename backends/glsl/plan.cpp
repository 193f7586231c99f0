#include "glsl/plan.hpp"

namespace shale::glsl {

using namespace ir;

namespace {

/// Keeps lines readable, and bounds the recursion that prints them.
constexpr unsigned heaviest_expression = 5;

}  // namespace

Plan::Plan(const Function& function) : function_(function), values_(function.value_count()) {
  find_uses();
  choose_inlined();
}

void Plan::find_uses() {
  std::uint32_t writes = 0;
  for (const BlockId id : function_.blocks()) {
    const auto use = [&](Operand operand) {
      Value& value = values_[operand.value];
      const Instruction& source = function_[operand.value];
      const Uses first = source.block == id ? Uses::once_in_its_block : Uses::once_elsewhere;
      value.uses = value.uses == Uses::none ? first : Uses::more;
      value.used_after = writes;
      if (source.op == Op::phi)
        value.escapes |= function_[id].order > function_[source.block].scope_end;
    };
    for (const ValueId value : function_.instructions(id)) {
      if (function_[value].op == Op::phi) continue;
      for (const Operand operand : function_.operands(value)) use(operand);
      writes += info(function_[value].op).effect == Effect::writes ? 1U : 0U;
    }
    const Block& block = function_[id];
    if (block.exit == Exit::open_if) {
      use(block.condition);
    } else if (block.successors[0] != BlockId::none) {
      function_.for_each_phi(block.successors[0],
                             [&](ValueId phi) { use(function_.operand(phi, block.edge_index)); });
    }
  }
}

void Plan::choose_inlined() {
  std::uint32_t writes = 0;
  function_.for_each_instruction([&](ValueId id) {
    const Instruction& it = function_[id];
    const Effect effect = info(it.op).effect;
    if (effect == Effect::writes) ++writes;
    Value& value = values_[id];
    // A derivative must not end up in one arm of a ?:.
    if (it.op == Op::phi || effect == Effect::writes || effect == Effect::convergent ||
        value.uses != Uses::once_in_its_block)
      return;
    unsigned weight = 1;
    value.reads_memory = effect == Effect::reads &&
                         !(it.op == Op::load && function_.arrays[it.array()].is_read_only());
    bool is_constant = true;
    for (const Operand operand : function_.operands(id)) {
      is_constant &= function_.is_constant(operand) || values_[operand.value].is_constant;
      weight += values_[operand.value].weight;
      value.reads_memory |= is_inlined(operand.value) && values_[operand.value].reads_memory;
    }
    if (weight > heaviest_expression || (value.reads_memory && value.used_after != writes)) return;
    // GLSL refuses a constant expression outside its array, even in code that never runs.
    if (is_constant && !value.reads_memory && is_integer(it.type.scalar) &&
        (it.op != Op::load || function_.arrays[it.array()].storage == Storage::constant))
      return;
    value.weight = static_cast<std::uint8_t>(weight);
    value.is_constant = is_constant;
  });
}

Plan::LoopShape Plan::shape_loop(BlockId opener) {
  const std::optional<analysis::GuardedLoop> guard = analysis::find_guard(function_, opener);
  if (!guard || !function_[guard->exit_arm].is_empty()) return {};
  bool fits = true;
  // Leaving by the head assigns nothing, so each phi after the loop must be a header's variable.
  function_.for_each_phi(function_[opener].merge, [&](ValueId phi) {
    const Operand first = function_.operand(phi, 0);
    const bool is_free = function_.op_of(first) == Op::phi &&
                         function_[first.value].block == guard->header &&
                         function_.is_whole(first) && !values_[first.value].escapes;
    fits &= is_free;
    if (!is_free) return;
    shared_.grown_to(phi, ValueId::none) = first.value;
    values_[first.value].escapes = true;
  });
  for (const ValueId id : function_.instructions(guard->header))
    fits &= function_[id].op == Op::phi || is_inlined(id);
  return fits ? LoopShape{guard, analysis::find_counter(function_, opener)} : LoopShape{};
}

}  // namespace shale::glsl
