// Moves each instruction in front of the outermost loop in which its operands do not change.
#include "opt/pass.hpp"

namespace shale::opt {

using namespace ir;

bool hoist_invariants(Function& function, const Context& context) {
  bool changed = false;
  std::vector<BlockId> loops;  // those around the present block, outermost first
  for (const BlockId block : function.blocks()) {
    // A block that jumps out runs once, so its work is best left where it may not run at all.
    const bool repeats = !loops.empty() && (function[block].jump == Jump::none ||
                                            function[block].jump == Jump::continue_loop);
    for (ValueId next = repeats ? function[block].first : ValueId::none; next != ValueId::none;) {
      const ValueId id = std::exchange(next, function[next].next);
      std::uint32_t latest = 0;
      for (const Operand operand : function.operands(id)) {
        const BlockId home = function[operand.value].block;
        if (home != BlockId::none) latest = std::max(latest, function[home].order);
      }
      if (latest > function[loops.back()].order || !is_speculable(function, id)) continue;
      context.note(function, id, "its operands are the same on every turn");
      function.move(id, *std::ranges::partition_point(
                            loops, [&](BlockId loop) { return function[loop].order < latest; }));
      changed = true;
    }
    if (function[block].exit == Exit::open_loop) loops.push_back(block);
    if (function[block].exit == Exit::close_loop) loops.pop_back();
  }
  return changed;
}

}  // namespace shale::opt
