// Reads the operands of an access to a storage buffer.
#pragma once

#include "ir/function.hpp"

namespace shale::ir {

/// How many of its operands are steps. The rest are values.
inline std::uint32_t step_count(const Instruction& access) {
  if (access.op == Op::storage_store) return access.operand_count - 1;
  if (access.op != Op::storage_atomic) return access.operand_count;
  return access.operand_count - (access.atomic == Atomic::compare_swap ? 2 : 1);
}

/// Calls `visit(cursor, index)` for each step from `root`, and returns where they end. `root` is
/// the buffer's own, or its twin in a Layout.
template <class Visit>
Cursor follow_steps(const Function& function, ValueId access, const Member& root,
                    const Visit& visit) {
  Cursor at(root);
  for (std::uint32_t i = 0; i < step_count(function[access]); ++i) {
    const Operand index = function.operand(access, i);
    const bool is_member = at.level() == Cursor::Level::structure;
    const std::uint32_t member = is_member ? function.constant_of(index).bits[0] : 0;
    visit(at, index);
    at = at.child(member);
  }
  return at;
}

}  // namespace shale::ir
