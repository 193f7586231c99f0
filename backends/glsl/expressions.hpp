// Prints operands, and the expressions that are inlined in them.
#pragma once

#include "glsl/plan.hpp"
#include "glsl/text.hpp"
#include "lower/entries.hpp"

namespace shale::glsl {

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

class Expressions {
 public:
  Expressions(Text& out, const ir::Function& function, const Plan& plan,
              const lower::Entries& entries, const target::Capabilities& has)
      : out_(out),
        function_(function),
        plan_(plan),
        entries_(entries),
        has_(has),
        numbers_(function.value_count()) {}

  /// In parentheses if it binds less tightly than `needed`.
  void operand(ir::Operand operand, Binding needed = Binding::choice);
  /// What an instruction computes.
  void value(ir::ValueId id, Binding needed = Binding::choice);
  /// The element that a load, a store or an atomic names.
  void element(ir::ValueId id);
  /// Numbers the variable when it is first named.
  void variable(ir::ValueId id);
  std::uint32_t new_number() { return ++variables_; }
  void constant(const ir::Constant& constant);

 private:
  class Parentheses;
  void constant_operand(ir::Operand operand, Binding needed);
  void whole(ir::ValueId id, Binding needed);
  /// An operand that is swizzled or negated.
  void part(ir::Operand operand, Binding needed);
  void negation(ir::Operand operand, Binding needed);
  void leaf(const ir::Instruction& it);
  void literal(ScalarType scalar, std::uint32_t bits);
  void call(std::string_view name, ir::Operands arguments, unsigned may_be_scalar = 0);
  void infix(std::string_view symbol, Binding binding, ir::Operand a, ir::Operand b,
             Binding needed);
  void sum(ir::ValueId id, Binding needed);
  void comparison(ir::ValueId id, bool inverted, Binding needed);
  void choice(ir::ValueId id, Binding needed);
  void look_up(ir::ValueId id);
  void atomic(ir::ValueId id);
  [[nodiscard]] bool is_negative(ir::Operand operand) const;
  [[nodiscard]] bool can_invert(ir::ValueId id) const;

  Text& out_;
  const ir::Function& function_;
  const Plan& plan_;
  const lower::Entries& entries_;
  const target::Capabilities& has_;
  /// From 1: a variable's number, or a constant's place in `magnitudes_`.
  ir::IdMap<ir::ValueId, std::uint32_t> numbers_;
  /// The digits of floats that are used again, as finding them is slow.
  std::vector<std::string> magnitudes_;
  std::uint32_t variables_ = 0;
};

/// GLSL ES declares gl_PointCoord as mediump, and would do arithmetic on it at that precision.
inline constexpr std::string_view precise_point_coord = "t0";

const char* builtin_name(ir::Builtin builtin);

}  // namespace shale::glsl
