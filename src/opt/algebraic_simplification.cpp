// Identities, one to a line. `a`, `b` and `c` are the operands, with a constant second where the
// order is free. A rule keeps every result but the sign of zero unless it is `loose`, so x * 0 and
// x - x are off for floats without fast_math. No rule may bring in a bit operation, which ARB
// lacks.
#include <cmath>

#include "opt/follow_up.hpp"
#include "opt/pass.hpp"

namespace shale::opt {
namespace {

using namespace ir;

class Simplifier {
 public:
  Simplifier(Function& function, const Context& context) : function_(function), context_(context) {}

  bool run() {
    function_.for_each_instruction([&](ValueId id) {
      if (function_[id].op == Op::copy) return;
      // Later rules should see what earlier ones gave.
      if (changed_ && function_[id].op != Op::phi && follow_copies(function_, id))
        fold_if_constant(function_, id);
      while (info(function_[id].op).foldable && simplify(id)) changed_ = true;
    });
    return changed_;
  }

 private:
  struct Result {
    Result(Operand only) : op(Op::copy), operands{only}, count(1) {}
    Result(Op operation, Operand first) : op(operation), operands{first}, count(1) {}
    Result(Op operation, Operand first, Operand second)
        : op(operation), operands{first, second}, count(2) {}
    Result(Op operation, Operand first, Operand second, Operand third)
        : op(operation), operands{first, second, third}, count(3) {}
    Op op;
    std::array<Operand, 3> operands;
    std::size_t count;
  };

  [[nodiscard]] bool fixed(Operand x) const { return function_.is_constant(x); }
  [[nodiscard]] bool is(Operand x, double number) const {
    return fixed(x) && function_.is_constant(x, number);
  }
  /// Whether `x` is the result of `op`, perhaps swizzled.
  [[nodiscard]] bool from(Operand x, Op op) const { return function_.op_of(x) == op && !x.negated; }
  /// An operand of the lanewise operation that gave `x`, swizzled as `x` is.
  [[nodiscard]] Operand in(Operand x, std::uint32_t position = 0) const {
    return function_.operand(x.value, position).swizzled(x.swizzle);
  }
  /// Whether `x` is `op` of something and a constant; the two, in that order.
  [[nodiscard]] bool with_fixed(Operand x, Op op) const {
    return from(x, op) && fixed(in(x, 0)) != fixed(in(x, 1));
  }
  [[nodiscard]] Operand free_part(Operand x) const { return in(x, fixed(in(x, 0)) ? 1 : 0); }
  [[nodiscard]] Operand fixed_part(Operand x) const { return in(x, fixed(in(x, 0)) ? 0 : 1); }
  Operand number(double value) { return function_.constant(type_, value); }
  Operand fold(Op op, Operand x, Operand y) {
    return eval::fold(function_, {op, type_}, std::array{x, y});
  }
  [[nodiscard]] bool is_whole_number(Operand x) const {
    const Op op = function_.op_of(x);
    return op == Op::floor || op == Op::ceil || op == Op::trunc || op == Op::round_even ||
           op == Op::convert;
  }
  [[nodiscard]] bool has_exact_reciprocal(Operand x) const {
    const Constant value = function_.constant_of(x);
    for (unsigned i = 0; i < x.size(); ++i) {
      int exponent = 0;
      if (std::fabs(std::frexp(value.as_float(i), &exponent)) != 0.5F || std::abs(exponent) > 100)
        return false;
    }
    return true;
  }
  [[nodiscard]] bool is_finite_and_not_zero(Operand x) const {
    const Constant value = function_.constant_of(x);
    return std::all_of(value.bits, value.bits + x.size(),
                       [](std::uint32_t bits) { return std::isnormal(from_bits<float>(bits)); });
  }
  [[nodiscard]] bool undoes(Operand x, Op op) const {
    return from(x, op) && function_.type_of(in(x)) == type_;
  }

  bool apply(ValueId id, const char* reason, Result result) {
    context_.note(function_, id, reason);
    // Any other result has operands that were no better known than its own.
    context_.exposed_constant |= result.op == Op::copy || type_.scalar == ScalarType::boolean;
    for (std::size_t i = 0; i < result.count; ++i)
      result.operands[i] = function_.canonical(result.operands[i]);
    function_.rewrite(id, result.op, Operands(result.operands.data(), result.count));
    return true;
  }

  [[gnu::always_inline]] bool simplify(ValueId id) {
    const Op op = function_[id].op;
    const Operands operands = function_.operands(id);
    Operand a = operands[0];
    Operand b = operands[operands.size() > 1 ? 1 : 0];
    const Operand c = operands.back();
    if (info(op).commutative && fixed(a)) std::swap(a, b);
    type_ = function_[id].type;
    const ScalarType scalar = function_[c.value].type.scalar;
    const bool real = scalar == ScalarType::f32;
    const bool loose = !real || context_.fast_math;  // integers obey the usual algebra
    const bool natural = scalar == ScalarType::u32;
    const bool logical = scalar == ScalarType::boolean;

    // clang-format off
#define RULE(reason, condition, ...) if (condition) return apply(id, reason, {__VA_ARGS__})
    switch (op) {
      case Op::add:
        RULE("x + 0 is x", is(b, 0), a);
        RULE("x - x is 0", loose && a == -b, number(0));
        RULE("(x + j) + k is x + (j + k)", loose && fixed(b) && with_fixed(a, op), op, free_part(a), fold(op, fixed_part(a), b));
        break;
      case Op::mul:
        RULE("x * 1 is x", is(b, 1), a);
        RULE("x * -1 is -x", is(b, -1), -a);
        RULE("-x * -y is x * y", a.negated && b.negated, op, -a, -b);
        RULE("x * 0 is 0", loose && is(b, 0), b);
        RULE("(x * j) * k is x * (j * k)", loose && fixed(b) && with_fixed(a, op), op, free_part(a), fold(op, fixed_part(a), b));
        RULE("sqrt(x) * sqrt(x) is x", loose && a == b && from(a, Op::sqrt), in(a));
        break;
      case Op::scale:
        RULE("zero wins", is(b, 0), b);
        RULE("zero has nothing to win over", loose || (fixed(b) && is_finite_and_not_zero(b)), Op::mul, a, b);
        break;
      case Op::mad:
        RULE("x * y + 0 is x * y", is(c, 0), Op::mul, a, b);
        RULE("x * 1 + z is x + z", is(b, 1), Op::add, a, c);
        RULE("1 * y + z is y + z", is(a, 1), Op::add, b, c);
        RULE("j * k + z is a sum", fixed(a) && fixed(b), Op::add, fold(Op::mul, a, b), c);
        break;
      case Op::div:
        RULE("x / 1 is x", is(b, 1), a);
        RULE("x / k is x * (1 / k)", real && fixed(b) && (loose || has_exact_reciprocal(b)), Op::mul, a, fold(op, number(1), b));
        RULE("1 / sqrt(x) is inversesqrt(x)", is(a, 1) && from(b, Op::sqrt), Op::inversesqrt, in(b));
        RULE("x / x is 1", real && loose && a == b, number(1));
        break;
      case Op::rem:
        RULE("x % 1 is 0", is(b, 1), number(0));
        break;
      case Op::min:
        RULE("min(x, x) is x", a == b, a);
        RULE("no unsigned number is below 0", natural && (is(a, 0) || is(b, 0)), number(0));
        RULE("min(max(x, 0), 1) saturates", real && is(b, 1) && from(a, Op::max) && is(in(a, 1), 0), Op::saturate, in(a));
        break;
      case Op::max:
        RULE("max(x, x) is x", a == b, a);
        RULE("max(min(x, 1), 0) saturates", real && is(b, 0) && from(a, Op::min) && is(in(a, 1), 1), Op::saturate, in(a));
        RULE("this is never below 0", is(b, 0) && (natural || from(a, Op::saturate) || (real && from(a, Op::abs))), a);
        break;
      case Op::clamp:
        RULE("clamp(x, 0, 1) saturates", real && is(b, 0) && is(c, 1), Op::saturate, a);
        break;
      case Op::saturate:
        RULE("this is from 0 to 1 already", from(a, op) || from(a, Op::step) || from(a, Op::smoothstep), a);
        break;
      case Op::abs:
        RULE("abs(-x) is abs(x)", a.negated, op, -a);
        RULE("abs(abs(x)) is abs(x)", from(a, op), a);
        break;
      case Op::floor: case Op::ceil: case Op::trunc: case Op::round_even:
        RULE("this is whole already", is_whole_number(a), a);
        break;
      case Op::cos: case Op::cosh:
        RULE("the function is even", a.negated, op, -a);
        break;
      case Op::pow:
        RULE("pow(x, 1) is x", is(b, 1), a);
        RULE("pow(x, 2) is x * x", is(b, 2), Op::mul, a, a);
        RULE("pow(2, y) is exp2(y)", is(a, 2), Op::exp2, b);
        RULE("pow(x, 0.5) is sqrt(x)", loose && is(b, 0.5), Op::sqrt, a);
        break;
      case Op::exp: case Op::exp2:
        RULE("exp undoes log", loose && from(a, op == Op::exp ? Op::log : Op::log2), in(a));
        break;
      case Op::log: case Op::log2:
        RULE("log undoes exp", loose && from(a, op == Op::log ? Op::exp : Op::exp2), in(a));
        break;
      case Op::mix:
        RULE("mix(x, y, 0) is x", loose && (is(c, 0) || a == b), a);
        RULE("mix(x, y, 1) is y", loose && is(c, 1), b);
        RULE("mix(0, y, t) is y * t", loose && is(a, 0), Op::mul, b, c);
        break;
      case Op::select:
        RULE("the condition is true", is(a, 1), b);
        RULE("the condition is false", is(a, 0), c);
        RULE("both values are the same", b == c, b);
        RULE("select(!c, x, y) is select(c, y, x)", a.negated, op, -a, c, b);
        RULE("select(c, x, false) is c && x", logical && is(c, 0), Op::both, a, b);
        RULE("select(c, true, y) is c || y", logical && is(b, 1), Op::either, a, c);
        RULE("select(c, false, y) is !c && y", logical && is(b, 0), Op::both, -a, c);
        RULE("select(c, x, true) is !c || x", logical && is(c, 1), Op::either, -a, b);
        RULE("the inner select has the same condition", from(b, op) && in(b) == a, op, a, in(b, 1), c);
        RULE("the inner select has the same condition", from(c, op) && in(c) == a, op, a, b, in(c, 2));
        break;
      case Op::lt:
        RULE("nothing is less than itself", a == b, number(0));
        RULE("no unsigned number is below 0", natural && is(b, 0), number(0));
        break;
      case Op::le: case Op::eq: case Op::ne:
        RULE("x equals itself", loose && a == b, number(op == Op::ne ? 0 : 1));
        RULE("x == true is x", logical && is(b, op == Op::eq ? 1 : 0), a);
        RULE("x == false is !x", logical && is(b, op == Op::eq ? 0 : 1), -a);
        break;
      case Op::both: case Op::either:
        RULE("the second operand adds nothing", a == b || is(b, op == Op::both ? 1 : 0), a);
        RULE("the result is decided", a == -b || is(b, op == Op::both ? 0 : 1), number(op == Op::both ? 0 : 1));
        break;
      case Op::any: case Op::all:
        RULE("there is only one lane", a.swizzle.is_splat(), a.lane(0));
        break;
      case Op::bit_and:
        RULE("x & x is x", a == b, a);
        RULE("x & 0 is 0", is(b, 0), b);
        break;
      case Op::bit_or: case Op::bit_xor: case Op::shl: case Op::shr:
        RULE("0 changes no bit", is(b, 0), a);
        break;
      case Op::bit_not:
        RULE("~~x is x", from(a, op), in(a));
        break;
      case Op::convert:
        RULE("the conversions cancel", is_integer(scalar) && type_.scalar != ScalarType::f32 && undoes(a, op), in(a));
        break;
      case Op::bitcast:
        RULE("the casts cancel", undoes(a, op), in(a));
        break;
      case Op::dot:
        RULE("a dot product of scalars is a product", a.size() == 1, Op::mul, a, b);
        break;
      case Op::length:
        RULE("the length of a scalar is its magnitude", a.size() == 1, Op::abs, a);
        break;
      case Op::normalize:
        RULE("this has length 1 already", loose && from(a, op) && function_.is_whole(a), a);
        break;
      case Op::matmul:
        RULE("transpose(m) * v is v * m", from(a, Op::transpose) && !type_.is_matrix(), op, b, function_.operand(a.value, 0));
        break;
      case Op::transpose:
        RULE("the transpositions cancel", from(a, op), function_.operand(a.value, 0));
        break;
      default: break;
    }
#undef RULE
    // clang-format on
    return false;
  }

  Function& function_;
  const Context& context_;
  Type type_;
  bool changed_ = false;
};

}  // namespace

bool simplify_algebra(Function& function, const Context& context) {
  return Simplifier(function, context).run();
}

}  // namespace shale::opt
