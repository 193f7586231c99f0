// What a function may do besides arithmetic, on each driver and against the interpreter.
#include "common.hpp"
#include "support/executors.hpp"

using namespace shale;
using namespace shale::test;
using testing::DoubleNear;
using testing::ElementsAre;
using testing::Pointwise;

namespace {

SHALE_ON_EVERY_RUNNER(Calls);

void expect_picture_of_interpreter(Runner& runner, const Program& shader) {
  const std::vector<double> expected = Frame{{render_both_ways(shader, 4, 4)}}.numbers();
  for (const Options& options :
       {Options{.level = 0}, Options{}, Options{.inline_functions = true}}) {
    EXPECT_THAT(
        runner.draw({.fragment = shader, .width = 4, .height = 4, .options = options}).numbers(),
        Pointwise(DoubleNear(1e-2), expected));
  }
}

TEST_P(Calls, ReadUniformsTexturesAndBuiltIns) {
  const Texture2D map{"map", noise(4, 4, 1)[0]};
  const Float gain = number(3);
  const Uniform<Array<Vec2, 2>> shifts{"shifts", Array<Vec2, 2>{Vec2(0.25), Vec2(0.5, 0)}};
  const Uniform<Float> bias{"bias", 0.5};
  const auto look = record("look", [&](Vec2 uv) { return texture(map, uv + shifts[0]) + bias; });
  const auto both =
      record("both", [&](Vec2 uv) { return look(uv) - look(uv + shifts[1]) * frag_coord().x(); });
  expect_picture_of_interpreter(runner(),
                                fragment_shader([&](Vec2 uv) { return both(uv) * gain + bias; }));
}

TEST_P(Calls, DiscardFromInsideALoopOfACallee) {
  const auto clip = record("clip", [](Float x) {
    SH_FOR (Int i = 0, i < 3, ++i) {
      SH_IF (abs(x - Float(i)) < 0.25) discard();
    }
  });
  const auto never = record("never", [](Float x) {
    discard();
    return x;
  });
  expect_picture_of_interpreter(runner(), fragment_shader([&](Vec2 uv) {
                                  clip(floor(uv.x() * 4) * 2);
                                  Float blue = 1;
                                  SH_IF (uv.y() > 0.75) blue = never(uv.y());
                                  return Vec4(uv, blue, 1);
                                }));
}

TEST_P(Calls, LiftWorkOnUniformsOutOfCalleesAndOutOfCalls) {
  Uniform<Vec3> light{"light", Vec3(1, 2, 2)};
  const auto bend = record("bend", [](Vec3 v) { return normalize(v) * exp(v.x()); });
  const auto shade =
      record("shade", [&](Vec3 n) { return dot(n, normalize(light)) + bend(light).y(); });
  const Program shader =
      fragment_shader([&](Vec2 uv) { return Vec4(bend(light), shade(Vec3(uv, 1))); });
  const Runner::Redraw redraw = runner().prepare({.fragment = shader});
  for (const float x : {1.0F, -0.5F}) {
    light = Vec3(x, 2, 2);
    EXPECT_THAT(redraw().numbers(),
                Pointwise(DoubleNear(1e-2), Frame{{render_both_ways(shader, 1, 1)}}.numbers()));
  }
}

TEST_P(Calls, SetTheDepthOnSomePaths) {
  const auto sink = record("sink", [](Float x) {
    SH_IF (x > 0.5) set_frag_depth(0.25);
  });
  const Program shader = fragment_shader([&](Vec2 uv) {
    sink(uv.x());
    return Vec4(1);
  });
  EXPECT_THAT(runner().draw({.fragment = shader, .width = 2, .depth = 1.0F}).depths,
              Pointwise(testing::FloatNear(1e-3F), std::vector{0.5F, 0.25F}));
}

SHALE_ON_RUNNERS_WHERE(ModernCalls, is_modern);

/// Mesa would take the 1 for the bound, and stop early.
TEST_P(ModernCalls, BoundALoopByAMinimumFromAnotherFunction) {
  const auto lowest = record("lowest", [](Int n) { return min(n, 1); });
  const auto is_below = record("is_below", [](Int i, Int n) { return i < min(n, 1); });
  const auto turns_until = [](const auto& ends) {
    Float turns = 0;
    SH_FOR (Int i = 5, !ends(i), --i) turns += 1;
    return turns;
  };
  const auto count = record(
      "count", [&](Int last) { return turns_until([&](const Int& i) { return i < last; }); });
  const auto all = [&] {
    const Int n = whole(-3);
    return std::vector{count(min(n, 1)), turns_until([&](const Int& i) { return i < lowest(n); }),
                       turns_until([&](const Int& i) { return is_below(i, n); })};
  };
  EXPECT_THAT(runner().evaluate(all), ElementsAre(9, 9, 9));
}

TEST_P(ModernCalls, SwitchAmongManyCasesOrAreRefused) {
  const auto squares = [](int cases) {
    const auto square = record("square", [&](Int n) {
      Float result = -1;
      SH_SWITCH (n) {
        for (int i = 0; i < cases; ++i) {
          SH_CASE (i) result = i * i;
        }
        SH_CASE (-3) SH_RETURN(Float(7));
      }
      return result;
    });
    return runner().evaluate([&] {
      return std::vector{square(whole(cases - 1)), square(whole(cases)), square(whole(-3))};
    });
  };
  EXPECT_THAT(squares(70), ElementsAre(69 * 69, -1, 7));
  if (runner().name().starts_with("glsl")) {
    EXPECT_THAT(error_of([&] { squares(100); }),
                testing::HasSubstr("levels of nested control flow"));
  } else {
    EXPECT_THAT(squares(100), ElementsAre(99 * 99, -1, 7));
  }
}

TEST_P(ModernCalls, SwitchOnAConstantInALoop) {
  const auto sum = [] {
    Float total = number(1);
    Int turn = 0;
    SH_WHILE (true) {
      SH_IF (++turn <= 2) {
        SH_SWITCH (abs(Int(-1))) {
          SH_CASE (1) {
          }
          SH_CASE (0, 3) total += 100;
          SH_DEFAULT total += 1000;
        }
        total *= 2;
        SH_CONTINUE;
      }
      SH_BREAK;
    }
    return std::vector{total};
  };
  EXPECT_THAT(runner().evaluate(sum, {.level = 1}), ElementsAre(4));
}

TEST_P(ModernCalls, TakeDerivatives) {
  const auto slope = record("slope", [](Float x) { return Vec2(dFdx(x), dFdy(x)); });
  const auto clip = record("clip", [](Float x) {
    SH_IF (x < 0.25) discard();
  });
  expect_picture_of_interpreter(runner(), fragment_shader([&](Vec2 uv) {
                                  const Vec2 before = slope(uv.x() * 8 + uv.y() * 4);
                                  const Float own = dFdx(uv.x() * 12);
                                  clip(uv.x());
                                  return Vec4(before, own, 1);
                                }));
}

TEST(Llvmpipe, WarnsOfMoreEarlyReturnsThanItCanNest) {
  use_gl();
  const auto warnings_for = [](int returns) {
    std::string text;
    const MessageHandler previous =
        set_warning_handler([&](const std::string& line) { text += line; });
    gl::render(fragment_shader([&] {
                 const Int n = whole(1);
                 for (int i = 0; i < returns; ++i) {
                   SH_IF (n == i) SH_RETURN(Vec4(Float(i)));
                 }
                 return Vec4(0);
               }),
               1, 1, Target::glsl330, without_lifting());
    set_warning_handler(previous);
    return text;
  };
  EXPECT_EQ(warnings_for(70), "");
  if (use_gl().renderer().starts_with("llvmpipe")) {
    EXPECT_THAT(warnings_for(100), testing::HasSubstr("each early return"));
  }
}

SHALE_ON_RUNNERS_WHERE(KernelCalls, has_kernels);

TEST_P(KernelCalls, PassAndReturnPointersToDifferentBuffers) {
  const auto bump = record("bump", [](Ptr<Float> p, Int i) {
    p[i] += 1;
    return p + 1;
  });
  const auto read = record("read", [](Ptr<Float> p) { return Float(*p); });
  const Program kernel = compute_shader({1, 1, 1}, [&](Ptr<Float> a, Ptr<Float> b, Ptr<Float> out) {
    out[0] = read(a);
    const Ptr<Float> second = bump(a, 0);
    out[1] = read(a);
    out[2] = read(bump(bump(b, 1), 0)) + read(second);
  });
  std::vector<float> a{1, 2};
  std::vector<float> b{10, 20, 30};
  std::vector<float> out(3);
  runner().run({kernel}, a, b, out);
  EXPECT_THAT(out, ElementsAre(1, 2, 32));
  EXPECT_THAT(b, ElementsAre(10, 22, 30));
}

TEST_P(KernelCalls, WaitAtBarriersAndKeepSharedArraysApart) {
  const auto wait = record("wait", [] { barrier(); });
  const auto from_neighbour = record("from_neighbour", [&](Float mine) {
    SharedArray<Float, 4> slots;
    slots[local_index()] += mine;
    wait();
    return Float(slots[(local_index() + 1) % 4]);
  });
  const Program kernel = compute_shader({4, 1, 1}, [&](Ptr<Float> numbers) {
    numbers[local_index()] = from_neighbour(from_neighbour(numbers[local_index()]));
  });
  std::vector<float> device{1, 2, 3, 4};
  std::vector<float> host = device;
  runner().run({kernel, 4}, device);
  run_both_ways(kernel, 4, host);
  EXPECT_THAT(device, ElementsAre(3, 4, 1, 2));
  EXPECT_EQ(host, device);
}

}  // namespace
