// Derivatives through branches, loops, arrays and functions.
#include "diff/common.hpp"

namespace shale::test {
namespace {

/// A pendulum with drag, for as many steps as it is told.
Program pendulum() {
  return record([](Vec2 start, Int steps) {
    Vec2 state = start;
    SH_FOR (Int i = 0, i < steps, ++i) {
      state.y() -= 0.01 * (sin(state.x()) + 0.1 * state.y());
      state.x() += 0.01 * state.y();
    }
    return state.x();
  });
}

TEST(ControlFlow, LoopsOfAnyLengthAreRight) {
  for (const double steps : {0, 1, 2, 15, 16, 17, 18, 33, 100, 2000})
    expect_right_slopes(pendulum(), {1, 0.5, steps});
}

TEST(ControlFlow, NestedLoopsLeaveEarlyAsTheDataSays) {
  const Program f = record([](Float x, Float y) {
    SH_WHILE (x < 40) {
      x = x * 1.1 + 0.1 * sin(y);
      SH_IF (fract(x) < 0.2) SH_CONTINUE;
      SH_FOR (Int j = 0, j < Int(x), ++j) {
        y = cos(y) + 0.01 * x;
        SH_IF (Float(j) * y > 9) SH_BREAK;
        SH_IF (x * y > 30) SH_RETURN(x * y);
      }
    }
    return x + y;
  });
  for (const double x : {0.7, 3.1, 29.3, 50.0}) expect_right_slopes(f, {x, 0.4});
}

TEST(ControlFlow, ArraysMayBeOverwritten) {
  const Program f = record([](Vec3 v, Int n) {
    Array<Float, 5> cells;
    for (int i = 0; i < 5; ++i) cells[i] = v[i % 3] * (i + 1);
    SH_FOR (Int i = 0, i < n, ++i)
      cells[i * 3 % 5] = sin(cells[i % 5]) * cells[(i + 1) % 5] + v.x();
    const Float early = cells[n % 5];
    cells[1] = early * early;
    return cells[n / 2 % 5] + cells[1];
  });
  for (const double n : {0, 3, 41}) expect_right_slopes(f, {0.3, 0.2, -0.4, n});
}

TEST(ControlFlow, FunctionsStayFunctions) {
  const auto wave = record("wave", [](Float x, Float k) {
    for (int i = 0; i < 8; ++i) x = sin(x * k) + x;
    return x;
  });
  const Program f = record([&](Float x) { return wave(wave(x, 0.3), x) * wave(x * x, 0.2); });
  expect_right_slopes(f, {0.4});
  EXPECT_EQ(count_of("\"wave_forward\"", to_text(diff::forward(f))), 1);
  EXPECT_EQ(count_of("\"wave_reverse\"", to_text(diff::reverse(f))), 1);
}

TEST(ControlFlow, ADerivativeThroughALoopIsDifferentiatedAgain) {
  expect_right_slopes(diff::gradient(pendulum()), {1, 0.5, 40});
}

bool has_loops(Target target) { return target != Target::arb; }
SHALE_ON_RUNNERS_WHERE(LongLoop, has_loops);

TEST_P(LongLoop, OfAThousandTurnsIsRight) {
  const Uniform<Vec2> start{"start", Vec2(1, 0.5)};
  const Uniform<Int> steps{"steps", 1000};
  const Numbers slopes = runner().evaluate([&] {
    const Vec2 slope = diff::gradient(pendulum()).call<Vec2>(start, steps);
    return std::vector<Float>{slope.x(), slope.y()};
  });
  const Program forward = diff::forward(pendulum());
  const Numbers expected{cpu::evaluate(forward, {1, 0.5, 1000, 1, 0})[1],
                         cpu::evaluate(forward, {1, 0.5, 1000, 0, 1})[1]};
  EXPECT_THAT(slopes, Pointwise(DoubleNear(5e-3), expected));
}

}  // namespace
}  // namespace shale::test
