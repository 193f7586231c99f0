// The rule of each operation, and what it gives at a kink.
#include "diff/common.hpp"

namespace shale::test {
namespace {

using V = const Vec3&;
/// No two are equal, and all are from 0.1 to 0.9.
Numbers scattered(std::size_t count, double start) {
  Numbers numbers(count);
  for (double& number : numbers) number = 0.5 + 0.4 * std::sin(start = start * 1.1 + 2.4);
  return numbers;
}

void expect_right_rules(std::initializer_list<Vec3 (*)(V, V, V)> operations) {
  for (const auto operation : operations) {
    const Program f = record([&](Vec3 a, Vec3 b, Vec3 c) { return operation(a, b, c); });
    for (const double start : {0.3, 1.7, 4.0}) expect_right_slopes(f, scattered(9, start));
  }
}
#define OF(...) \
  []([[maybe_unused]] V a, [[maybe_unused]] V b, [[maybe_unused]] V c) { return Vec3(__VA_ARGS__); }

TEST(Rules, Arithmetic) {
  expect_right_rules(
      {OF(a + b),
       OF(a - b.zxy()),
       OF(a * b),
       OF(a * a),
       OF(-a * b.x() + c),
       OF(a / b),
       OF(fma(a, b, c)),
       OF(mod(5 * a, b)),
       OF(fract(5 * a)),
       OF(min(a, b)),
       OF(max(a, b)),
       OF(clamp(a, b - 0.2, c + 0.7)),
       OF(clamp(2 * a, b * 0.1, c)),
       OF(saturate(3 * a - 1)),
       OF(abs(a - b)),
       OF(mix(a, b, c)),
       OF(smoothstep(a - 0.5, b + 0.5, c)),
       OF(select(a < b, a * c, b.yyx())),
       OF(a.y(), b.xx() * c.zy()),
       OF(floor(3 * a) * b + ceil(3 * b) + trunc(3 * c) + round(3 * a) + sign(a - b) + step(a, b)),
       OF(ldexp(a, IVec3(-2, 0, 3)))});
}

TEST(Rules, Transcendentals) {
  expect_right_rules({OF(sqrt(a)),      OF(inversesqrt(a)),
                      OF(pow(a, b)),    OF(exp(a)),
                      OF(exp2(a)),      OF(log(a)),
                      OF(log2(a)),      OF(sin(a)),
                      OF(cos(a)),       OF(tan(a)),
                      OF(asin(a)),      OF(acos(a)),
                      OF(atan(a)),      OF(atan(a - 0.5, b - 0.5)),
                      OF(sinh(a)),      OF(cosh(a)),
                      OF(tanh(a)),      OF(asinh(a)),
                      OF(acosh(a + 1)), OF(atanh(a))});
}

TEST(Rules, Geometry) {
  expect_right_rules({OF(dot(a, b)), OF(dot(a, a)), OF(length(a)), OF(distance(a, b)),
                      OF(normalize(a)), OF(cross(a, b)), OF(reflect(a, b)),
                      OF(refract(a, b, c.x())), OF(refract(a, b * 0.1, c.x() + 2) + a),
                      OF(faceforward(a, b, c))});
}

TEST(Rules, TheSignificandHasThePowerOfTwoAsItsSlope) {
  const Program f = record([](Float x) {
    Int exponent;
    return frexp(x, exponent);
  });
  EXPECT_THAT(slopes_of(f, {12}), ElementsAre(1.0 / 16));
}

template <int N>
void expect_right_matrix_rules() {
  using M = Mat<N, N>;
  using Column = Vec<float, N>;
  Numbers at = scattered(2 * N * N + N, N);
  for (std::size_t i = 0; i < N; ++i) at[i * (N + 1)] += 2;
  expect_right_slopes(record([](M a, M b, Column v) {
                        return std::tuple(a * b, a * v, v * b, transpose(b), inverse(a),
                                          determinant(b), outerProduct(v, a[0]));
                      }),
                      at);
}

TEST(Rules, Matrices) {
  expect_right_matrix_rules<2>();
  expect_right_matrix_rules<3>();
  expect_right_matrix_rules<4>();
  expect_right_slopes(
      record([](Mat2x3 a, Mat4x2 b, Vec3 v) { return std::tuple(a * b, v * a, transpose(b)); }),
      scattered(17, 1));
}

TEST(Rules, ASingularMatrixHasADeterminantWithSlopes) {
  EXPECT_THAT(slopes_of(record([](Mat2 m) { return determinant(m); }), {1, 2, 2, 4}),
              ElementsAre(4, -2, -2, 1));
}

TEST(Kinks, FollowTheOperandThatIsGiven) {
  const auto at = [](Float (*f)(Float, Float), double x, double y) {
    return slopes_of(record([&](Float a, Float b) { return f(a, b); }), {x, y});
  };
  EXPECT_THAT(at([](Float x, Float y) { return min(x, y); }, 1, 1), ElementsAre(1, 0));
  EXPECT_THAT(at([](Float x, Float y) { return max(x, y); }, 1, 1), ElementsAre(1, 0));
  EXPECT_THAT(at([](Float x, Float y) { return clamp(x, y, Float(2)); }, 1, 1), ElementsAre(1, 0));
  EXPECT_THAT(at([](Float x, Float y) { return abs(x) + floor(y); }, 0, 1), ElementsAre(0, 0));
  EXPECT_THAT(at([](Float x, Float y) { return saturate(x) + fract(y); }, 1, 1), ElementsAre(1, 1));
  EXPECT_THAT(at([](Float x, Float y) { return length(Vec2(x, y)); }, 0, 0), ElementsAre(0, 0));
}

SHALE_ON_EVERY_RUNNER(NoFalseNan);

TEST_P(NoFalseNan, ComesFromASideThatIsNotChosen) {
  const Uniform<Vec3> inside{"inside", Vec3(0.1, -0.2, 0.3)};
  const Uniform<Float> zero{"zero", 0};
  const Program box = record(
      [](Vec3 p) { return length(max(abs(p) - 1, 0)) + sqrt(dot(max(p - 1, 0), max(p - 1, 0))); });
  const Program guarded =
      record([](Float x) { return select(x > 0, sqrt(x) + 1 / x, 3 * x) + pow(x, Float(2.5)); });
  const Numbers slopes = runner().evaluate([&] {
    const Vec3 flat = diff::gradient(box).call<Vec3>(inside);
    const Float way =
        std::get<1>(diff::forward(box).call<std::tuple<Float, Float>>(inside, Vec3(1, 2, 3)));
    return std::vector<Float>{flat.x(), flat.y(), flat.z(), way,
                              diff::gradient(guarded).call<Float>(zero)};
  });
  EXPECT_THAT(slopes, Pointwise(DoubleNear(1e-5), Numbers{0, 0, 0, 0, 3}));
}

TEST(Marks, DetachMakesAConstant) {
  EXPECT_THAT(slopes_of(record([](Float x) { return x * diff::detach(x); }), {3}), ElementsAre(3));
  const Program rounded = record([](Float x) { return x + diff::detach(round(x) - x); });
  EXPECT_THAT(cpu::evaluate(rounded, {1.25}), ElementsAre(1));
  EXPECT_THAT(slopes_of(from_text(to_text(optimize(rounded))), {1.25}), ElementsAre(1));
}

/// Its bits give it no derivative of its own, and the one that it is given says x^3.
Program claimed_cube() {
  return diff::with_derivative(
      record("odd", [](Float x) { return uintBitsToFloat(floatBitsToUint(x) ^ 0x80000000U); }),
      record([](Float x, Float dx) { return std::tuple(-x, 3 * x * x * dx); }));
}

TEST(Marks, AGivenDerivativeServesBothModesAndHigherOrders) {
  const Program f = record([](Float x) { return claimed_cube().call<Float>(2 * x) + x; });
  EXPECT_THAT(cpu::evaluate(f, {1}), ElementsAre(-1));
  for (const Program& form : {f, optimize(f), from_text(to_text(f))})
    EXPECT_THAT(slopes_of(form, {1}), ElementsAre(25));
  EXPECT_THAT(slopes_of(diff::gradient(f), {1}), ElementsAre(48));
  const Program shader = fragment_shader([&](Vec2 uv) { return Vec4(f.call<Float>(uv.x())); });
  EXPECT_THAT(compile(shader, Target::glsl330).text(), testing::Not(HasSubstr("derivative")));
}

TEST(Refusals, NameTheLineThatHasNoDerivative) {
  const int line = __LINE__ + 1;
  const Program f = record([](Float x) { return Float(floatBitsToUint(x) >> 3U); });
  for (const auto mode : {diff::forward, diff::reverse, diff::gradient}) {
    const std::string error = error_of([&] { mode(f, {}); });
    EXPECT_THAT(error, HasSubstr("rules.cpp:" + std::to_string(line)));
    EXPECT_THAT(error, HasSubstr("diff::detach"));
  }
  EXPECT_THAT(error_of([] { diff::gradient(record([](Vec2 p) { return p; })); }),
              HasSubstr("one Float"));
  EXPECT_THAT(error_of([&] { diff::with_derivative(f, f); }), HasSubstr("It must be"));
  EXPECT_THAT(error_of([] { diff::reverse(record([](Float x) { return dFdx(x); })); }),
              HasSubstr("diff::forward"));
}

}  // namespace
}  // namespace shale::test
