// The formulas for operations that a target lacks. A formula may use others that are lacking too:
// the walk comes back to what it has just emitted.
#include <cfloat>
#include <numbers>

#include "lower/bit_formulas.hpp"
#include "lower/lower.hpp"
#include "lower/minors.hpp"

namespace shale::lower {
namespace {

using namespace ir;
using std::numbers::pi;

Term to_float(Term truth) { return truth.as(ScalarType::f32); }
Term dot(Term a, Term b) {
  return a.size() == 1 ? a * b : a.emit({Op::dot, float_type}, {a, Operand(b).spread(a.size())});
}
/// 1, or -1 where `a` is negative.
Term side(Term a) { return to_float(a < 0) * -2 + 1; }

/// x (c0 + c1 x^2 + c2 x^4 ...)
Term odd_polynomial(Term x, std::initializer_list<double> coefficients) {
  const Term square = x * x;
  Term sum = x.number(*std::rbegin(coefficients));
  for (auto next = std::rbegin(coefficients) + 1; next != std::rend(coefficients); ++next)
    sum = sum * square + *next;
  return sum * x;
}

/// cos(2 pi turns), folded to a quarter turn either side of a zero, where Taylor's series is short.
Term cosine_of_turns(Term turns) {
  const Term angle = ((turns(Op::fract) - 0.5)(Op::abs)-0.25) * (2 * pi);
  return odd_polynomial(angle,
                        {1, -1.0 / 6, 1.0 / 120, -1.0 / 5040, 1.0 / 362880, -1.0 / 39916800});
}

/// The polynomial is Abramowitz and Stegun's 4.4.49, good to 2e-8 from 0 to 1.
Term arctangent(Term y, Term x) {
  const Term across = x(Op::abs);
  const Term up = y(Op::abs);
  const Term octant = odd_polynomial(up(Op::min, across) / up(Op::max, across)(Op::max, FLT_MIN),
                                     {1, -0.3333314528, 0.1999355085, -0.1420889944, 0.1065626393,
                                      -0.0752896400, 0.0429096138, -0.0161657367, 0.0028662257});
  const Term quadrant = octant + to_float(across < up) * (octant * -2 + pi / 2);
  return (quadrant + to_float(x < 0) * (quadrant * -2 + pi)) * side(y);
}

Term round_to_even(Term a) {
  const Term below = a(Op::floor);
  const Term rest = a - below;
  return below + to_float(rest > 0.5 || (rest >= 0.5 && (below * 0.5)(Op::fract) > 0));
}

/// What Capabilities::bit_functions stands for, apart from fma and packing.
constexpr bool has_bit_formula(Op op) {
  const Rule rule = ir::info(op).rule;
  return rule == Rule::bitfield || rule == Rule::exponent || op == Op::significand ||
         op == Op::bit_reverse || op == Op::bit_count || op == Op::find_lsb || op == Op::find_msb ||
         op == Op::mul_high;
}

/// What Capabilities::glsl_functions stands for, on some types or on all.
constexpr bool has_wgsl_formula(Op op) {
  return op == Op::mod || op == Op::inverse || op == Op::isnan || op == Op::isinf ||
         op == Op::mul_high || op == Op::dot || op == Op::normalize || op == Op::reflect ||
         op == Op::refract || (ir::info(op).rule == Rule::subgroup && op != Op::subgroup_elect);
}

class Expander {
 public:
  Expander(Function& function, Stage stage, const Capabilities& has)
      : function_(function),
        builder_(function),
        has_(has),
        lacks_trigonometry_(!has.vertex_trigonometry && stage == Stage::vertex) {}

  bool run() {
    if (!function_.has_any([&](Op op) { return may_be_lacking(op); })) return false;
    bool changed = false;
    for (const BlockId block : function_.blocks()) {
      for (ValueId id = function_[block].first; id != ValueId::none;) {
        const Op op = function_[id].op;
        if (!is_native_[raw(op)]) is_native_[raw(op)] = !may_be_lacking(op);
        if (is_native_[raw(op)]) {
          id = function_[id].next;
          continue;
        }
        const ValueId before = function_[id].previous;
        const std::optional<Term> formula = expand(id);
        if (formula) function_.replace(id, Operand(*formula).spread(function_[id].type.rows));
        id = !formula                  ? function_[id].next
             : before == ValueId::none ? function_[block].first
                                       : function_[before].next;
        changed |= formula.has_value();
      }
    }
    return changed;
  }

 private:
  [[nodiscard]] bool may_be_lacking(Op op) const {
    if (op == Op::ddx_coarse || op == Op::ddy_coarse) return !has_.derivative_control;
    if (op == Op::pack || op == Op::unpack) return !has_.bit_functions || !has_.packing_2x16;
    if (!has_.glsl_functions && has_wgsl_formula(op)) return true;
    if (op == Op::fma || has_bit_formula(op)) return !has_.bit_functions;
    if (has_.later_functions) return op == Op::select || op == Op::both || op == Op::either;
    return ir::info(op).foldable;
  }

  std::optional<Term> expand(ValueId id) {
    builder_.move_before(id);
    const Operands operands = function_.operands(id);
    const Term a(builder_, operands[0]);
    const Term b(builder_, operands[operands.size() > 1 ? 1 : 0]);
    const Term c(builder_, operands.back());
    const Op op = function_[id].op;
    if (!has_.glsl_functions && has_wgsl_formula(op)) return for_wgsl(id, a, b, c);
    if (op == Op::ddx_coarse || op == Op::ddy_coarse)
      return a.emit({op == Op::ddx_coarse ? Op::ddx : Op::ddy, a.type()}, {a});
    if (op == Op::fma) return a * b + c;
    if (has_bit_formula(op)) return bit_formula(builder_, id);
    if (op == Op::pack || op == Op::unpack) {
      const Packing packing = function_[id].packing();
      if (packed_lanes(packing) == 2 ? has_.packing_2x16 : has_.bit_functions) return std::nullopt;
      return op == Op::pack ? pack_formula(packing, a) : unpack_formula(builder_, packing, a);
    }
    if (!has_.vector_logic && needs_scalars(op, a, c)) {
      return gather(a.size(), [&](unsigned i) {
        return op == Op::select ? a[i](op, b[i], c[i]) : a[i](op, b[i]);
      });
    }
    if (has_.later_functions) return std::nullopt;
    if (!has_.common_functions && op == Op::convert &&
        function_[id].type.scalar == ScalarType::boolean)
      return !(a(Op::abs) <= 0);
    const std::optional<Term> formula = for_old_targets(op, a);
    return formula || has_.common_functions ? formula : for_arb(op, a, b, c);
  }

  /// GLSL's &&, || and ?: take one bool, and only newer versions can mix() floats by several.
  [[nodiscard]] bool needs_scalars(Op op, Term first, Term last) const {
    if (op != Op::select) return (op == Op::both || op == Op::either) && first.size() > 1;
    return !Operand(first).swizzle.is_splat() &&
           !(has_.mix_by_bools && last.type().scalar == ScalarType::f32);
  }

  template <class Make>
  Term gather(unsigned count, const Make& make) {
    Operand parts[4];
    for (unsigned i = 0; i < count; ++i) parts[i] = make(i);
    return {builder_, builder_.vector({parts, count})};
  }
  template <class Make>
  Term gather_columns(unsigned count, const Make& make) {
    Operand columns[4];
    for (unsigned i = 0; i < count; ++i) columns[i] = make(i);
    return {builder_, builder_.from_columns({columns, count})};
  }

  Term inverse(Term matrix) {
    const std::vector<Term> m = columns_of(matrix);
    const unsigned n = matrix.size();
    const unsigned all = first_lanes(n);
    const Term scale = m[0].number(1) / minor_of(m, all, all);
    return gather_columns(n, [&](unsigned c) {
      return gather(n, [&](unsigned r) { return cofactor(m, c, r); }) * scale;
    });
  }

  Term product(Term a, Term b) {
    const std::vector<Term> left = columns_of(a);
    const std::vector<Term> right = columns_of(b);
    if (left.size() == 1)
      return gather(size_of(right), [&](unsigned c) { return dot(a, right[c]); });
    return gather_columns(size_of(right), [&](unsigned c) {
      Term sum = left[0] * right[c][0];
      for (unsigned k = 1; k < left.size(); ++k) sum = left[k] * right[c][k] + sum;
      return sum;
    });
  }

  std::optional<Term> for_wgsl(ValueId id, Term a, Term b, Term c) {
    const Op op = function_[id].op;
    // WGSL may assume that no float is infinite or a NaN, so only the bits can tell.
    const auto magnitude = [&] { return a.bits_as(ScalarType::u32) & 0x7FFF'FFFF; };
    switch (op) {
      case Op::mod: return a - b * (a / b)(Op::floor);
      case Op::inverse: return inverse(a);
      case Op::isnan: return magnitude() > 0x7F80'0000;
      case Op::isinf: return magnitude().equals(0x7F80'0000);
      case Op::mul_high: return bit_formula(builder_, id);
      case Op::dot: return a.size() == 1 ? std::optional(a * b) : std::nullopt;
      case Op::normalize: return a.size() == 1 ? std::optional(a / a(Op::abs)) : std::nullopt;
      case Op::reflect:
      case Op::refract: return a.size() == 1 ? for_arb(op, a, b, c) : std::nullopt;
      case Op::subgroup_all_equal: {
        const Term same = a.equals(a.emit({Op::subgroup_first, a.type()}, {a}));
        return same.emit({Op::subgroup_all, bool_type}, {same.emit({Op::all, bool_type}, {same})});
      }
      case Op::subgroup_all:
      case Op::subgroup_any:
      case Op::subgroup_ballot: return std::nullopt;
      default: return subgroup_on_numbers(id, a);
    }
  }

  std::optional<Term> subgroup_on_numbers(ValueId id, Term value) {
    if (value.type().scalar != ScalarType::boolean) return std::nullopt;
    std::vector<Operand> operands(function_.operands(id).begin(), function_.operands(id).end());
    operands[0] = value.as(ScalarType::u32);
    Operation operation = function_[id];
    operation.type.scalar = ScalarType::u32;
    return value.with(builder_.emit(operation, operands)).as(ScalarType::boolean);
  }

  std::optional<Term> for_old_targets(Op op, Term a) {
    switch (op) {
      case Op::trunc: return a(Op::abs)(Op::floor) * side(a);
      case Op::round_even: return round_to_even(a);
      case Op::tanh: return a.number(-2) / ((a * 2)(Op::exp) + 1) + 1;
      case Op::atanh: return ((a + 1) / (-a + 1))(Op::log) * 0.5;
      case Op::isnan: return !(a <= a);
      case Op::isinf: return a(Op::abs) > FLT_MAX;
      case Op::inverse: return inverse(a);
      case Op::determinant:
        return minor_of(columns_of(a), first_lanes(a.size()), first_lanes(a.size()));
      default: return std::nullopt;
    }
  }

  [[nodiscard]] bool is_reciprocal_root(Operand x) const {
    return function_.op_of(x) == Op::div && !x.negated &&
           function_.is_constant(function_.operand(x.value, 0), 1) &&
           function_.op_of(function_.operand(x.value, 1)) == Op::inversesqrt;
  }

  std::optional<Term> for_arb(Op op, Term a, Term b, Term c) {
    const bool is_bool = a.type().scalar == ScalarType::boolean;
    switch (op) {
      case Op::div:
        // A square root is itself a reciprocal by now.
        if (const Operand root = function_.source_of(b); is_reciprocal_root(root))
          return a * b.with(function_.operand(root.value, 1).swizzled(root.swizzle));
        if (a.is(1) && !function_.is_constant(b)) return std::nullopt;  // RCP
        return a * (a.number(1) / (Operand(b).swizzle.is_splat() ? b[0] : b));
      case Op::mod: {
        // A reciprocal can leave the quotient of an exact multiple just short.
        const Term rest = a - b * (a / b)(Op::floor);
        return rest - b * to_float(rest(Op::abs) >= b(Op::abs));
      }
      case Op::clamp: return a(Op::max, b)(Op::min, c);
      case Op::sign: return to_float(a > 0) - to_float(a < 0);
      case Op::ceil: return -(-a)(Op::floor);
      case Op::step: return to_float(a <= b);
      case Op::smoothstep: {
        const Term t = ((c - a) / (b - a))(Op::saturate);
        return t * t * (t * -2 + 3);
      }
      case Op::sqrt: return a.number(1) / a(Op::inversesqrt);  // x * RSQ(x) is NaN at 0
      case Op::exp: return (a * std::numbers::log2e)(Op::exp2);
      case Op::log: return a(Op::log2) * std::numbers::ln2;
      case Op::tan: return a(Op::sin) / a(Op::cos);
      case Op::asin: return arctangent(a, ((-a + 1) * (a + 1))(Op::sqrt));
      case Op::acos: return arctangent(((-a + 1) * (a + 1))(Op::sqrt), a);
      case Op::atan: return arctangent(a, a.number(1));
      case Op::atan2: return arctangent(a, b);
      case Op::eq: return is_bool ? to_float(a).equals(to_float(b)) : a <= b && b <= a;
      case Op::ne: return !a.equals(b);
      case Op::any: return dot(to_float(a), to_float(a)) > 0;
      case Op::all: return dot(to_float(a), to_float(a)) >= a.size();
      case Op::length: return a.size() == 1 ? a(Op::abs) : dot(a, a)(Op::sqrt);
      case Op::distance: return a.emit({Op::length, float_type}, {a - b});
      case Op::normalize: return a * dot(a, a)(Op::inversesqrt);
      case Op::reflect: return b * (dot(a, b) * -2) + a;
      case Op::refract: {
        const Term cosine = dot(a, b);
        const Term k = c * c * (cosine * cosine - 1) + 1;
        return (a * c - b * (c * cosine + k(Op::max, 0)(Op::sqrt))) * to_float(k >= 0);
      }
      case Op::matmul: return product(a, b);
      case Op::transpose: {
        const std::vector<Term> m = columns_of(a);
        return gather_columns(a.size(), [&](unsigned r) {
          return gather(size_of(m), [&](unsigned i) { return m[i][r]; });
        });
      }
      default: return lacks_trigonometry_ ? for_arb_vertex(op, a, b, c) : std::nullopt;
    }
  }

  static std::optional<Term> for_arb_vertex(Op op, Term a, Term b, Term c) {
    switch (op) {
      case Op::mix: return a * (-c + 1) + b * c;
      case Op::sin: return cosine_of_turns(a * (0.5 / pi) - 0.25);
      case Op::cos: return cosine_of_turns(a * (0.5 / pi));
      default: return std::nullopt;
    }
  }

  Function& function_;
  Builder builder_;
  const Capabilities& has_;
  bool lacks_trigonometry_;
  std::array<bool, std::size(operation_table)> is_native_{};
};

}  // namespace

bool expand_operations(Function& function, Stage stage, const Capabilities& has) {
  return Expander(function, stage, has).run();
}

}  // namespace shale::lower
