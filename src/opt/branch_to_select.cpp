// Runs both arms of a small if, and turns its phis into selects. Inner ifs go first, and each is
// merged at once, so a small nest goes in one run. The cases of a switch stay cases.
#include "opt/pass.hpp"

namespace shale::opt {
namespace {

using namespace ir;

/// About what the branch itself would cost.
constexpr unsigned most_wasted_work = 8;

/// Whether an arm is cheap, and safe to run when its condition does not hold.
bool can_speculate(const Function& function, BlockId arm, unsigned& cost) {
  if (function[arm].jump != Jump::none) return false;
  for (const ValueId id : function.instructions(arm)) {
    cost += info(function[id].op).cost;
    if (!is_speculable(function, id) || cost > most_wasted_work) return false;
  }
  return true;
}

}  // namespace

bool convert_branches(Function& function, const Context& context) {
  bool changed = false;
  for (BlockId block = function.entry(); block != BlockId::none; block = function[block].next) {
    while (function[block].exit == Exit::close_if) {
      const BlockId then_arm = function[block].previous;
      const BlockId opener = function[then_arm].previous;
      const BlockId merge = function[block].next;
      unsigned cost = 0;
      if (function[then_arm].exit != Exit::open_else || function[opener].exit != Exit::open_if ||
          function.op_of(function[opener].condition) == Op::is_case ||
          !can_speculate(function, then_arm, cost) || !can_speculate(function, block, cost)) {
        break;
      }
      context.note(function, opener, "its arms cost ", cost, ", less than a branch");
      for (const BlockId arm : {then_arm, block}) {
        for (const ValueId id : function.instructions(arm)) function.move(id, opener);
      }
      const Operand condition = function[opener].condition;
      function.for_each_phi(merge, [&](ValueId phi) {
        function.rewrite(phi, Op::select,
                         {condition.spread(function[phi].type.rows), function.operand(phi, 0),
                          function.operand(phi, 1)});
      });
      function.remove_construct(opener);
      function.absorb_next(opener);
      block = opener;
      changed = true;
    }
  }
  return changed;
}

}  // namespace shale::opt
