// Decides which values share a variable, and what stands in the head of each loop.
#pragma once

#include "printer/inlining.hpp"

namespace shale::printer {

/// `for (int counter = ...; stay; step)`, of which any part may be missing.
struct LoopHead {
  /// True while the loop goes on. If it exists, the header's test is not printed again.
  ir::Operand stay{};
  /// A phi, and one of the equal instructions that step it on the way back to the header.
  ir::ValueId counter = ir::ValueId::none, step = ir::ValueId::none;
  /// Nothing after the loop needs the counter's variable.
  bool owns_counter = false;
};

class Variables {
 public:
  Variables(const ir::Function& function, const Inlining& inlining, bool assigns_inputs);

  /// A variable is known by the value that declares it.
  [[nodiscard]] ir::ValueId variable_of(ir::ValueId id) const {
    return choices_.empty() || choices_[id].variable == ir::ValueId::none ? id
                                                                          : choices_[id].variable;
  }
  [[nodiscard]] bool declares(ir::ValueId id) const { return variable_of(id) == id; }
  [[nodiscard]] bool is_assigned_again(ir::ValueId variable) const {
    return function_[variable].op == ir::Op::phi ||
           (!choices_.empty() && choices_[variable].is_shared);
  }
  /// Whether assigning `source` to `target` would do nothing.
  [[nodiscard]] bool is_in_place(ir::ValueId target, ir::Operand source) const {
    return variable_of(source.value) == variable_of(target) && function_.is_whole(source);
  }
  /// The operand that a phi's variable is given before its construct, and not on that edge.
  [[nodiscard]] ir::Operand initial_value(ir::ValueId phi) const {
    const unsigned edge = choices_[phi].early_edge;
    return edge == no_edge ? ir::Operand{} : function_.operand(phi, edge);
  }
  /// Whether the code on this edge into a phi's block must assign to it.
  [[nodiscard]] bool is_assigned_on(ir::ValueId phi, std::uint32_t edge) const {
    const Choice& choice = choices_[phi];
    return (choice.early_edge == no_edge || edge != choice.early_edge) && !choice.is_counter &&
           !is_in_place(phi, function_.operand(phi, edge));
  }
  /// The user's name for it, or for a value that flows into it or out of it.
  [[nodiscard]] std::string_view name_of(ir::ValueId variable) const {
    const ir::ValueId namer = choices_.empty() ? ir::ValueId::none : choices_[variable].namer;
    return printer::name_of(function_, namer == ir::ValueId::none ? variable : namer);
  }
  /// For each loop, in order.
  [[nodiscard]] const Table<LoopHead>& loop_heads() const { return loop_heads_; }

 private:
  friend class Sharing;

  static constexpr std::uint8_t no_edge = 2;
  struct Choice {
    ir::ValueId variable = ir::ValueId::none, namer = ir::ValueId::none;
    std::uint8_t early_edge = no_edge;
    bool is_counter = false, is_shared = false;
  };

  /// A new variable for an if's phi can start with what one arm gives it, if that arm leaves it
  /// alone. `last_given_in` is the last block that computes a value into it.
  void choose_early_edge(ir::ValueId phi, ir::BlockId last_given_in);

  const ir::Function& function_;
  /// Empty if no values can share.
  ir::IdMap<ir::ValueId, Choice> choices_;
  Table<LoopHead> loop_heads_;
};

}  // namespace shale::printer
