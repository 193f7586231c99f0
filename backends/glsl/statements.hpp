// Prints the lines that are not control flow: declarations, assignments and calls.
#pragma once

#include "glsl/expressions.hpp"

namespace shale::glsl {

/// A value that is on its way into a phi's variable.
struct Move {
  ir::ValueId phi;
  ir::Operand source;
};

class Statements {
 public:
  Statements(Text& out, const Globals& globals, const ir::Function& function);

  const Inlining inlining;
  const Variables variables;
  Locals locals;
  Expressions print;
  /// How many braces are open.
  std::size_t depth = 0;

  /// It stops growing, or deep nesting would make the text quadratic.
  static std::size_t indentation(std::size_t depth) { return 2 * std::min<std::size_t>(depth, 12); }
  void begin_line() { out_.begin_line(indentation(depth)); }
  void line(std::string_view text) {
    begin_line();
    out_.end_line(text);
  }

  /// The function's first line, without its brace.
  void signature();
  void instruction(ir::ValueId id);
  /// Assigns them as if all at once. It may declare variables in `block`.
  void moves(std::span<const Move> all, ir::BlockId block);
  /// `x += y` and the like, where `id` computes the new value of the variable. It ends no line.
  void update(ir::ValueId variable, ir::ValueId id);

 private:
  /// Some lanes of a variable, or else the element that a store names.
  struct Place {
    ir::Operand lanes{};
    ir::ValueId store = ir::ValueId::none;
  };
  [[nodiscard]] bool reads(ir::Operand operand, Place place) const;
  void print_place(Place place);
  void assign(Place place, ir::Operand source);
  void update(Place place, ir::ValueId id);
  bool update_lanes(Place place, ir::ValueId vector);
  bool compound(Place place, ir::ValueId id);
  void output(const ir::Instruction& it, ir::Operand value);
  void clear(ir::ArrayId id);
  void call_with_results(ir::ValueId id);
  /// Prints what comes before the expression that gives a value.
  void receive(ir::ValueId id);

  Text& out_;
  const Globals& globals_;
  const ir::Function& function_;
  /// Of a callee: where each output but the first goes.
  std::vector<std::string> outputs_;
  /// Chains each call to the instructions that read its further results.
  ir::IdMap<ir::ValueId, ir::ValueId> next_result_;
};

}  // namespace shale::glsl
