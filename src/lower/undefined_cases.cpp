// Keeps operations away from the arguments for which GLSL and SPIR-V promise nothing, or for which
// drivers' formulas overflow, although Shale promises a result: pow(-2, 3), tanh(89), INT_MIN / -1.
#include <climits>
#include <cmath>
#include <numbers>

#include "lower/lower.hpp"
#include "lower/term.hpp"

namespace shale::lower {
namespace {

using namespace ir;

/// Up to here, multiplying is cheaper than pow.
constexpr float highest_multiplied_power = 8;

/// The logarithm of `magnitude + sqrt(magnitude^2 + shift)`, whose square must not overflow.
Term inverse_hyperbolic(Term magnitude, double shift) {
  constexpr double large = 1 << 30;
  const Term near = magnitude(Op::min, large);
  return (near + (near * near + shift)(Op::sqrt))(Op::log) +
         (magnitude * (1 / large))(Op::max, 1)(Op::log);
}

/// Half of e to a power, which is finite a little further than the power itself.
Term half_exp(Term a) { return (a * std::numbers::log2e - 1)(Op::exp2); }

bool has_undefined_case(Op op) {
  static constexpr auto table = [] {
    std::array<bool, std::size(operation_table)> all{};
    for (const Op each :
         {Op::div, Op::rem, Op::pow, Op::sinh, Op::cosh, Op::tanh, Op::asinh, Op::acosh,
          Op::significand, Op::exponent, Op::ldexp, Op::bitfield_extract, Op::bitfield_insert})
      all[raw(each)] = true;
    return all;
  }();
  return table[raw(op)];
}

class UndefinedCases {
 public:
  UndefinedCases(Function& function, const Capabilities& has)
      : function_(function), builder_(function), has_(has) {}

  bool run() {
    bool changed = false;
    function_.for_each_instruction([&](ValueId id) {
      const Instruction& it = function_[id];
      if (!has_undefined_case(it.op) || (it.op == Op::div && !is_integer(it.type.scalar))) return;
      builder_.move_before(id);
      const std::optional<Term> formula = formula_for(id);
      if (formula) function_.replace(id, Operand(*formula).spread(function_[id].type.rows));
      changed |= formula.has_value();
    });
    return changed;
  }

 private:
  std::optional<Term> formula_for(ValueId id) {
    const Op op = function_[id].op;
    const Term a(builder_, function_.source_of(function_.operand(id, 0)));
    const Term b(builder_, function_.source_of(function_.operands(id).back()));
    switch (op) {
      case Op::pow: return power(a, b);
      case Op::sinh: return half_exp(a) - half_exp(-a);
      case Op::cosh: return half_exp(a) + half_exp(-a);
      case Op::tanh: return a(Op::clamp, -20, 20)(Op::tanh);
      case Op::asinh: return inverse_hyperbolic(a(Op::abs), 1) * a(Op::sign);
      case Op::acosh: return inverse_hyperbolic(a, -1);
      case Op::bitfield_extract:
      case Op::bitfield_insert: return fitted_field(id);
      case Op::significand:
      case Op::exponent: {
        const Term part = a.emit({op, function_[id].type}, {a});
        const Term is_finite = (a.bits_as(ScalarType::u32) & 0x7F80'0000) < 0x7F80'0000;
        return is_finite.select(part, op == Op::exponent ? part.number(0) : a);
      }
      case Op::ldexp: return scaled(a, b);
      default:
        return is_integer(a.type().scalar) && !has_.defines_division ? division(op, a, b)
                                                                     : std::nullopt;
    }
  }

  template <class Predicate>
  [[nodiscard]] bool is_constant_with(Operand operand, const Predicate& holds) const {
    if (!function_.is_constant(operand)) return false;
    const Constant value = function_.constant_of(operand);
    return std::all_of(value.bits, value.bits + operand.size(), [&](std::uint32_t bits) {
      return holds(to_number(value.type.scalar, bits));
    });
  }

  [[nodiscard]] bool is_never_negative(Operand x) const {
    const auto is_natural = [](double number) { return number >= 0; };
    if (function_.is_constant(x) || x.negated) return is_constant_with(x, is_natural);
    const Operands in = function_.operands(x.value);
    switch (function_.op_of(x)) {
      case Op::abs: return function_.type_of(x).scalar == ScalarType::f32;  // not of INT_MIN
      case Op::saturate:
      case Op::smoothstep:
      case Op::length: return true;
      case Op::clamp:
        return is_constant_with(in[1], is_natural) && is_constant_with(in[2], is_natural);
      case Op::max:
      case Op::bit_and:
        return is_constant_with(in[0], is_natural) || is_constant_with(in[1], is_natural);
      default: return false;
    }
  }

  Term fitted_field(ValueId id) {
    std::vector<Operand> operands(function_.operands(id).begin(), function_.operands(id).end());
    const auto as_unsigned = [&](Operand x) {
      return Term(builder_, function_.source_of(x)).as(ScalarType::u32);
    };
    Operand& offset = operands[operands.size() - 2];
    const Term start = as_unsigned(offset)(Op::min, 32);
    offset = start.as(ScalarType::i32);
    operands.back() = as_unsigned(operands.back())(Op::min, -start + 32).as(ScalarType::i32);
    return start.with(builder_.emit({function_[id].op, function_[id].type}, operands));
  }

  /// GLSL's ldexp takes only the exponents of normal floats, so a larger one goes in three steps.
  [[nodiscard]] std::optional<Term> scaled(Term a, Term exponent) const {
    if (is_constant_with(exponent, [](double k) { return k >= -126 && k <= 127; }))
      return std::nullopt;
    // After those, any float has become zero or infinite.
    for (int i = 0; i < 3; ++i) {
      const Term step = exponent(Op::clamp, -126, 127);
      a = a.emit({Op::ldexp, a.type()}, {a, step});
      exponent = exponent - step;
    }
    return a;
  }

  static Term whole_power(Term base, float exponent) {
    if (exponent < 0) return base.number(1) / whole_power(base, -exponent);
    if (exponent == 0) return base.number(1);
    if (exponent == 1) return base;
    if (std::fmod(exponent, 2.0F) != 0) return whole_power(base, exponent - 1) * base;
    if (exponent > highest_multiplied_power) return base(Op::abs)(Op::pow, exponent);
    const Term root = whole_power(base, exponent / 2);
    return root * root;
  }

  std::optional<Term> power(Term base, Term exponent) {
    if (!function_.is_constant(exponent)) return std::nullopt;
    const Constant numbers = function_.constant_of(exponent);
    const auto needs_care = [&](unsigned lane) {
      const float number = numbers.as_float(lane);
      return std::isfinite(number) && std::trunc(number) == number &&
             (number <= 0 || !is_never_negative(base));
    };
    bool any_needs_care = false;
    for (unsigned lane = 0; lane < base.size(); ++lane) any_needs_care |= needs_care(lane);
    if (!any_needs_care) return std::nullopt;
    if (numbers.is_uniform()) return whole_power(base, numbers.as_float(0));
    Operand lanes[4];
    for (unsigned lane = 0; lane < base.size(); ++lane) {
      lanes[lane] = needs_care(lane) ? whole_power(base[lane], numbers.as_float(lane))
                                     : base[lane](Op::pow, exponent[lane]);
    }
    return base.with(builder_.vector({lanes, base.size()}));
  }

  std::optional<Term> division(Op op, Term a, Term b) {
    const bool fears_zero = !has_.survives_division_by_zero;
    const bool is_safe = is_constant_with(b, [](double k) { return k != 0 && k != -1; });
    if (a.type().scalar == ScalarType::u32) {
      return is_safe || !fears_zero ? std::nullopt : std::optional(a(op, b(Op::max, 1)));
    }
    const bool is_natural = is_never_negative(a) && is_never_negative(b);
    std::optional<Term> quotient;
    if (!has_.truncates_quotients && !is_natural) {
      // GLSL ES may round a negative quotient either way.
      const auto magnitude = [](Term x) { return x(Op::abs).as(ScalarType::u32); };
      quotient = (magnitude(a) / magnitude(b)).as(ScalarType::i32) * (a(Op::sign) * b(Op::sign));
    } else if (!is_safe) {
      const Term overflows = a.equals(INT_MIN) && b.equals(-1);
      quotient = a / (fears_zero ? overflows || b.equals(0) : overflows).select(b.number(1), b);
    }
    if (op == Op::div) return quotient;
    // No target defines the remainder of a negative number.
    return a - (quotient ? *quotient : a / b) * b;
  }

  Function& function_;
  Builder builder_;
  const Capabilities& has_;
};

}  // namespace

bool avoid_undefined_cases(Function& function, const Capabilities& has) {
  return function.has_any(has_undefined_case) && UndefinedCases(function, has).run();
}

}  // namespace shale::lower
