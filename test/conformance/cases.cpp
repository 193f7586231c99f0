#include "cases.hpp"

#include <bit>
#include <numbers>

namespace shale::test {
namespace {

using Numbers = std::vector<double>;
using std::int32_t, std::uint32_t, std::size_t;

template <class F, class... T>
struct Overload {
  template <size_t... I>
  static void run(const Operands& operands, double /*literal*/, Results& results) {
    results.add(F{}(operands[I]->template as<T>()...));
  }
  template <size_t... I>
  static Case make(const Definition& definition, std::index_sequence<I...> /*positions*/) {
    return {definition, {T::shale_type...}, decltype(F{}(T()...))::shale_type, run<I...>};
  }
};

/// Each member adds a family of overloads. In a name, v is a vector and s a scalar.
struct Catalogue {
  std::vector<Case> cases;

  template <class... T, class F>
  void one(const Definition& d, F /*call*/) {
    cases.push_back(Overload<F, T...>::make(d, std::index_sequence_for<T...>{}));
  }
  /// Operands of one size, from 1 to 4.
  template <class... S, class F>
  void same(const Definition& d, F f) {
    one<Vec<S, 1>...>(d, f), one<Vec<S, 2>...>(d, f), one<Vec<S, 3>...>(d, f),
        one<Vec<S, 4>...>(d, f);
  }
  template <class S, class... Scalars, class F>
  void vs(const Definition& d, F f) {
    one<Vec<S, 2>, Scalars...>(d, f), one<Vec<S, 3>, Scalars...>(d, f),
        one<Vec<S, 4>, Scalars...>(d, f);
  }
  template <class S, class... Scalars, class F>
  void sv(const Definition& d, F f) {
    one<Scalars..., Vec<S, 2>>(d, f), one<Scalars..., Vec<S, 3>>(d, f),
        one<Scalars..., Vec<S, 4>>(d, f);
  }
  template <class F>
  void vvs(const Definition& d, F f) {
    one<Vec2, Vec2, Float>(d, f), one<Vec3, Vec3, Float>(d, f), one<Vec4, Vec4, Float>(d, f);
  }
  /// A condition, and two vectors.
  template <class... S, class F>
  void svv(const Definition& d, F f) {
    ((one<Bool, Vec<S, 2>, Vec<S, 2>>(d, f), one<Bool, Vec<S, 3>, Vec<S, 3>>(d, f),
      one<Bool, Vec<S, 4>, Vec<S, 4>>(d, f)),
     ...);
  }
  template <class... S, class F>
  void pairs(const Definition& d, F f) {
    (same<S, S>(d, f), ...);
  }
  template <class... S, class F>
  void mixed(const Definition& d, F f) {
    ((same<S, S>(d, f), vs<S, Vec<S, 1>>(d, f), sv<S, Vec<S, 1>>(d, f)), ...);
  }
  template <class... S, class F>
  void compound(const Definition& d, F f) {
    ((same<S, S>(d, f), vs<S, Vec<S, 1>>(d, f)), ...);
  }
  /// With constants on the right, which an optimizer treats in ways of their own.
  template <class S, class F>
  void literals(Definition d, std::initializer_list<double> numbers, F /*call*/) {
    using T = Vec<S, 2>;
    for (const double number : numbers) {
      d.literal = number;
      cases.push_back({d,
                       {T::shale_type},
                       T::shale_type,
                       [](const Operands& operands, double literal, Results& results) {
                         results.add(F{}(operands[0]->as<T>(), static_cast<S>(literal)));
                       }});
    }
  }
};

double truth(bool holds) { return holds ? 1 : 0; }
uint32_t bits(double whole) { return static_cast<uint32_t>(static_cast<std::int64_t>(whole)); }
double clamped(double x, double low, double high) { return std::fmin(std::fmax(x, low), high); }
double round_to_even(double a) {
  const double up = std::floor(a + 0.5);
  return up - a == 0.5 && std::fmod(up, 2) != 0 ? up - 1 : up;
}
double power(double a, double b) {
  return a < 0 || (a == 0 && b <= 0) ? undefined : std::pow(a, b);
}
double modulo(double a, double b) {
  // At a jump, the result depends on the last bit of an inexact quotient.
  int exponent = 0;
  const bool is_exact = std::fabs(std::frexp(b, &exponent)) == 0.5;
  const bool is_at_jump = !is_exact && a != 0 && std::fabs(a / b - std::round(a / b)) < 1e-3;
  return b == 0 || is_at_jump ? undefined : a - b * std::floor(a / b);
}
/// Congruent to the product, and as far out of range, where a double would round it.
double whole_product(double a, double b) {
  return std::fabs(a * b) < 0x1p52 ? a * b : 0x1p32 + (bits(a) * bits(b));
}
double shifted(double a, double count, int direction) {
  if (count < 0 || count > 31) return undefined;
  return direction > 0 ? bits(a) << bits(count) : std::floor(a / std::exp2(count));
}

// A definition, and the call that it defines.
#define LANES(formula) \
  [](double a, [[maybe_unused]] double b, [[maybe_unused]] double c) -> double { return formula; }
#define CALL(name) [](const auto&... x) { return name(x...); }
#define FUNCTION(name, formula) {#name, LANES(formula)}, CALL(name)
#define BINARY(symbol) [](const auto& x, const auto& y) { return x symbol y; }
#define ASSIGN(symbol) [](auto x, const auto& y) { return x symbol y; }
#define OPERATOR(symbol, formula) {#symbol, LANES(formula)}, BINARY(symbol)
#define UNARY(expression, formula) {#expression, LANES(formula)}, [](auto x) { return expression; }
#define WHOLE(name, formula) {#name, nullptr, formula}, CALL(name)

template <class Plain, class Compound>
void add_shift(Catalogue& all, const Definition& d, Plain plain, Compound compound) {
  const auto add = [&](auto f) {
    all.compound<int32_t, uint32_t>(d, f);
    all.same<int32_t, uint32_t>(d, f), all.vs<int32_t, UInt>(d, f);
    all.same<uint32_t, int32_t>(d, f), all.vs<uint32_t, Int>(d, f);
  };
  add(plain), add(compound);
  all.literals<int32_t>(d, {0, 1, 31}, plain), all.literals<uint32_t>(d, {0, 1, 31}, plain);
}

/// Calls `add(definition, call)` for each operator that takes one number, vector or matrix. A
/// step gives its result plus twice the variable, so that both are checked.
template <class Add>
void for_each_sign_and_step(const Add& add) {
#define STEP(expression, formula)             \
  {#expression, LANES(formula)}, [](auto x) { \
    const auto result = expression;           \
    return result + x + x;                    \
  }
  add(UNARY(-x, -a)), add(UNARY(+x, a));
  add(STEP(++x, 3 * a + 3)), add(STEP(--x, 3 * a - 3));
  add(STEP(x++, 3 * a + 2)), add(STEP(x--, 3 * a - 2));
}

void add_operators(Catalogue& all) {
#define ARITHMETIC(symbol, formula, needs_bits, ...)                                      \
  all.mixed<__VA_ARGS__>({#symbol, LANES(formula), nullptr, needs_bits}, BINARY(symbol)); \
  all.compound<__VA_ARGS__>({#symbol "=", LANES(formula), nullptr, needs_bits}, ASSIGN(symbol## =))
  ARITHMETIC(+, a + b, false, float, int32_t, uint32_t);
  ARITHMETIC(-, a - b, false, float, int32_t, uint32_t);
  ARITHMETIC(*, a * b, false, float);
  ARITHMETIC(*, whole_product(a, b), false, int32_t, uint32_t);
  ARITHMETIC(/, a / b, false, float);
  ARITHMETIC(/, std::trunc(a / b), false, int32_t, uint32_t);
  ARITHMETIC(%, std::fmod(a, b), false, int32_t, uint32_t);
  ARITHMETIC(&, bits(a) & bits(b), true, int32_t, uint32_t);
  ARITHMETIC(|, bits(a) | bits(b), true, int32_t, uint32_t);
  ARITHMETIC(^, bits(a) ^ bits(b), true, int32_t, uint32_t);
#define SHIFT(symbol, direction)                                                            \
  add_shift(all, {#symbol, LANES(shifted(a, b, direction)), nullptr, true}, BINARY(symbol), \
            ASSIGN(symbol## =))
  SHIFT(<<, 1);
  SHIFT(>>, -1);

  all.literals<float>({"+", LANES(a + b)}, {0, -2.5}, BINARY(+));
  all.literals<float>({"*", LANES(a * b)}, {0, 1, -1, 2}, BINARY(*));
  all.literals<float>({"/", LANES(a / b)}, {1, -1, 4, 3}, BINARY(/));
  all.literals<float>({"pow", LANES(power(a, b))}, {0, 1, 2, 0.5, -1, 3}, CALL(pow));
  all.literals<int32_t>({"*", LANES(a * b)}, {0, -1, 8}, BINARY(*));
  all.literals<int32_t>({"/", LANES(std::trunc(a / b))}, {1, -1, 2, -4, 7}, BINARY(/));
  all.literals<int32_t>({"%", LANES(std::fmod(a, b))}, {1, 2, -4, 7}, BINARY(%));
  all.literals<uint32_t>({"/", LANES(std::trunc(a / b))}, {2, 7}, BINARY(/));
  all.literals<uint32_t>({"%", LANES(std::fmod(a, b))}, {8, 7}, BINARY(%));

  for_each_sign_and_step([&](const Definition& d, auto f) {
    all.same<float>(d, f), all.same<int32_t>(d, f), all.same<uint32_t>(d, f);
  });
  const Definition complement{"~", LANES(~bits(a)), nullptr, true};
  all.same<int32_t>(complement, [](auto x) { return ~x; });
  all.same<uint32_t>(complement, [](auto x) { return ~x; });
}

void add_logic(Catalogue& all) {
#define RELATION(symbol, name, ...)                            \
  all.mixed<__VA_ARGS__>(OPERATOR(symbol, truth(a symbol b))); \
  all.pairs<__VA_ARGS__>(FUNCTION(name, truth(a symbol b)))
  RELATION(<, lessThan, float, int32_t, uint32_t);
  RELATION(<=, lessThanEqual, float, int32_t, uint32_t);
  RELATION(>, greaterThan, float, int32_t, uint32_t);
  RELATION(>=, greaterThanEqual, float, int32_t, uint32_t);
  RELATION(==, equal, float, int32_t, uint32_t, bool);
  RELATION(!=, notEqual, float, int32_t, uint32_t, bool);
  all.mixed<bool>(OPERATOR(&&, a * b));
  all.mixed<bool>(OPERATOR(||, truth(a + b > 0)));
  all.same<bool>(UNARY(!x, 1 - a));
  all.same<bool>(WHOLE(any, [](const Exact& a, const Exact&, const Exact&) {
    return Numbers{truth(a.numbers != Numbers(a.rows, 0))};
  }));
  all.same<bool>(WHOLE(shale::all, [](const Exact& a, const Exact&, const Exact&) {
    return Numbers{truth(a.numbers == Numbers(a.rows, 1))};
  }));
  const Definition choice{"select", LANES(a != 0 ? b : c)};
  const auto choose = CALL(select);
  all.same<bool, float, float>(choice, choose), all.same<bool, int32_t, int32_t>(choice, choose);
  all.same<bool, uint32_t, uint32_t>(choice, choose), all.same<bool, bool, bool>(choice, choose);
  all.svv<float, int32_t, uint32_t, bool>(choice, choose);
  all.one<BVec3, Float, Vec3>(choice, choose), all.one<BVec2, IVec2, Int>(choice, choose);
  all.vs<bool, Float, Float>(choice, choose);
  all.same<float, float, bool>(FUNCTION(mix, c != 0 ? b : a));
}

template <class To>
constexpr auto convert_to = []<class S, int N>(const Vec<S, N>& x) { return Vec<To, N>(x); };

void add_conversions(Catalogue& all) {
  const Definition keep{"conversion", LANES(a)};
  all.same<int32_t>(keep, convert_to<float>), all.same<uint32_t>(keep, convert_to<float>);
  all.same<bool>(keep, convert_to<float>), all.same<bool>(keep, convert_to<int32_t>);
  all.same<bool>(keep, convert_to<uint32_t>), all.same<uint32_t>(keep, convert_to<int32_t>);
  all.same<int32_t>(keep, convert_to<uint32_t>);
  all.same<float>({"Int", LANES(std::trunc(a))}, convert_to<int32_t>);
  all.same<float>({"UInt", LANES(a < 0 ? undefined : std::trunc(a))}, convert_to<uint32_t>);
  const Definition test{"Bool", LANES(truth(a != 0))};
  all.same<float>(test, convert_to<bool>), all.same<int32_t>(test, convert_to<bool>);
  all.same<uint32_t>(test, convert_to<bool>);

  const Definition to_bits{"floatBitsTo", LANES(std::bit_cast<uint32_t>(static_cast<float>(a))),
                           nullptr, true};
  all.same<float>(to_bits, CALL(floatBitsToInt)), all.same<float>(to_bits, CALL(floatBitsToUint));
  const Definition from_bits{"BitsToFloat", LANES(std::bit_cast<float>(bits(a) ^ 0x4000'0000U)),
                             nullptr, true};
  all.same<int32_t>(from_bits, [](auto x) { return intBitsToFloat(x ^ 0x4000'0000); });
  all.same<uint32_t>(from_bits, [](auto x) { return uintBitsToFloat(x ^ 0x4000'0000); });
}

void add_maths(Catalogue& all) {
  using std::exp, std::log, std::sqrt, std::numbers::pi;
  all.same<float>(FUNCTION(radians, a * pi / 180));
  all.same<float>(FUNCTION(degrees, a * 180 / pi));
  all.same<float>(FUNCTION(shale::sin, std::sin(a)));
  all.same<float>(FUNCTION(shale::cos, std::cos(a)));
  all.same<float>(FUNCTION(shale::tan, std::sin(a) / std::cos(a)));
  all.same<float>(FUNCTION(shale::asin, std::asin(a)));
  all.same<float>(FUNCTION(shale::acos, std::acos(a)));
  all.same<float>(FUNCTION(shale::atan, std::atan(a)));
  all.pairs<float>(FUNCTION(shale::atan, a == 0 && b == 0 ? undefined : std::atan2(a, b)));
  all.same<float>(FUNCTION(shale::sinh, (exp(a) - exp(-a)) / 2));
  all.same<float>(FUNCTION(shale::cosh, (exp(a) + exp(-a)) / 2));
  all.same<float>(FUNCTION(shale::tanh, 1 - 2 / (exp(2 * a) + 1)));
  all.same<float>(FUNCTION(shale::asinh, std::copysign(log(std::fabs(a) + sqrt(a * a + 1)), a)));
  all.same<float>(FUNCTION(shale::acosh, a < 1 ? undefined : log(a + sqrt(a * a - 1))));
  all.same<float>(FUNCTION(shale::atanh, log((1 + a) / (1 - a)) / 2));
  all.pairs<float>(FUNCTION(shale::pow, power(a, b)));
  all.same<float>(FUNCTION(shale::exp, exp(a)));
  all.same<float>(FUNCTION(shale::log, log(a)));
  all.same<float>(FUNCTION(shale::exp2, std::pow(2, a)));
  all.same<float>(FUNCTION(shale::log2, log(a) / log(2)));
  all.same<float>(FUNCTION(shale::sqrt, sqrt(a)));
  all.same<float>(FUNCTION(inversesqrt, 1 / sqrt(a)));
}

void add_common(Catalogue& all) {
  all.same<float>(FUNCTION(abs, a < 0 ? -a : a)), all.same<int32_t>(FUNCTION(abs, a < 0 ? -a : a));
  all.same<float>(FUNCTION(sign, truth(a > 0) - truth(a < 0)));
  all.same<int32_t>(FUNCTION(sign, truth(a > 0) - truth(a < 0)));
  all.same<float>(FUNCTION(floor, std::floor(a)));
  all.same<float>(FUNCTION(ceil, std::ceil(a)));
  all.same<float>(FUNCTION(trunc, std::trunc(a)));
  all.same<float>(FUNCTION(round, round_to_even(a)));
  all.same<float>(FUNCTION(roundEven, round_to_even(a)));
  all.same<float>(FUNCTION(fract, a - std::floor(a)));
  all.same<float>(FUNCTION(saturate, clamped(a, 0, 1)));
  all.mixed<float>(FUNCTION(mod, modulo(a, b)));
  all.same<float>({"modf", LANES(100 * std::trunc(a) + (a - std::trunc(a)))}, [](const auto& x) {
    auto whole = x;
    const auto fraction = modf(x, whole);
    return 100 * whole + fraction;
  });
  all.mixed<float, int32_t, uint32_t>(FUNCTION(min, b < a ? b : a));
  all.mixed<float, int32_t, uint32_t>(FUNCTION(max, a < b ? b : a));
  const Definition limit{"clamp", LANES(b > c ? undefined : clamped(a, b, c))};
  const auto f = CALL(clamp);
  all.same<float, float, float>(limit, f), all.vs<float, Float, Float>(limit, f);
  all.same<int32_t, int32_t, int32_t>(limit, f), all.vs<int32_t, Int, Int>(limit, f);
  all.same<uint32_t, uint32_t, uint32_t>(limit, f), all.vs<uint32_t, UInt, UInt>(limit, f);
  all.same<float, float, float>(FUNCTION(mix, a * (1 - c) + b * c));
  all.vvs(FUNCTION(mix, a * (1 - c) + b * c));
  all.mixed<float>(FUNCTION(step, b < a ? 0 : 1));
  const Definition smooth{"smoothstep", [](double low, double high, double x) {
                            const double t = clamped((x - low) / (high - low), 0, 1);
                            return low >= high ? undefined : t * t * (3 - 2 * t);
                          }};
  all.same<float, float, float>(smooth, CALL(smoothstep));
  all.sv<float, Float, Float>(smooth, CALL(smoothstep));
  all.same<float, float>({"isnan", LANES(truth(a == 0 && b == 0))},
                         [](const auto& x, const auto& y) { return isnan(x / y); });
  all.same<float, float>({"isinf", LANES(truth(a != 0 && b == 0))},
                         [](const auto& x, const auto& y) { return isinf(x / y); });
}

double inner(const Exact& a, const Exact& b) {
  double sum = 0;
  for (size_t i = 0; i < a.rows; ++i) sum += a[i] * b[i];
  return sum;
}
/// x * a + y * b
Exact blend(double x, const Exact& a, double y, const Exact& b) {
  Exact sum = a;
  for (size_t i = 0; i < a.rows; ++i) sum.numbers[i] = x * a[i] + y * b[i];
  return sum;
}

#define OF_ALL(...)                                                                      \
  [](const Exact& a, [[maybe_unused]] const Exact& b, [[maybe_unused]] const Exact& c) { \
    return Numbers(__VA_ARGS__);                                                         \
  }

Numbers facing(const Exact& n, const Exact& i, const Exact& reference) {
  const double side = inner(reference, i);
  // Rounding decides the sign of a sum that nearly cancels.
  if (side != 0 && std::fabs(side) < 1e-6) return Numbers(n.rows, undefined);
  return blend(side < 0 ? 1 : -1, n, 0, n).numbers;
}

Numbers refracted(const Exact& i, const Exact& n, const Exact& eta) {
  const double k = 1 - eta[0] * eta[0] * (1 - inner(n, i) * inner(n, i));
  // Long vectors, which GLSL does not ask for, cancel away a float's digits.
  if (std::fabs(k) < 1e-3 || std::fabs(eta[0] * inner(n, i)) > 10)
    return Numbers(i.rows, undefined);
  return k < 0 ? Numbers(i.rows)
               : blend(eta[0], i, -eta[0] * inner(n, i) - std::sqrt(k), n).numbers;
}

void add_geometry(Catalogue& all) {
  all.same<float>(WHOLE(length, OF_ALL(1, std::sqrt(inner(a, a)))));
  all.pairs<float>(WHOLE(dot, OF_ALL(1, inner(a, b))));
  all.pairs<float>(
      WHOLE(distance, OF_ALL(1, std::sqrt(inner(blend(1, a, -1, b), blend(1, a, -1, b))))));
  all.same<float>(WHOLE(normalize, OF_ALL(blend(1 / std::sqrt(inner(a, a)), a, 0, a).numbers)));
  all.one<Vec3, Vec3>(WHOLE(cross, OF_ALL({a[1] * b[2] - b[1] * a[2], a[2] * b[0] - b[2] * a[0],
                                           a[0] * b[1] - b[0] * a[1]})));
  all.same<float, float, float>(WHOLE(faceforward, facing));
  all.pairs<float>(WHOLE(reflect, OF_ALL(blend(1, a, -2 * inner(b, a), b).numbers)));
  all.one<Float, Float, Float>(WHOLE(refract, refracted)), all.vvs(WHOLE(refract, refracted));
}

Exact transposed(const Exact& m) {
  Exact result{m.columns, m.rows, {}};
  for (size_t r = 0; r < m.rows; ++r) {
    for (size_t c = 0; c < m.columns; ++c) result.numbers.push_back(m.at(c, r));
  }
  return result;
}

Numbers product(const Exact& a, const Exact& b) {
  Numbers result(a.rows * b.columns);
  for (size_t i = 0; i < result.size(); ++i) {
    for (size_t k = 0; k < a.columns; ++k) result[i] += a.at(k, i % a.rows) * b.at(i / a.rows, k);
  }
  return result;
}

/// The determinant and the inverse, by Gauss-Jordan elimination on the columns.
std::pair<double, Numbers> eliminate(const Exact& m) {
  const size_t n = m.rows;
  std::vector<Numbers> columns(n, Numbers(2 * n));
  for (size_t i = 0; i < n * n; ++i) columns[i / n][i % n] = m[i];
  for (size_t c = 0; c < n; ++c) columns[c][n + c] = 1;
  double determinant = 1;
  for (size_t c = 0; c < n && determinant != 0; ++c) {
    for (size_t other = c + 1; other < n; ++other) {
      if (std::fabs(columns[other][c]) <= std::fabs(columns[c][c])) continue;
      std::swap(columns[other], columns[c]);
      determinant = -determinant;
    }
    const double pivot = columns[c][c];
    determinant *= pivot;
    for (double& x : columns[c]) x /= pivot;
    for (size_t other = 0; other < n; ++other) {
      const double factor = other == c ? 0 : columns[other][c];
      for (size_t r = 0; r < 2 * n; ++r) columns[other][r] -= factor * columns[c][r];
    }
  }
  Numbers inverse(n * n, undefined);
  for (size_t i = 0; i < n * n && std::fabs(determinant) > 0.5; ++i)
    inverse[i] = columns[i / n][n + i % n];
  return {determinant, inverse};
}

/// What `m` lacks is zero, apart from the diagonal.
Numbers resized(const Exact& m, size_t columns, size_t rows, double diagonal) {
  Numbers numbers;
  for (size_t c = 0; c < columns; ++c) {
    for (size_t r = 0; r < rows; ++r)
      numbers.push_back(c < m.columns && r < m.rows ? m.at(c, r) : truth(c == r) * diagonal);
  }
  return numbers;
}

template <int C, int R>
void add_matrix(Catalogue& all) {
  using M = Mat<C, R>;
  const Definition times{"*", nullptr, OF_ALL(product(a, b))};
  const auto multiply = BINARY(*);
  all.one<M, Mat<2, C>>(times, multiply), all.one<M, Mat<3, C>>(times, multiply);
  all.one<M, Mat<4, C>>(times, multiply), all.one<M, Vec<float, C>>(times, multiply);
  all.one<Vec<float, R>, M>({"*", nullptr, OF_ALL(product(transposed(a), b))}, multiply);
  all.one<M>(WHOLE(transpose, OF_ALL(transposed(a).numbers)));
  all.one<Vec<float, R>, Vec<float, C>>(WHOLE(outerProduct, OF_ALL(product(a, transposed(b)))));
  all.one<M, M>(FUNCTION(matrixCompMult, a * b));
  all.one<M, M>({"==", nullptr, OF_ALL(1, truth(a.numbers == b.numbers))}, BINARY(==));
  all.one<M, M>({"!=", nullptr, OF_ALL(1, truth(a.numbers != b.numbers))}, BINARY(!=));
  all.one<M, Mat<C, C>>(times, ASSIGN(*=));
  if constexpr (C == R) {
    all.one<M>(WHOLE(determinant, OF_ALL(1, eliminate(a).first)));
    all.one<M>(WHOLE(inverse, OF_ALL(eliminate(a).second)));
    all.one<Vec<float, R>, M>({"*=", nullptr, OF_ALL(product(transposed(a), b))}, ASSIGN(*=));
  }
#define WITH_SCALAR(symbol)                            \
  all.one<M, Float>(OPERATOR(symbol, a symbol b)),     \
      all.one<Float, M>(OPERATOR(symbol, a symbol b)), \
      all.one<M, Float>({#symbol "=", LANES(a symbol b)}, ASSIGN(symbol## =))
#define BY_COMPONENT(symbol)                                        \
  WITH_SCALAR(symbol), all.one<M, M>(OPERATOR(symbol, a symbol b)), \
      all.one<M, M>({#symbol "=", LANES(a symbol b)}, ASSIGN(symbol## =))
  BY_COMPONENT(+), BY_COMPONENT(-), BY_COMPONENT(/), WITH_SCALAR(*);
  for_each_sign_and_step([&](const Definition& d, auto f) { all.one<M>(d, f); });
  all.one<Bool, M, M>(FUNCTION(select, a != 0 ? b : c));
  const auto construct = [](const auto& x) { return M(x); };
  all.one<Float>({"Mat", nullptr, OF_ALL(resized({0, 0, {}}, C, R, a[0]))}, construct);
  const Definition resize{"Mat", nullptr, OF_ALL(resized(a, C, R, 1))};
  all.one<Mat2>(resize, construct), all.one<Mat3>(resize, construct),
      all.one<Mat4>(resize, construct);
  all.one<Mat2x4>(resize, construct), all.one<Mat4x2>(resize, construct);
}

}  // namespace

std::vector<Case> all_cases() {
  Catalogue all;
  for (const auto add :
       {add_operators, add_logic, add_conversions, add_maths, add_common, add_geometry,
        add_matrix<2, 2>, add_matrix<2, 3>, add_matrix<2, 4>, add_matrix<3, 2>, add_matrix<3, 3>,
        add_matrix<3, 4>, add_matrix<4, 2>, add_matrix<4, 3>, add_matrix<4, 4>}) {
    add(all);
  }
  return all.cases;
}

}  // namespace shale::test
