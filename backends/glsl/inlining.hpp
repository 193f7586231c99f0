// Decides which values are printed inside their one user, and which are statements.
#pragma once

#include "ir/function.hpp"

namespace shale::glsl {

class Inlining {
 public:
  /// In a callee, the first result is returned at the end of its block.
  Inlining(const ir::Function& function, bool is_main);

  [[nodiscard]] bool is_inlined(ir::ValueId id) const { return values_[id].width > 0; }
  [[nodiscard]] bool is_used(ir::ValueId id) const { return values_[id].uses > 0; }
  [[nodiscard]] bool is_used_again(ir::ValueId id) const { return values_[id].uses > 1; }
  /// Whether it has a line of its own, where it stands in its block.
  [[nodiscard]] bool is_statement(ir::ValueId id) const {
    const ir::Instruction& it = function_[id];
    return !is_inlined(id) && it.op != ir::Op::phi && it.op != ir::Op::result && !is_returned(it);
  }
  [[nodiscard]] bool has_statements(ir::BlockId block) const;
  /// What a callee's `return` at the end of this block gives, if anything.
  [[nodiscard]] ir::Operand returned_by(ir::BlockId block) const;

  /// Calls `visit` with each variable or leaf that printing `operand` would name.
  template <class Visit>
  void for_each_read(ir::Operand operand, const Visit& visit) const {
    if (!is_inlined(operand.value)) return visit(operand.value);
    for (const ir::Operand inner : function_.operands(operand.value)) for_each_read(inner, visit);
  }

 private:
  struct Value {
    /// The block of its last use, and how many writes come before that use.
    ir::BlockId used_in = ir::BlockId::none;
    std::uint32_t used_after = 0;
    /// About how many columns it takes if it is inlined, and otherwise 0.
    std::uint8_t width = 0;
    /// 2 stands for any more.
    std::uint8_t uses = 0;
    bool feeds_phi = false;
    /// Those of the Traits that hold for its expression.
    std::uint8_t traits = 0;
  };
  enum Traits : std::uint8_t { varies = 1, reads_memory = 2, converges = 4 };

  [[nodiscard]] bool is_returned(const ir::Instruction& it) const {
    return it.op == ir::Op::output && !is_main_ && it.index == 0;
  }
  [[nodiscard]] bool changes_memory(ir::ValueId id) const;
  void find_uses();
  void choose(ir::ValueId id, unsigned room, std::uint32_t writes);
  [[nodiscard]] unsigned width_of(ir::Operand operand) const;
  [[nodiscard]] unsigned traits_of(ir::ValueId id) const;
  [[nodiscard]] bool can_move_to_user(ir::ValueId id, std::uint32_t writes) const;

  const ir::Function& function_;
  bool is_main_;
  ir::IdMap<ir::ValueId, Value> values_;
};

/// The user's name for a value, or nothing.
inline std::string_view name_of(const ir::Function& function, ir::ValueId id) {
  if (function.names.empty()) return {};
  const auto found = function.names.find(id);
  return found == function.names.end() ? std::string_view() : found->second;
}

}  // namespace shale::glsl
