// Prints operands, and the expressions that are inlined in them.
#pragma once

#include "glsl/locals.hpp"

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
  Expressions(Text& out, const Globals& globals, const ir::Function& function,
              const Inlining& inlining, Locals& locals)
      : out_(out),
        globals_(globals),
        function_(function),
        inlining_(inlining),
        locals_(locals),
        has_(globals.has) {}

  /// In parentheses if it binds less tightly than `needed`.
  void operand(ir::Operand operand, Binding needed = Binding::choice);
  /// What an instruction computes.
  void value(ir::ValueId id, Binding needed = Binding::choice);
  /// The element that a load, a store or an atomic names.
  void element(ir::ValueId id);
  /// A call, up to the arguments that take its results.
  void begin_call(ir::ValueId id);
  /// A repeated scalar is printed just once.
  void scalar_or_vector(ir::Operand operand, Binding needed = Binding::choice);
  /// The product in a multiply-add.
  void product(ir::Operand a, ir::Operand b, Binding needed);
  /// Whether it reads better negated, after a minus sign.
  [[nodiscard]] bool is_negative(ir::Operand operand) const;
  /// Negates a factor that is negative, and returns whether there was one.
  bool take_sign(ir::Operand& a, ir::Operand& b) const;

 private:
  class Parentheses;
  void constant_operand(ir::Operand operand, Binding needed);
  void whole(ir::ValueId id, Binding needed);
  /// An operand that is swizzled or negated.
  void part(ir::Operand operand, Binding needed);
  void negation(ir::Operand operand, Binding needed);
  void leaf(const ir::Instruction& it);
  void call(std::string_view name, ir::Operands arguments, unsigned may_be_scalar = 0);
  void infix(std::string_view symbol, Binding binding, ir::Operand a, ir::Operand b,
             Binding needed);
  void sum(ir::ValueId id, Binding needed);
  void comparison(ir::ValueId id, bool inverted, Binding needed);
  void choice(ir::ValueId id, Binding needed);
  void vector(ir::ValueId id);
  /// Calls a function that gives ints, and converts them to the instruction's type.
  void call_for_ints(std::string_view name, ir::ValueId id);

  // In accesses.cpp, with `element`.
  /// `indices` choose an element, if it is an array.
  void uniform(const ir::Global& global, ir::Operands indices);
  void stored(ir::ValueId id);
  void subscript(ir::Operand index, std::uint32_t size);
  void atomic(ir::ValueId id);

  // In look_ups.cpp.
  void look_up(ir::ValueId id);
  void sample(ir::Op op, TextureKind kind, std::string_view texture, ir::Operands in);
  void gather(TextureKind kind, std::string_view texture, ir::Operands in);
  /// Each after a comma.
  void more_arguments(ir::Operands arguments);

  /// Whether it would need brackets on the right of an operator that binds so.
  [[nodiscard]] bool binds_as(ir::Operand operand, Binding binding) const;
  void commutative(std::string_view symbol, Binding binding, ir::Operand a, ir::Operand b,
                   Binding needed);
  /// Whether a comparison reads better with `limit` on its right.
  [[nodiscard]] bool is_limit_for(ir::Operand limit, ir::Operand tested) const;
  [[nodiscard]] bool can_invert(ir::ValueId id) const;

  Text& out_;
  const Globals& globals_;
  const ir::Function& function_;
  const Inlining& inlining_;
  Locals& locals_;
  const target::Capabilities& has_;
  /// The digits of floats that are used again, as finding them is slow, and each one's place there,
  /// from 1.
  std::vector<std::string> magnitudes_;
  ir::IdMap<ir::ValueId, std::uint32_t> places_;
};

/// GLSL ES declares gl_PointCoord as mediump, and would do arithmetic on it at that precision.
inline constexpr std::string_view precise_point_coord = "t0";

}  // namespace shale::glsl
