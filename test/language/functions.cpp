// Named programs, names and SH_SWITCH. In every body, u is 2 and k is 1.
#include "checks.hpp"

using namespace shale;
using namespace shale::test;
using testing::ElementsAre;
using testing::HasSubstr;

namespace {

struct Hit {
  Float distance;
  Vec3 normal;
  Array<Int, 2> path;
};

struct Twins {
  Float first = 5, second = first + 1;
};

}  // namespace

SH_STRUCT(Hit, distance, normal, path);
SH_STRUCT(Twins, first, second);

namespace {

using Unary = Callable<Float, Float>;

/// Each level calls the one below twice.
Unary doubled(int levels, const char* name) {
  Unary f = record(name, [](Float x) { return x * x + 1; });
  for (int level = 0; level < levels; ++level) f = record(name, [f](Float x) { return f(f(x)); });
  return f;
}

Program shader_of(const Unary& f) {
  return fragment_shader([&](Vec2 uv) { return Vec4(f(uv.x())); });
}

TEST(Functions, PassStructsArraysAndSeveralResults) {
  expect_result({6, 4, 8, 3}, [](Float u, Int k) {
    const auto trace = record("trace", [](Hit hit, Mat2 turn, Int side) {
      SH_IF (side > 0) SH_RETURN(hit, turn * 2);
      hit.path[side + 1] = 7;
      hit.distance *= 3;
      return std::tuple{hit, turn};
    });
    const Hit start{u, Vec3(1), {3, 0}};
    const auto [near, same] = trace(start, Mat2(u), k - 1);
    const auto [far, twice] = trace(start, Mat2(u), k);
    return Vec4(near.distance, twice[1].y(), near.path[1] + 1, far.path[0] + far.path[k]);
  });
}

TEST(Functions, StartEachCallWithFreshVariables) {
  expect_result({2, 2, 2, 2}, [](Float u, Int k) {
    const auto tally = record("tally", [](Float x, Int at) {
      Array<Float, 3> sums;
      sums[at] += x;
      return sums[0] + sums[1] + sums[2];
    });
    Vec4 r;
    SH_FOR (Int i = 0, i < 4 * k, ++i) r[i] = tally(u, i % 3);
    return r;
  });
}

TEST(Functions, MayReturnAStructWhoseInitialisersReadItsMembers) {
  expect_result({2, 3, 0, 0}, [](Float u, Int) {
    const Twins twins = record("twins", [](Float x) { return Twins{x, x + 1}; })(u);
    return Vec4(twins.first, twins.second, 0, 0);
  });
}

TEST(Functions, AreStoredOnceHoweverOftenTheyAreCalled) {
  const Program shader = shader_of(doubled(40, "twice"));
  EXPECT_EQ(count_of("= call ", to_text(shader)), 2 * 40 + 1);
  EXPECT_LT(compile(shader, Target::glsl330).text().size(), 4'000);
  EXPECT_LT(compile(shader, Target::spirv_vulkan).words().size(), 2'000);
  EXPECT_THAT(cpu::evaluate(doubled(2, "twice"), {0}), ElementsAre(26));
}

TEST(Functions, AreRefusedWhereInliningWouldPassTheLimit) {
  const Program shader = shader_of(doubled(40, "twice"));
  EXPECT_THAT(error_of([&] { compile(shader, Target::arb); }), HasSubstr("past the limit"));
  EXPECT_THAT(error_of([&] { optimize(shader, {.inline_functions = true}); }),
              HasSubstr("past the limit"));
}

TEST(Functions, WithNoNameAreNotCopiedBeforeTheyAreRefused) {
  EXPECT_THAT(error_of([] { doubled(30, ""); }), HasSubstr("past the limit"));
  // A million operations, which the text shows are not there yet.
  EXPECT_LT(to_text(doubled(19, "")).size(), 200'000);
  const std::string text = compile(shader_of(doubled(10, "")), Target::glsl330).text();
  EXPECT_EQ(count_of(") {", text), 1);
}

TEST(Functions, WithNoNameMayNestToAnyDepth) {
  Unary f = doubled(9, "");
  for (int level = 0; level < 1'100; ++level) f = record([f](Float x) { return -f(x); });
  const auto tame = record([&](Float x) { return min(f(x), 7); });
  EXPECT_THAT(cpu::evaluate(optimize(tame), {1}), ElementsAre(7));
}

TEST(Functions, NestAThousandDeepAndNoDeeper) {
  Unary f = record("step", [](Float x) { return x + 1; });
  const auto deeper = [&] { f = record("step", [f](Float x) { return f(x) + 1; }); };
  for (int level = 0; level < 1'000; ++level) deeper();
  EXPECT_THAT(cpu::evaluate(optimize(f), {0}), ElementsAre(1'001));
  EXPECT_THAT(cpu::evaluate(optimize(f, {.inline_functions = true}), {0}), ElementsAre(1'001));
  EXPECT_THAT(error_of(deeper), HasSubstr("nests functions past the limit"));
}

TEST(Functions, AreNotInlinedPastTheLimitOnNesting) {
  Unary f = record("step", [](Float x) { return x + 1; });
  for (int level = 0; level < 600; ++level) {
    f = record("step", [f](Float x) {
      SH_IF (x > 0) SH_RETURN(f(x));
      return x;
    });
  }
  EXPECT_THAT(cpu::evaluate(optimize(f), {1}), ElementsAre(2));
  EXPECT_THAT(error_of([&] { optimize(f, {.inline_functions = true}); }),
              HasSubstr("nests control flow past the limit"));
}

TEST(Functions, ListAndTradeTheUniformsOfTheirCallees) {
  const Uniform<Float> gain{"gain", 3};
  const Uniform<Array<Float, 2>> offsets{"offsets", Array<Float, 2>{10, 20}};
  const auto inner = record("inner", [&](Float x) { return x * gain + offsets[Int(x)]; });
  const auto middle = record("middle", [&](Float x) { return inner(x) + inner(x - 1); });
  const auto outer = record([&](Float x) { return middle(x); });
  EXPECT_EQ(outer.uniforms().size(), 2);
  const Program frozen = freeze(freeze(outer, gain), offsets);
  EXPECT_TRUE(frozen.uniforms().empty());
  EXPECT_THAT(to_text(frozen), HasSubstr("\"inner\""));
  EXPECT_THAT(cpu::evaluate(frozen, {1}), ElementsAre(33));
  EXPECT_THAT(cpu::evaluate(outer >> gain >> offsets, {1, 5, 100, 200}), ElementsAre(305));
  EXPECT_THAT(cpu::evaluate(outer, {1}), ElementsAre(33));
}

TEST(Functions, StayFunctionsInAComposition) {
  const auto wave = record("wave", [](Vec2 p) { return sin(p * 3); });
  const auto paint = record([](Vec2 p) { return Vec4(p, 0, 1); });
  const std::string text = compile(fragment_shader(paint << wave << wave), Target::glsl330).text();
  EXPECT_EQ(count_of("wave(", text), 3);
  EXPECT_EQ(count_of("sin(", text), 1);
}

TEST(Functions, GiveAConstantWhereOneIsNeeded) {
  const auto split = record("split", [](Float x) { return std::tuple{x / 2, x * 2}; });
  const auto add = record([](Float a, Float b) { return a + b; });
  const auto outer = record([&](Float x) {
    const auto [half, twice] = split(4);
    return (add << twice).call<Float>(x) + half;
  });
  EXPECT_THAT(cpu::evaluate(outer, {1}), ElementsAre(11));
}

TEST(Functions, MustSuitTheStageOfTheShaderThatCallsThem) {
  expect_error("needs a fragment shader", {}, [] {
    const auto slope = record("slope", [](Float x) {
      return dFdx(x);  // here
    });
    const auto outer = record("outer", [&](Float x) { return slope(x); });
    vertex_shader([&](Float x) { return Vec4(outer(x)); });
  });
}

TEST(Names, ChangeNoInstruction) {
  const auto words_of = [](bool has_names) {
    const Program shader = fragment_shader([&](Vec2 uv) {
      Hit hit{uv.x(), normalize(Vec3(uv, 1)), {}};
      Mat2 turn(uv, uv.yx());
      if (has_names) SH_NAME(hit), SH_NAME(turn), SH_NAME(uv);
      SH_WHILE (hit.distance < 9) hit.distance += uv.y();
      const Float shade = name_value((turn * hit.normal.xy()).y(), has_names ? "shade" : "");
      return Vec4(hit.normal * shade, hit.distance);
    });
    // Without OpName, whose number is 5.
    const std::vector<std::uint32_t> all = compile(shader, Target::spirv_vulkan).words();
    std::vector<std::uint32_t> words;
    for (auto at = all.begin() + 5; at != all.end(); at += *at >> 16) {
      if ((*at & 0xFFFFU) != 5) words.insert(words.end(), at, at + (*at >> 16));
    }
    return std::pair{words, all.size()};
  };
  EXPECT_EQ(words_of(true).first, words_of(false).first);
  EXPECT_GT(words_of(true).second, words_of(false).second);
}

TEST(Names, DoNotStayWithAValueThatAPassHasNegated) {
  const Program program = record([](Float x) { return exp(-name_value(sin(x) - 2, "gap")); });
  EXPECT_THAT(to_text(program), HasSubstr("\"gap\""));
  EXPECT_THAT(to_text(optimize(program)), testing::Not(HasSubstr("\"gap\"")));
}

TEST(Names, DoNothingOnTheHost) {
  Float x = name_value(Vec2(1, 2).y(), "x") + name_value(3.0, "three");
  SH_NAME(x);
  EXPECT_EQ(x.value(), 5);
}

TEST(Switch, RunsOneCaseOrTheDefault) {
  expect_result({10, 20, 20, 30}, [](Float, Int k) {
    Vec4 r;
    SH_FOR (Int i = 0, i < 4, ++i) {
      Int mode = i * k;
      SH_SWITCH (mode) {
        SH_CASE (0) {
          r[i] = 10;
          mode = 1;
        }
        SH_DEFAULT { r[i] = 30; }
        SH_CASE (1, 2, -7) {
          r[i] = 20;
        }
      }
    }
    return r;
  });
}

TEST(Switch, LeavesBreakAndContinueToTheLoop) {
  expect_result({1, 0, 11, 0}, [](Float, Int k) {
    Vec4 r;
    SH_FOR (Int i = 0, i < 9, ++i) {
      SH_SWITCH (UInt(i * k)) {
        SH_CASE (1) {
          SH_CONTINUE;
        }
        SH_CASE (3) {
          SH_BREAK;
        }
        SH_CASE (2) {
          SH_SWITCH (k) {
            SH_CASE (1) {
              r.z() += 10;
            }
            SH_CASE (2) {
              r.z() += 100;
            }
          }
        }
      }
      r[i] += 1;
    }
    return r;
  });
}

TEST(Switch, TakesEnumsAndLabelsFromALoop) {
  expect_result({1, 4, 0, 0}, [](Float, Int k) {
    enum class Mode : std::uint8_t { flat, lit };
    Vec4 r;
    SH_SWITCH (k) {
      SH_CASE (Mode::flat) r.x() = 2;
      SH_CASE (Mode::lit) r.x() = 1;
    }
    SH_SWITCH (k + 1) {
      for (int i = 0; i < 5; ++i) {
        SH_CASE (i) r.y() = i * i;
      }
    }
    SH_SWITCH (k) {
    }
    return r;
  });
}

TEST(Switch, RefusesMisuse) {
  const CallSite above{};
  const auto repeats = [](Int k) {
    SH_SWITCH (k) {
      SH_CASE (1) {
      }
      SH_CASE (2, 1) k = 0;  // here
    }
  };
  expect_error("already has a case for 1", above, [&] { record(repeats); });
  expect_error("already has a case for 1", above, [&] { repeats(1); });
  expect_error("does not fit the UInt", {}, [] {
    SH_SWITCH (UInt(1)) {
      SH_CASE (-1) Float();  // here
    }
  });
  expect_error("already has an SH_DEFAULT", {}, [] {
    SH_SWITCH (Int(1)) {
      SH_DEFAULT {}
      SH_DEFAULT {}  // here
    }
  });
  expect_error("directly in an SH_SWITCH", {}, [] {
    record([](Int k) {
      SH_SWITCH (k) {
        SH_CASE (1) {
          SH_CASE (2) k = 0;  // here
        }
      }
    });
  });
  expect_error("shader code outside them", {}, [] {
    record([](Int k) {
      SH_SWITCH (k) {
        SH_CASE (1) {
        }
        k += 1;  // here
      }
    });
  });
  expect_error("half-built", {}, [] {
    record([](Int k) {
      SH_SWITCH (k) {
        SH_CASE (1) {  // here
          break;
        }
      }
    });
  });
}

}  // namespace
