// For a pass whose rewrite may make the next instruction a constant. Leaving that to
// constant-propagation would take a round of the optimizer for each link of a chain.
#pragma once

#include "eval/arithmetic.hpp"

namespace shale::opt {

/// Makes an instruction read through copies. Returns whether it had to.
inline bool follow_copies(ir::Function& function, ir::ValueId id) {
  bool followed = false;
  for (ir::Operand& operand : function.operands(id)) {
    if (function.op_of(operand) != ir::Op::copy) continue;
    operand = function.canonical(function.source_of(operand));
    function.touch(id);
    followed = true;
  }
  return followed;
}

inline void fold_if_constant(ir::Function& function, ir::ValueId id) {
  const ir::Operand folded = eval::fold(function, function[id], function.operands(id));
  if (folded.exists()) function.replace(id, folded);
}

}  // namespace shale::opt
