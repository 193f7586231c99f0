// Leaves `is_case` only in the chains that the target can print as a switch.
#include "analysis/switch_chain.hpp"
#include "lower/lower.hpp"
#include "lower/term.hpp"

namespace shale::lower {
namespace {

using namespace ir;

/// The ifs that a break or a continue leaves. In GLSL a break would leave only the switch, and
/// several drivers lose a continue there.
IdMap<BlockId, bool> find_ifs_left_for_a_loop(const Function& function) {
  IdMap<BlockId, bool> is_left(function.block_count());
  for (const BlockId id : function.blocks()) {
    const Block& block = function[id];
    if (block.jump != Jump::break_loop && block.jump != Jump::continue_loop) continue;
    for (BlockId around = block.parent;
         around != block.loop && !std::exchange(is_left[around], true);)
      around = function[around].parent;
  }
  return is_left;
}

/// The values that follow from constants alone, which only a level or a pass left out leaves.
/// ANGLE folds a switch on one, and in a loop gets the result wrong.
IdMap<ValueId, bool> find_constant_expressions(const Function& function) {
  IdMap<ValueId, bool> is_constant(function.value_count());
  for (const ValueId id : function.value_ids()) is_constant[id] = function[id].op == Op::constant;
  function.for_each_instruction([&](ValueId id) {
    const bool reads_table = function[id].op == Op::load &&
                             function.arrays[function[id].array()].storage == Storage::constant;
    is_constant[id] = (info(function[id].op).foldable || reads_table) &&
                      std::ranges::all_of(function.operands(id), [&](Operand operand) {
                        return is_constant[operand.value];
                      });
  });
  return is_constant;
}

void compare_with_each_label(Builder& builder, ValueId test) {
  Function& function = builder.function();
  builder.move_before(test);
  const Operand selector = function.operand(test, 0);
  Operand matches;
  for (std::uint32_t i = 1; i < function[test].operand_count; ++i) {
    const Operand same = builder.lanewise(Op::eq, {selector, function.operand(test, i)});
    matches = matches.exists() ? builder.lanewise(Op::either, {matches, same}) : same;
  }
  function.replace(test, matches);
}

}  // namespace

bool lower_switches(Function& function, const Capabilities& has) {
  if (!function.has(Op::is_case)) return false;
  const IdMap<ValueId, std::uint32_t> uses = count_uses(function);
  const IdMap<BlockId, bool> is_left = find_ifs_left_for_a_loop(function);
  const IdMap<ValueId, bool> is_constant = find_constant_expressions(function);
  Builder builder(function);
  bool changed = false;
  function.for_each_instruction([&](ValueId id) {
    if (function[id].op != Op::is_case) return;
    const BlockId block = function[id].block;
    if (has.switches && uses[id] == 1 && analysis::case_test_of(function, block) == id &&
        !is_left[block] && !is_constant[function.operand(id, 0).value]) {
      return;
    }
    compare_with_each_label(builder, id);
    changed = true;
  });
  return changed;
}

}  // namespace shale::lower
