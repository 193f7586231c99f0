// Shrunk random programs that once failed.
#include "eval/bindings.hpp"
#include "ir/parse.hpp"
#include "lower/lower.hpp"
#include "opt/runner.hpp"
#include "record/program_data.hpp"
#include "support/common.hpp"

namespace shale::test {
namespace {

TEST(Regressions, ATableThatNoReadUsesIsNotDeclared) {
  const char* const text = R"(shale-ir 1
input in0 int
array a0 local float[2]
body
  store a0, 0, 1.0
  store a0, 1, 5.0
  store a0, in0, 2.0
)";
  ir::Module module = ir::parse_text(text, detail::host_bindings()).module;
  EXPECT_FALSE(opt::propagate_array_copies(module.main(), {}));
  EXPECT_EQ(module.main().arrays.size(), 1);
}

TEST(Regressions, WhatFusionLeavesIsAFixpoint) {
  for (const Program& program : std::initializer_list<Program>{
           record([](Float x, Float y) { return x * y - y * 3; }),
           record([](Vec3 v) { return Vec3((v.xy() * 3 + Vec2(v.y(), 1)).yx(), 1); })}) {
    const Program once = optimize(program);
    EXPECT_EQ(to_text(optimize(once)), to_text(once));
  }
}

TEST(Regressions, ArbUnrollsALoopWhoseCounterIsInMemory) {
  const Program shader = fragment_shader([](Float x) {
    std::vector<Float> variables(200, x);
    SH_FOR (Int i = 0, i < 2, ++i) {
      for (Float& variable : variables)
        SH_IF ((x += ++variable) > 9) SH_BREAK;
    }
    return Vec4(x);
  });
  ASSERT_THAT(to_text(optimize(shader, {.level = 0})), testing::HasSubstr("int[1] whole"));
  EXPECT_THAT(compile(shader, Target::arb).text(), testing::StartsWith("!!ARBfp1.0"));
}

TEST(Regressions, FlatteningSkipsWhatFollowsAnArmThatJumpedTwice) {
  const Program program = record([](Float x) {
    SH_FOR (Int i = 0, i < 2, ++i) {
      SH_IF (x > 0) SH_CONTINUE, SH_BREAK;
      x -= 1;
      SH_BREAK;
    }
    return x;
  });
  ir::Function function = optimize(program, {.level = 0}).shale_data().function();
  lower::flatten(function, Stage::none);
  EXPECT_THAT(cpu::evaluate(detail::make_program(std::move(function)), {5}),
              testing::ElementsAre(5));
}

/// Its phi has one operand, since the other arm jumps away.
Program doubles_or_discards() {
  return optimize(record([](Float x) {
    SH_IF (x > 100) {
      discard();
    } else {
      x *= 2;
    }
    return x;
  }));
}

TEST(Regressions, AnArmThatJumpsIsUnrolledWithNoEdgeAdded) {
  const Program step = doubles_or_discards();
  const Program program = record([&](Float x) {
    SH_FOR (Int i = 0, i < 3, ++i) x = step.call<Float>(x);
    return x;
  });
  EXPECT_THAT(cpu::evaluate(optimize(program), {5}), testing::ElementsAre(40));
}

TEST(Regressions, AnArmThatJumpsIsCopiedToAContinueWithNoEdgeAdded) {
  const Program step = doubles_or_discards();
  const Program program = record([&](Float x) {
    Float sum;
    SH_FOR (, x < 50, x = step.call<Float>(x)) {
      SH_IF (x == 10) SH_CONTINUE;
      sum += x;
    }
    return sum;
  });
  EXPECT_THAT(cpu::evaluate(optimize(program), {5}), testing::ElementsAre(5 + 20 + 40));
}

TEST(Regressions, AnOptimizedProgramCanHaveItsCallsInlined) {
  const auto stepped = record("stepped", [](Float x) {
    SH_IF (x > 0) SH_RETURN(sin(x) * exp(x) * cos(x));
    return x;
  });
  const Program optimized =
      optimize(record([&](Float x) { return std::tuple(x + 1, stepped(x), stepped(-x)); }));
  EXPECT_EQ(cpu::evaluate(optimize(optimized, {.verify = true, .inline_functions = true}), {-2}),
            cpu::evaluate(optimized, {-2}));
}

}  // namespace
}  // namespace shale::test
