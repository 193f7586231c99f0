// Prints the lines that are not control flow: declarations, assignments and calls.
#pragma once

#include "printer/expressions.hpp"

namespace shale::printer {

/// A value that is on its way into a phi's variable.
struct Move {
  ir::ValueId phi;
  ir::Operand source;
};

/// A language adds its signatures, and the statements that it spells in its own way.
class Statements {
 public:
  Statements(Plan& its_plan, Expressions& expressions);
  Statements(const Statements&) = delete;
  Statements& operator=(const Statements&) = delete;
  virtual ~Statements() = default;

  Plan& plan;
  Expressions& print;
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
  virtual void signature() = 0;
  /// The lines that come before its code.
  virtual void prologue() = 0;
  /// What the main function returns, if anything.
  [[nodiscard]] virtual std::string_view main_result() const { return {}; }

  void instruction(ir::ValueId id);
  /// Assigns them as if all at once. It may declare variables in `block`.
  void moves(std::span<const Move> all, ir::BlockId block);
  /// `x += y` and the like, where `id` computes the new value of the variable. It ends no line.
  void update(ir::ValueId variable, ir::ValueId id);

 protected:
  /// A result is the variable in which a caller receives an output.
  enum class Role : std::uint8_t { input, output, result };
  virtual void declare_parameter(const Parameter& parameter, std::string_view identifier,
                                 Role role) = 0;
  /// Prints an instruction that writes, if the language has a form of its own for it, from the line
  /// that has begun. Returns whether it did.
  virtual bool effect(ir::ValueId id) = 0;

  /// A callee's, the first of them after `separator`.
  void parameters(const char* separator);
  /// Prints what comes before the expression that gives a value. False if nothing takes it.
  bool receive(ir::ValueId id);

  Text& out_;
  const Globals& globals_;
  const ir::Function& function_;
  const Inlining& inlining_;
  const Variables& variables_;
  Locals& locals_;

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
  void print_instruction(ir::ValueId id);
  void call_with_results(ir::ValueId id);

  /// Of a callee: where each output but the first goes.
  std::vector<std::string> outputs_;
  /// Chains each call to the instructions that read its further results.
  ir::IdMap<ir::ValueId, ir::ValueId> next_result_;
};

}  // namespace shale::printer
