// Control flow, calls and the algebra. In every body, u is 2 and k is 1.
#include "checks.hpp"

using namespace shale;
using namespace shale::test;

namespace {

struct Span {
  Float low, high;
};

}  // namespace

SH_STRUCT(Span, low, high);

namespace {

TEST(Control, IfTakesOneSide) {
  expect_result({1, 2, 3, 0}, [](Float u, Int) {
    Vec4 r;
    for (int i = 0; i < 3; ++i) {
      SH_IF (u - i > 1) {
        r[i] += 1;
      } else SH_IF (u - i > 0) {
        r[i] += 2;
      } else {
        r[i] += 3;
      }
    }
    SH_IF (false) r.w() = 9;
    return r;
  });
}

TEST(Control, LoopsTestOnEveryTurn) {
  expect_result({128, 3, 2, 4}, [](Float u, Int k) {
    Vec4 r(u, u, u, 0);
    SH_WHILE (r.x() < 100) {
      r.x() *= 2;
    }
    SH_DO_WHILE (r.y() < 0) {
      r.y() += 1;
    }
    SH_WHILE (r.z() < 0) {
      r.z() += 1;
    }
    SH_WHILE (k++ < 5) {
      r.w() += 1;
    }
    return r;
  });
  expect_result({9, 3, 0, 0}, [](Float, Int k) {
    Vec4 r;
    Int j = 0;
    SH_FOR (Int i = 0, i < 3 * k, ++i, j += 3) {
      Float fresh;
      Array<Float, 2> fresh_array;
      fresh += 1;
      fresh_array[k] += fresh;
      r.y() += fresh_array[1];
    }
    r.x() = Float(j);
    return r;
  });
}

TEST(Control, JumpsReachTheInnermostLoop) {
  expect_result({8, 5, 0, 0}, [](Float, Int k) {
    Int sum = 0;
    Int i;
    SH_FOR (i = 0, i < 10, ++i) {
      SH_IF (i == 2 * k) {
        SH_CONTINUE;
      }
      SH_IF (i == 5) {
        SH_BREAK;
      }
      sum += i;
    }
    return Vec4(sum, i, 0, 0);
  });
  expect_result({3, 2, 6, 0}, [](Float, Int k) {
    Vec4 r;
    SH_FOR (Int i = 0, i < 3, ++i) {
      SH_FOR (Int j = 0, true, ++j) {
        SH_IF (j == i) {
          SH_BREAK;
        }
        r.x() += 1;
      }
      SH_IF (i == k) {
        SH_CONTINUE;
      }
      r.y() += 1;
      SH_FOR (Int j = 0, j < 3, ++j) {
        r.z() += 1;
      }
    }
    return r;
  });
  expect_result({4, 2, 0, 0}, [](Float u, Int) {
    Vec4 r;
    SH_DO_WHILE (r.x() < 2 * u) {
      r.x() += 1;
      SH_IF (r.x() > u) {
        SH_CONTINUE;
      }
      r.y() += 1;
    }
    return r;
  });
}

TEST(Control, PlainStatementsAfterAJumpStillRun) {
  expect_result({2, 1, 0, 0}, [](Float u, Int) {
    int plain = 0;
    SH_WHILE (true) {
      SH_BREAK;
      ++plain;
      u = 9;
    }
    return Vec4(u, plain, 0, 0);
  });
}

TEST(Control, LogicalOperatorsEvaluateBothSides) {
  expect_result({3, 0, 1, 0}, [](Float u, Int k) {
    const Bool both = u < 0 && ++k > 0;
    const Bool either = u > 0 || ++k < 0;
    return Vec4(k, both, either, 0);
  });
}

TEST(Control, ReturnLeavesTheInnermostProgram) {
  expect_result({2, -1, 3, 0}, [](Float u, Int) {
    const auto root = record([](Float square) {
      SH_FOR (Float x = 0, x < 5, ++x) {
        SH_IF (x * x == square) {
          SH_RETURN(x);
        }
      }
      SH_IF (square < 0) {
        SH_RETURN(0);
      }
      return Float(-1);
    });
    Float last;
    SH_FOR (Int i = 0, i < 3, ++i) {
      last += root(1);
    }
    return Vec4(root(2 * u), root(u), last, root(-u));
  });
  const Program pair = record([](Float x) {
    SH_IF (x > 0) {
      SH_RETURN(x, 1);
    }
    output("late", x);
    return std::tuple{-x, Int(2)};
  });
  EXPECT_EQ(cpu::evaluate(pair, {3}), (Numbers{3, 1, 0}));
  EXPECT_EQ(cpu::evaluate(pair, {-3}), (Numbers{3, 2, -3}));
}

TEST(Control, ALoopWithNoWayOutWarns) {
  std::vector<std::string> warnings;
  const MessageHandler before =
      set_warning_handler([&](const std::string& text) { warnings.push_back(text); });
  record([](Float x) {
    SH_WHILE (true)
      SH_IF (x > 0) SH_RETURN();
    SH_DO_WHILE (x > 0) x -= 1;
    const int never_changes = 0;
    SH_WHILE (never_changes < 3)
      SH_WHILE (x > 0) SH_BREAK;
  });
  set_warning_handler(before);
  EXPECT_THAT(warnings, testing::ElementsAre(testing::HasSubstr("no way out")));
}

TEST(Control, AnIfThatRecordsNothingWarns) {
  std::string warnings;
  const MessageHandler before =
      set_warning_handler([&](const std::string& text) { warnings += text; });
  int line = 0;
  record([&](Float x) {
    SH_IF (x > 0) {
      x = 1;
    }
    line = __LINE__ + 1;
    SH_IF (x > 1) {
      continue;
    }
  });
  set_warning_handler(before);
  EXPECT_THAT(warnings, testing::StartsWith(__FILE__ ":" + std::to_string(line) + ": "));
  EXPECT_EQ(count_of("SH_CONTINUE", warnings), 1U);
}

TEST(Programs, AParameterThatLooksLikeInoutWarns) {
  std::string warnings;
  const MessageHandler before =
      set_warning_handler([&](const std::string& text) { warnings += text; });
  record([](const Float& x, Float y, Float&& z) { return x + y + z; });
  const std::string of_values = std::exchange(warnings, "");
  const int line = __LINE__ + 1;
  record("bump", [](const Float& by, Float& x) { x += by; });
  set_warning_handler(before);
  EXPECT_EQ(of_values, "");
  EXPECT_THAT(warnings, testing::StartsWith(__FILE__ ":" + std::to_string(line) +
                                            ": this program takes a parameter by reference"));
}

TEST(Programs, ADefaultOneIsEmpty) {
  const Program empty;
  EXPECT_EQ(empty.stage(), Stage::none);
  EXPECT_EQ(cpu::evaluate(empty, {}), Numbers{});
  EXPECT_EQ(cpu::evaluate(empty << (keep<Float>() & empty), {3}), Numbers{3});
}

TEST(Programs, ACallDoesNotRecordAgain) {
  int runs = 0;
  const auto f = record([&](Float x, Vec2 p) {
    ++runs;
    x += 1;
    return p * x;
  });
  const Program twice = record([&](Float x) { return Vec4(f(x, f(x, Vec2(1, 2))), x, 0); });
  EXPECT_EQ(cpu::evaluate(twice, {2}), (Numbers{9, 18, 2, 0}));
  EXPECT_EQ(f(2, Vec2(1, 2)).value(), (std::array<float, 2>{3, 6}));
  EXPECT_EQ(runs, 1);
}

TEST(Programs, AreCalledWithNoSignature) {
  expect_result({6, 1, 4, 7}, [](Float u, Int k) {
    const Program f = record([](Float x, Int n) { return std::tuple{x * 3, n}; });
    const auto [a, b] = f.call<std::tuple<Float, Int>>(u, k);
    const auto [c, d] = f.call<std::tuple<Float, Int>>(1, 4);
    const Program four = record([] { return 4.0; });
    return Vec4(a, b, d, c + four.call<Float>());
  });
}

TEST(Programs, InputsAndOutputsAreAddedFromInside) {
  const Program program = record([](Float x) {
    const Span span = input<Span>("span");
    SH_IF (x > span.low) {
      output("above", true);
    }
    output("width", span.high);
    output("width", span.high - span.low);
    return x;
  });
  EXPECT_EQ(program.inputs().at(2).name, "span.high");
  EXPECT_EQ(program.outputs().at(2).name, "width");
  EXPECT_EQ(cpu::evaluate(program, {1, 2, 7}), (Numbers{1, 0, 5}));
  EXPECT_EQ(cpu::evaluate(program, {3, 2, 7}), (Numbers{3, 1, 5}));
}

TEST(Programs, TakeAStage) {
  const auto part = record([](Vec2 uv) { return Vec4(uv, 0, 1); });
  EXPECT_EQ(vertex_shader(part).stage(), Stage::vertex);
  EXPECT_EQ(cpu::render(fragment_shader(part), 1, 1).at(0, 0), (Image::Pixel{0.5, 0.5, 0, 1}));
  EXPECT_EQ(part.stage(), Stage::none);
  EXPECT_EQ((fragment_shader(part) << keep<Vec2>()).stage(), Stage::fragment);
}

/// The digits of its inputs, so that their order shows.
Program digits(int count) {
  return record([&] {
    Float number;
    for (int i = 0; i < count; ++i) number = number * 10 + input<Float>(std::string(1, "abcd"[i]));
    output("number", number);
  });
}

Program spread() {
  return name_outputs(record([](Float x) { return std::tuple{x, x + 1, x + 2}; }), {"c", "b", "z"});
}

std::string names_of(const std::vector<Port>& ports) {
  std::string names;
  for (const Port& port : ports) names += port.name + ' ';
  return names;
}

TEST(Algebra, ConnectsInOrderAndKeepsWhatIsLeft) {
  EXPECT_EQ(cpu::evaluate(digits(3) << spread(), {1}), Numbers{123});
  EXPECT_EQ(cpu::evaluate(connect(spread(), digits(4)), {1, 9}), Numbers{1239});
  EXPECT_EQ(cpu::evaluate(digits(2) << spread(), {1}), (Numbers{12, 3}));
  EXPECT_EQ(names_of((digits(2) << spread()).outputs()), "number z ");
  EXPECT_EQ(cpu::evaluate(digits(2) & spread(), {4, 5, 6}), (Numbers{45, 6, 7, 8}));
  EXPECT_EQ(cpu::evaluate(combine(spread(), digits(1)), {4, 9}), (Numbers{4, 5, 6, 9}));
  const Program plumbing = dup<Float>() & lose<Vec2>() & keep<Float>();
  EXPECT_EQ(cpu::evaluate(digits(3) << plumbing, {1, 2, 3, 4}), Numbers{114});
}

TEST(Algebra, AReturnOrADiscardStaysInItsPart) {
  const auto early = record([](Float x) {
    SH_IF (x > 0) {
      SH_RETURN(7);
    }
    SH_IF (x < -5) {
      discard();
    }
    return x;
  });
  EXPECT_EQ(cpu::evaluate(digits(2) << (early & early), {1, -1}), Numbers{69});
  EXPECT_EQ(cpu::evaluate(digits(2) << (early & early), {1, -9}), Numbers{0});
}

TEST(Algebra, TradesInputsUniformsAndConstants) {
  Uniform<Float> u{"u", 1};
  const Program bound = digits(3) << u << Float(2);
  const Program frozen = freeze(bound, u);
  u = 5;
  EXPECT_EQ(cpu::evaluate(bound, {3}), Numbers{523});
  EXPECT_EQ(cpu::evaluate(frozen, {3}), Numbers{123});
  EXPECT_TRUE(frozen.uniforms().empty());
  EXPECT_EQ(cpu::evaluate(bound >> u, {3, 7}), Numbers{723});
  EXPECT_EQ(names_of((bound >> u).inputs()), "c u ");
  EXPECT_EQ(cpu::evaluate(digits(3) << 4 << Span{5, 6}, {}), Numbers{456});
}

TEST(Algebra, TradesUniformArraysAndStructs) {
  Uniform<Array<Span, 2>> spans{"spans", {Span{1, 2}, Span{3, 4}}};
  const Program width = record([&](Int k) { return spans[k].high * 10 + spans[0].low; });
  const Program frozen = freeze(width, spans);
  spans[1].high = 8;
  EXPECT_EQ(cpu::evaluate(frozen, {1}), Numbers{41});
  EXPECT_EQ(cpu::evaluate(width >> spans, {1, 5, 6, 7, 9}), Numbers{95});
  EXPECT_EQ(cpu::evaluate((width >> spans) << 1 << spans, {}), Numbers{81});
}

TEST(Algebra, WorksByName) {
  const Program joined = connect_by_name(spread(), digits(3));
  EXPECT_EQ(cpu::evaluate(joined, {1, 9}), (Numbers{921, 3}));
  EXPECT_EQ(cpu::evaluate(combine_by_name(digits(2), digits(3)), {1, 2, 3}), (Numbers{12, 123}));
  EXPECT_EQ(names_of(rename_input(digits(2), "b", "y").inputs()), "a y ");
  EXPECT_EQ(names_of(rename_output(spread(), 0, "y").outputs()), "y b z ");
  EXPECT_EQ(names_of(name_inputs(digits(2), {"x"}).inputs()), "x b ");
  EXPECT_EQ(cpu::evaluate(reorder_inputs(digits(3), {"c", 0}), {1, 2, 3}), Numbers{231});
  EXPECT_EQ(cpu::evaluate(reorder_outputs(spread(), {"z"}), {1}), (Numbers{3, 1, 2}));
  EXPECT_EQ(cpu::evaluate(drop_inputs(digits(3), {"b"}), {1, 2}), Numbers{102});
  EXPECT_EQ(cpu::evaluate(drop_outputs(spread(), {0, "z"}), {1}), Numbers{2});
}

TEST(Algebra, ComposesVeryLongChains) {
  const Program step = record([](Float x) { return x + 1; });
  Program left = step;
  Program right = step;
  Program wide = step;
  for (int i = 1; i < 20'000; ++i) left = left << step, right = step << right;
  for (int i = 1; i < 1'000; ++i) wide = wide & step;
  EXPECT_EQ(cpu::evaluate(left << right, {0}), Numbers{40'000});
  EXPECT_EQ(cpu::evaluate(wide, Numbers(1'000, 1)), Numbers(1'000, 2));
}

}  // namespace
