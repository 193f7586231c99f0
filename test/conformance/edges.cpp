// Cases that the shading languages leave undefined, or that drivers get wrong, and Shale defines.
#include <climits>

#include "common.hpp"
#include "precision.hpp"

using namespace shale;
using namespace shale::test;

namespace {

SHALE_ON_EVERY_RUNNER(Edges);

/// Checks each level of optimizing, since the result must not depend on what a pass recognizes.
void expect_results(Runner& runner, const std::function<std::vector<Float>()>& body,
                    const std::vector<double>& expected, std::string_view function) {
  for (const int level : {0, 2}) {
    Options options = without_lifting();
    options.level = level;
    const std::vector<double> results = runner.evaluate(body, options);
    ASSERT_EQ(results.size(), expected.size());
    for (std::size_t i = 0; i < results.size(); ++i) {
      EXPECT_NEAR(results[i], expected[i], driver_tolerance(function, expected[i]))
          << function << ", result " << i << ", at level " << level;
    }
  }
}

TEST_P(Edges, APowerOfANegativeNumberHasItsSignForAConstantWholeExponent) {
  constexpr int exponents[] = {3, 2, 1, 0, -1, -2, -3, 4, 5, 8, 17, 33, -33, 100, 101};
  for (const float base : {-2.0F, -0.75F, 1.5F}) {
    SCOPED_TRACE(base);
    std::vector<double> expected;
    for (const int exponent : exponents) expected.push_back(std::pow(base, exponent));
    expected.insert(expected.end(), {std::pow(base, 3), std::pow(base, 2), -std::pow(base, 5)});
    const auto powers = [&] {
      const Float x = number(base);
      std::vector<Float> results;
      for (const int exponent : exponents) results.push_back(pow(x, exponent));
      const Vec3 lanes = pow(Vec3(x, x, -x), Vec3(3, 2, 5));
      results.insert(results.end(), {lanes.x(), lanes.y(), lanes.z()});
      return results;
    };
    expect_results(runner(), powers, expected, "pow");
  }
}

/// In each, the result is an ordinary float, but a step of the textbook formula overflows or
/// cancels.
TEST_P(Edges, FormulasDoNotOverflowBeforeTheirResultsDo) {
  struct Function {
    const char* name;
    Float (*in_shader)(const Float&);
    double (*exact)(double);
    std::vector<float> arguments;
  };
#define FORMULA(f) \
  #f, [](const Float& x) -> Float { return shale::f(x); }, [](double x) { return std::f(x); }
  const Function functions[] = {
      {FORMULA(tanh), {45, -45, 89, -89, 200, 1e10F, -3e38F}},
      {FORMULA(sinh), {88, 89, -89}},
      {FORMULA(cosh), {88, 89, -89}},
      {FORMULA(asinh), {-1e3F, -1e5F, 1e10F, 2e19F, -2e19F, 3e38F, -3e38F}},
      {FORMULA(acosh), {1, 1e10F, 2e19F, 3e38F}},
      {FORMULA(atan), {2e19F, -2e19F, 3e38F}}};
#undef FORMULA
  for (const Function& function : functions) {
    std::vector<double> expected;
    for (const float x : function.arguments) expected.push_back(function.exact(x));
    const auto values = [&] {
      std::vector<Float> results;
      for (const float x : function.arguments) results.push_back(function.in_shader(number(x)));
      return results;
    };
    expect_results(runner(), values, expected, function.name);
  }
}

TEST_P(Edges, IntegersDivideAsInCpp) {
  std::vector<std::pair<int, int>> pairs{{7, 2},  {-7, 2}, {7, -2}, {-7, -2}, {-7, 3},
                                         {-6, 3}, {0, -5}, {-1, 7}, {5, -1}};
  if (is_modern(target())) {
    pairs.insert(pairs.end(), {{INT_MIN, 1 << 20},
                               {INT_MIN, -1'000'003},
                               {INT_MIN, INT_MIN},
                               {INT_MIN, INT_MAX},
                               {-5, INT_MIN}});
  }
  std::vector<double> expected;
  for (const auto& [a, b] : pairs)
    expected.insert(expected.end(), {std::trunc(1.0 * a / b), std::fmod(a, b)});
  for (const bool is_constant : {false, true}) {
    const auto divide = [&] {
      std::vector<Float> results;
      for (const auto& [a, b] : pairs) {
        const Int divisor = is_constant ? Int(b) : whole(b);
        results.insert(results.end(), {Float(whole(a) / divisor), Float(whole(a) % divisor)});
      }
      return results;
    };
    EXPECT_EQ(runner().evaluate(divide), expected) << "constant divisors: " << is_constant;
  }
}

/// The quotient is unspecified, so this checks the lane beside it, and the side that is chosen.
TEST_P(Edges, DivisionByZeroSpoilsNothingElse) {
  const auto divide = [] {
    const Int zero = whole(0);
    const IVec2 divisors(zero, whole(2));
    const Int quotient = whole(7) / zero;
    const Int remainder = whole(-7) % zero;
    const UInt natural = UInt(whole(7)) / UInt(zero) + UInt(whole(7)) % UInt(zero);
    return std::vector{
        Float(select(zero == 0, 11, quotient)), Float(select(zero == 0, 12, remainder)),
        Float(select(zero == 0, 13U, natural)), Float((IVec2(whole(-9)) / divisors).y()),
        Float((IVec2(whole(-9)) % divisors).y())};
  };
  for (const Options& options : {Options{.level = 0}, without_lifting()})
    EXPECT_THAT(runner().evaluate(divide, options), testing::ElementsAre(11, 12, 13, -4, -1));
}

/// WebGL refuses to draw to a colour that the shader's text never assigns.
TEST_P(Edges, AShaderThatAlwaysDiscardsDraws) {
  const Program nothing = fragment_shader([] {
    discard();
    return Vec4(1);
  });
  EXPECT_THAT(runner().draw({nothing}).numbers(), testing::ElementsAre(0, 0, 0, 0));
  // The browser folds this branch itself, and drops the assignment after it.
  const Program in_a_branch = fragment_shader([] {
    SH_IF (Bool(true)) discard();
    return Vec4(1);
  });
  EXPECT_THAT(runner().draw({.fragment = in_a_branch, .options = {.level = 0}}).numbers(),
              testing::ElementsAre(0, 0, 0, 0));
}

/// GLSL refuses a constant index outside an array, even where it is never reached.
TEST_P(Edges, AnIndexOutsideItsArrayInADeadBranchCompiles) {
  const auto guarded = [] {
    Array<Float, 3> a{1, 2, 3};
    const Int i = 3;
    SH_IF (i >= -1 && i < 3) a[i] += frag_coord().x();
    return std::vector<Float>{a[i], a[Int(frag_coord().y())]};
  };
  const Options keeping_the_branch{
      .disabled = {"copy-propagation", "constant-propagation", "algebraic-simplification",
                   "array-copy-propagation", "store-forwarding", "forward-substitution",
                   "vectorization", "uniform-lifting"}};
  EXPECT_THAT(runner().evaluate(guarded, keeping_the_branch), testing::ElementsAre(0, 1));
}

SHALE_ON_RUNNERS_WHERE(ModernEdges, is_modern);

TEST_P(ModernEdges, TheSmallestIntOverMinusOneWraps) {
  const auto divide = [] {
    const Int smallest = whole(INT_MIN);
    const Int minus_one = whole(-1);
    return std::vector{Float(smallest / minus_one), Float(smallest % minus_one),
                       Float(smallest / -1), Float(smallest % -1)};
  };
  for (const Options& options : {Options{.level = 0}, without_lifting()})
    EXPECT_THAT(runner().evaluate(divide, options), testing::ElementsAre(INT_MIN, 0, INT_MIN, 0));
}

Draw one_point(int side, const Program& vertex, const Program& fragment) {
  return {.fragment = fragment,
          .width = side,
          .height = side,
          .vertex = vertex,
          .geometry = {gl::Primitive::points, 1, 1, {{{0, 0}}}}};
}

TEST_P(Edges, APointWithNoSizeCoversOnePixel) {
  const Uniform<Bool> is_large{"is large", false};
  const Program silent = vertex_shader([](Vec2 p) { return Vec4(p, 0, 1); });
  const Program sized_on_another_path = vertex_shader([&](Vec2 p) {
    SH_IF (is_large) set_point_size(3);
    return Vec4(p, 0, 1);
  });
  std::vector<double> only_the_middle(5 * 5 * 4);
  std::fill_n(only_the_middle.begin() + 12 * 4, 4, 1);
  for (const Program& vertex : {silent, sized_on_another_path}) {
    const Draw point = one_point(5, vertex, fragment_shader([] { return Vec4(1); }));
    if (!vertex.uniforms().empty() && refuses(runner(), point, {"point size", "size for points"}))
      continue;
    EXPECT_EQ(runner().draw(point).numbers(), only_the_middle);
  }
}

TEST_P(Edges, PointCoordinatesHaveAFloatsPrecision) {
  static constexpr int side = 7;
  const Program vertex = vertex_shader([](Vec2 p) {
    set_point_size(side);
    return Vec4(p, 0, 1);
  });
  // GLSL ES gives an expression its operands' precision, and at mediump this one would overflow.
  // Which way y runs is each API's own convention.
  const Program fragment = fragment_shader([] {
    const Vec2 at = point_coord();
    return Vec4(at.x() * 70000, abs(at.y() - 0.5) * 70000, 0, 1);
  });
  if (target() == Target::arb) return expect_refusal(fragment, target(), "point_coord");
  if (refuses(runner(), {fragment}, {"point_coord", "point_coord"})) return;
  const Image picture = runner().draw(one_point(side, vertex, fragment)).colours[0];
  for (int y = 0; y < side; ++y) {
    for (int x = 0; x < side; ++x) {
      EXPECT_NEAR(picture.at(x, y)[0], 10000 * x + 5000, 1) << x << ", " << y;
      EXPECT_NEAR(picture.at(x, y)[1], 10000 * std::abs(y - 3), 1) << x << ", " << y;
    }
  }
}

bool is_es(Target target) { return target == Target::glsl_es300; }
SHALE_ON_RUNNERS_WHERE(LimitsOfWebGl, is_es);

/// A DriverError is not caught: the refusal must be Shale's, and name the limit.
void expect_result_or_reason(Runner& runner, const std::function<Float()>& body, double expected,
                             const char* reason) {
  try {
    EXPECT_THAT(runner.evaluate([&] { return std::vector{body()}; }),
                testing::ElementsAre(expected));
  } catch (const Error& error) {
    EXPECT_THAT(error.what(), testing::ContainsRegex(reason));
  }
}

/// What `SH_IF (...) {...} else SH_IF (...) {...} else ...` records. The uniform read in each arm
/// and the store keep it a chain of branches.
void chain(const Int& choice, int arm, int arms, Array<Float, 2>& out) {
  if (arm == arms) return;
  SH_IF (choice == arm) {
    out[choice % 2] = number(static_cast<float>(1000 + arm));
  } else {
    chain(choice, arm + 1, arms, out);
  }
}

TEST_P(LimitsOfWebGl, ALongChainOfElseIfRunsOrIsExplained) {
  for (const int arms : {40, 127, 300}) {
    const auto last_arm = [&]() -> Float {
      Array<Float, 2> out;
      chain(whole(arms - 1), 0, arms, out);
      return out[0] + out[1];
    };
    expect_result_or_reason(runner(), last_arm, 999 + arms, arms == 40 ? "^$" : "nest");
  }
}

template <std::size_t Size>
Float store_and_load() {
  Array<Vec4, Size> many;
  many[whole(Size - 1)] = Vec4(1, 2, 3, number(4));
  return many[whole(Size - 1)].w() + many[whole(7)].x();
}

TEST_P(LimitsOfWebGl, ALargeArrayRunsOrIsExplained) {
  EXPECT_THAT(runner().evaluate([] { return std::vector{store_and_load<100>()}; }),
              testing::ElementsAre(4));
  expect_result_or_reason(runner(), store_and_load<5000>, 4, "array.*WebGL|WebGL.*array");
}

TEST_P(Edges, EachOfManyBreaksKeepsTheVariablesAsTheyWere) {
  // Below 10 it stops in the first turn, and at 20 it never does.
  for (const int stop : {0, 1, 4, 9, 10, 15, 19, 20}) {
    SCOPED_TRACE(stop);
    std::vector<double> expected(10);
    for (std::size_t step = 0; step < 20 && step <= static_cast<std::size_t>(stop); ++step)
      expected[step % 10] += static_cast<double>(step + 1);
    const auto sums = [&] {
      const Float last = number(static_cast<float>(stop));
      std::vector<Float> variables(10, Float(0));
      SH_FOR (Float first = 0, first < 20, first += 10) {
        int step = 0;
        for (Float& variable : variables) {
          variable += first + (step + 1);
          SH_IF (first + step++ >= last) SH_BREAK;
        }
      }
      return variables;
    };
    expect_results(runner(), sums, expected, "+");
  }
}

}  // namespace
