// Prints operands, and the expressions that are inlined in them. A language adds the operations
// that it spells in its own way.
#pragma once

#include "printer/plan.hpp"

namespace shale::printer {

/// How tightly an expression binds.
enum class Binding : std::uint8_t {
  choice,
  either,
  both,
  bit_or,
  bit_xor,
  bit_and,
  equality,
  relation,
  shift,
  sum,
  product,
  unary,
  atom
};

/// Brackets what is printed while it lives, if that binds less tightly than is needed.
class Parentheses {
 public:
  Parentheses(Text& out, Binding actual, Binding needed) : out_(actual < needed ? &out : nullptr) {
    if (out_ != nullptr) out += '(';
  }
  Parentheses(const Parentheses&) = delete;
  Parentheses& operator=(const Parentheses&) = delete;
  ~Parentheses() {
    if (out_ != nullptr) *out_ += ')';
  }

 private:
  Text* out_;
};

class Expressions {
 public:
  explicit Expressions(Plan& plan)
      : out_(plan.out),
        globals_(plan.globals),
        function_(plan.function),
        inlining_(plan.inlining),
        locals_(plan.locals),
        syntax_(plan.globals.syntax) {}
  Expressions(const Expressions&) = delete;
  Expressions& operator=(const Expressions&) = delete;
  virtual ~Expressions() = default;

  /// In parentheses if it binds less tightly than `needed`.
  void operand(ir::Operand operand, Binding needed = Binding::choice);
  /// An operand that a comma will follow.
  void argument(ir::Operand operand);
  /// What an instruction computes.
  void value(ir::ValueId id, Binding needed = Binding::choice);
  /// The element that a load, a store or an atomic names.
  void element(ir::ValueId id);
  /// A call, up to the arguments that take its results. Returns what goes before another argument.
  const char* begin_call(ir::ValueId id);
  /// A repeated scalar is printed just once.
  void scalar_or_vector(ir::Operand operand, Binding needed = Binding::choice);
  /// The product in a multiply-add.
  void product(ir::Operand a, ir::Operand b, Binding needed);
  /// Whether it reads better negated, after a minus sign.
  [[nodiscard]] bool is_negative(ir::Operand operand) const;
  /// Negates a factor that is negative, and returns whether there was one.
  bool take_sign(ir::Operand& a, ir::Operand& b) const;

 protected:
  /// A uniform, a built-in variable, or an input of the main function.
  virtual void leaf(const ir::Instruction& it) = 0;
  /// Any that the languages do not spell alike.
  virtual void operation(ir::ValueId id, Binding needed) = 0;

  /// `may_be_scalar` has a bit for each argument that may be bare, provided that they all are.
  void call(std::string_view name, ir::Operands arguments, unsigned may_be_scalar = 0);
  /// Each after a comma.
  void more_arguments(ir::Operands arguments);
  void infix(std::string_view symbol, Binding binding, ir::Operand a, ir::Operand b,
             Binding needed);
  /// `indices` choose an element, if it is an array.
  void uniform(const ir::Global& global, ir::Operands indices);

  Text& out_;
  const Globals& globals_;
  const ir::Function& function_;

 private:
  void constant_operand(ir::Operand operand, Binding needed);
  void whole(ir::ValueId id, Binding needed);
  /// An operand that is swizzled or negated.
  void part(ir::Operand operand, Binding needed);
  void negation(ir::Operand operand, Binding needed);
  void sum(ir::ValueId id, Binding needed);
  void comparison(ir::ValueId id, bool inverted, Binding needed);
  void vector(ir::ValueId id);

  // In accesses.cpp, with `element` and `uniform`.
  void stored(ir::ValueId id);
  void subscript(ir::Operand index, std::uint32_t size);

  /// Whether it would need brackets on the right of an operator that binds so.
  [[nodiscard]] bool binds_as(ir::Operand operand, Binding binding) const;
  void commutative(std::string_view symbol, Binding binding, ir::Operand a, ir::Operand b,
                   Binding needed);
  /// Whether a comparison reads better with `limit` on its right.
  [[nodiscard]] bool is_limit_for(ir::Operand limit, ir::Operand tested) const;
  [[nodiscard]] bool can_invert(ir::ValueId id) const;

  const Inlining& inlining_;
  Locals& locals_;
  const Syntax& syntax_;
};

/// The name of a value that stands for all the loose uniforms, where they need one.
inline constexpr std::string_view uniforms_instance = "uniforms";

}  // namespace shale::printer
