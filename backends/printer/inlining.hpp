// Decides which values are printed inside their one user, and which are statements.
#pragma once

#include "printer/globals.hpp"

namespace shale::printer {

class Inlining {
 public:
  /// In a callee, the first result is returned at the end of its block.
  Inlining(const ir::Function& function, const Globals& globals);

  [[nodiscard]] bool is_inlined(ir::ValueId id) const { return values_[id].is_inlined; }
  [[nodiscard]] bool is_used(ir::ValueId id) const { return values_[id].uses > 0; }
  /// Whether it has a line of its own, where it stands in its block.
  [[nodiscard]] bool is_statement(ir::ValueId id) const {
    const ir::Instruction& it = function_[id];
    return !is_inlined(id) && it.op != ir::Op::phi && it.op != ir::Op::result &&
           it.op != ir::Op::early_tests && !is_returned(it);
  }
  /// False if it names no value that could share a variable with another.
  [[nodiscard]] bool may_read_shared(ir::ValueId id) const {
    return values_[id].reads_shared || !function_.names.empty();
  }
  [[nodiscard]] bool has_statements(ir::BlockId block) const;
  /// The output that a callee's `return` at the end of this block stands for, if any.
  [[nodiscard]] ir::ValueId returned_in(ir::BlockId block) const;
  /// What that gives.
  [[nodiscard]] ir::Operand returned_by(ir::BlockId block) const;

  /// Calls `visit` with each variable or leaf that printing `operand` would name.
  template <class Visit>
  void for_each_read(ir::Operand operand, const Visit& visit) const {
    if (!is_inlined(operand.value)) return visit(operand.value);
    for (const ir::Operand inner : function_.operands(operand.value)) for_each_read(inner, visit);
  }

 private:
  /// `shared` marks a phi, a phi's operand, and any expression that reads one.
  enum Traits : std::uint8_t { varies = 1, reads_memory = 2, converges = 4, shared = 8 };
  struct Value {
    /// The block of its last use, and how many writes come before that use.
    ir::BlockId used_in = ir::BlockId::none;
    std::uint32_t used_after = 0;
    /// As an operand: about how many columns it takes, and which Traits hold for it.
    std::uint8_t width = 4, traits = varies;
    /// 2 stands for any more.
    std::uint8_t uses = 0;
    bool is_inlined : 1 = false;
    bool writes : 1 = false;
    bool reads_shared : 1 = false;
  };

  [[nodiscard]] bool is_returned(const ir::Instruction& it) const {
    return it.op == ir::Op::output && !is_main_ && it.index == 0;
  }
  /// The operands that the instruction's text has twice, which so need a variable.
  [[nodiscard]] ir::Operands repeated_operands(ir::ValueId id) const;
  void find_uses();
  void share_name_with_arms(ir::ValueId select);
  void choose(ir::ValueId id, unsigned room, std::uint32_t writes);
  /// Makes statements of the widest operands, and returns the width that is left.
  unsigned shorten(ir::Operands operands, unsigned width, unsigned room);
  [[nodiscard]] unsigned traits_of(ir::ValueId id) const;
  [[nodiscard]] bool can_move_to_user(ir::ValueId id, unsigned traits, std::uint32_t writes) const;

  const ir::Function& function_;
  const Syntax& syntax_;
  bool is_main_, checks_constants_;
  ir::IdMap<ir::ValueId, Value> values_;
};

/// The user's name for a value, or nothing.
inline std::string_view name_of(const ir::Function& function, ir::ValueId id) {
  if (function.names.empty()) return {};
  const auto found = function.names.find(id);
  return found == function.names.end() ? std::string_view() : found->second;
}

}  // namespace shale::printer
