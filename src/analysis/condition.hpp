#pragma once

#include "ir/function.hpp"

namespace shale::analysis {

/// What a branch shows to be true from this block to the end of its scope, if anything: in an arm,
/// or after an if whose other arm jumps away.
inline ir::Operand condition_from(const ir::Function& function, ir::BlockId block) {
  const ir::BlockId previous = function[block].previous;
  if (previous == ir::BlockId::none) return {};
  const ir::Block& before = function[previous];
  if (before.exit == ir::Exit::open_if) return before.condition;
  if (before.exit == ir::Exit::open_else) return -function[before.parent].condition;
  if (before.exit != ir::Exit::close_if || function[block].predecessor_count != 1) return {};
  const ir::Operand condition = function[before.parent].condition;
  return function.predecessors(block)[0] == previous ? -condition : condition;
}

}  // namespace shale::analysis
