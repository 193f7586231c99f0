// GLSL reads as a person's would, and computes what the host does.
#include <sstream>

#include "glsl/samples.hpp"
#include "runners/on_runners.hpp"
#include "support/validate.hpp"

namespace shale::test {
namespace {

using testing::HasSubstr;
using testing::Not;

constexpr Target glsl_targets[] = {Target::glsl120, Target::glsl330, Target::glsl430,
                                   Target::glsl_es300};

Program shader_of(const Sample& sample) {
  return fragment_shader([&](const Vec2& p) { return Vec4(sample.body(p.x(), p.y())); });
}

std::size_t longest_line(const std::string& text) {
  std::istringstream lines(text);
  std::size_t longest = 0;
  for (std::string line; std::getline(lines, line);) longest = std::max(longest, line.size());
  return longest;
}

TEST(Glsl, HasTheFormsThatAPersonWouldWrite) {
  for (const Sample& sample : samples()) {
    const std::string text = compile(shader_of(sample), Target::glsl330).text();
    for (const std::string& piece : sample.present)
      EXPECT_THAT(text, HasSubstr(piece)) << sample.name;
    for (const std::string& piece : sample.absent)
      EXPECT_THAT(text, Not(HasSubstr(piece))) << sample.name;
  }
}

TEST(Glsl, IsValidAndNarrowInEveryVersionAndAtEveryLevel) {
  for (const Sample& sample : samples()) {
    for (const Target target : glsl_targets) {
      for (const int level : {0, 2}) {
        const Shader shader = compile(shader_of(sample), target, {.level = level});
        EXPECT_EQ(validate(shader), "") << sample.name;
        EXPECT_LE(longest_line(shader.text()), 120) << sample.name;
      }
    }
  }
}

TEST(Glsl, DeclaresATableOnceForAllFunctions) {
  const Uniform<Float> gain{"gain"};
  const auto pick = record([&](const Int& i) { return Array<Float, 4>{2, 3, 5, 7}[i] * gain; });
  const auto first = record("first", [&](const Int& i) { return pick(i); });
  const auto second = record("second", [&](const Int& i) { return pick(i + 1); });
  const Shader shader = compile(
      fragment_shader([&](const Float& x) { return Vec4(first(Int(x)), second(Int(x)), 0, 1); }),
      Target::glsl330);
  EXPECT_EQ(count_of("uniform float gain;", shader.text()), 1);
  EXPECT_EQ(count_of("5.0, 7.0", shader.text()), 1) << shader.text();
  EXPECT_EQ(validate(shader), "");
}

bool is_glsl(Target target) { return std::ranges::count(glsl_targets, target) > 0; }
SHALE_ON_RUNNERS_WHERE(GlslForms, is_glsl);

TEST_P(GlslForms, AgreeWithTheHost) {
  const std::pair<float, float> points[] = {{-2, 4}, {2, 5}, {7.5, 12}, {10, 3}};
  for (const Sample& sample : samples()) {
    Uniform<Vec2> point{"point"};
    const Runner::Redraw redraw = runner().prepare(
        {.fragment = fragment_shader([&] { return Vec4(sample.body(point.x(), point.y())); }),
         .options = without_lifting()});
    for (const auto& [x, y] : points) {
      point = Vec2(x, y);
      const float expected = sample.body(x, y).value();
      EXPECT_NEAR(redraw().numbers()[0], expected, 1e-4 * (1 + std::abs(expected)))
          << sample.name << " at " << x << ", " << y;
    }
  }
}

TEST_P(GlslForms, AFunctionThatAlwaysDiscardsStillDraws) {
  const auto vanish = record("vanish", [](const Float& x) {
    SH_IF (Bool(true)) discard();
    return x;
  });
  for (const int level : {0, 2}) {
    const Program shader =
        fragment_shader([&](const Vec2& uv) { return Vec4(vanish(uv.x()) + 1); });
    EXPECT_THAT(runner().draw({.fragment = shader, .options = {.level = level}}).numbers(),
                testing::Each(0));
  }
}

TEST_P(GlslForms, ALoopThatOnlyADiscardKeepsFiniteEnds) {
  const auto stop_at_zero = [](const Float& stride) {
    SH_IF (stride == 0) discard();
  };
  const auto named_stop = record("stop", stop_at_zero);
  const auto walk = [](const Float& stride, const std::function<void()>& on_each_turn) {
    Float x = 0;
    SH_WHILE (x < 1) {
      on_each_turn();
      x += stride;
    }
    return x;
  };
  const auto named_walk = record("walk", [&](const Float& stride) { return walk(stride, [] {}); });
  const std::function<Float(const Float&)> shapes[] = {
      [&](const Float& stride) { return walk(stride, [&] { stop_at_zero(stride); }); },
      [&](const Float& stride) { return walk(stride, [&] { named_stop(stride); }); },
      [&](const Float& stride) {
        stop_at_zero(stride);
        return walk(stride, [] {});
      },
      [&](const Float& stride) {
        named_stop(stride);
        return named_walk(stride);
      }};
  for (const auto& shape : shapes) {
    // The left pixel discards, and its neighbour in the quad does not.
    const Program shader =
        fragment_shader([&] { return Vec4(shape(0.75 * floor(frag_coord().x()))); });
    EXPECT_THAT(runner().draw({.fragment = shader, .width = 2}).numbers(),
                testing::ElementsAre(0, 0, 0, 0, 1.5, 1.5, 1.5, 1.5));
  }
}

TEST(Glsl, OnlyALoopWithNoConstantCountInABrowserTestsForADiscard) {
  const auto text = [](Target target, bool is_counted) {
    const auto body = [&](Float x) {
      SH_IF (x < 0) discard();
      const Int count = is_counted ? Int(500) : Int(x);
      SH_FOR (Int i = 0, i < count, ++i) x = sin(x);
      return Vec4(x);
    };
    return compile(fragment_shader(body), target).text();
  };
  EXPECT_THAT(text(Target::glsl_es300, false), HasSubstr(") {\n    if (hasDiscarded) break;\n"));
  EXPECT_THAT(text(Target::glsl_es300, true), Not(HasSubstr("hasDiscarded")));
  EXPECT_THAT(text(Target::glsl330, false), Not(HasSubstr("hasDiscarded")));
}

}  // namespace
}  // namespace shale::test
