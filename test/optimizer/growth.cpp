// Shapes whose cost once grew with the square of their size. These count work, and time nothing.
#include "opt/runner.hpp"
#include "record/program_data.hpp"
#include "support/common.hpp"

namespace shale::test {
namespace {

struct Settled {
  Program program;
  unsigned rounds;
};

Settled settle(const Program& program) {
  std::vector<opt::PassStatistics> statistics;
  opt::Runner runner({}, Stage::none);
  runner.statistics = &statistics;
  ir::Module module = runner.begin(program.shale_data().module());
  runner.settle(module);
  runner.end(module);
  const unsigned rounds = std::ranges::max(statistics, {}, &opt::PassStatistics::runs).runs;
  return {detail::make_program(std::move(module)), rounds};
}

using Link = void (*)(Float& x, Int& k, int number);

Program chain_of(int count, Link link) {
  return record([&](Float x) {
    Int k = 0;
    for (int number = 0; number < count; ++number) link(x, k, number);
    return x + Float(k);
  });
}

TEST(Growth, ConstantsCascadeInAFewRounds) {
  static const Array<Int, 3> next{1, 2, 0};
  const Link links[] = {[](Float&, Int& k, int) { k = next[k]; },
                        [](Float& x, Int& k, int) { k = abs(k * Int(x)); },
                        [](Float& x, Int& k, int number) {
                          SH_WHILE (k < 2 * number + 2) x = sin(x), ++k;
                        }};
  for (const Link link : links) {
    const Program program = chain_of(200, link);
    const Settled settled = settle(program);
    EXPECT_LE(settled.rounds, 6);
    EXPECT_THAT(to_text(settled.program), testing::Not(testing::HasSubstr(": int")));
    EXPECT_EQ(cpu::evaluate(settled.program, {0.5}), cpu::evaluate(program, {0.5}));
  }
}

TEST(Growth, ALargeProgramThatWillNotSettleIsLeftRight) {
  // Each array becomes a value only once the one before it has given a constant.
  const Link link = [](Float&, Int& k, int) {
    k = Array<Int, 2>{1, 0}[k] + Array<Int, 2>{k, 1 - k}[k];
  };
  EXPECT_THAT(to_text(settle(chain_of(30, link)).program),
              testing::Not(testing::HasSubstr("load")));
  const Program large = chain_of(3000, link);
  const Settled settled = settle(large);
  EXPECT_LE(settled.rounds, 30);
  EXPECT_EQ(cpu::evaluate(settled.program, {0.5}), cpu::evaluate(large, {0.5}));
}

TEST(Growth, UnrollingStopsOnceAFunctionIsLarge) {
  const Link link = [](Float& x, Int&, int) {
    SH_FOR (Int i = 0, i < 8, ++i) x = sin(x) + 1;
  };
  const auto has_loops = [](const Program& program) {
    return program.shale_data().function().has_loops();
  };
  EXPECT_FALSE(has_loops(optimize(chain_of(100, link))));
  const Program large = chain_of(1000, link);
  const Program optimized = settle(large).program;
  EXPECT_TRUE(has_loops(optimized));
  EXPECT_THAT(optimized.shale_data().function().instruction_count(),
              testing::AllOf(testing::Gt(9'900), testing::Le(10'000)));
  EXPECT_EQ(to_text(optimize(optimized)), to_text(optimized));
  EXPECT_EQ(cpu::evaluate(optimized, {0.5}), cpu::evaluate(large, {0.5}));
}

TEST(Growth, ManyVariablesAndManyBreaksDoNotMultiply) {
  constexpr std::size_t count = 400;
  const Program program = record([](const Float& limit) {
    std::vector<Float> variables(count);
    SH_WHILE (true) {
      for (Float& variable : variables) {
        variable += &variable - variables.data();
        SH_IF (variable > limit) SH_BREAK;
      }
    }
    Float sum;
    for (const Float& variable : variables) sum += variable;
    return sum;
  });
  const Program optimized = optimize(program);
  EXPECT_LT(optimized.shale_data().function().operand_count(), 30 * count);
  // The second turn stops at 2 * 251, and leaves the rest as the first did.
  const double expected = 251 * 252 / 2.0 + 399 * 400 / 2.0;
  for (const Program& each : {optimized, from_text(to_text(optimized))})
    EXPECT_THAT(cpu::evaluate(each, {500}), testing::ElementsAre(expected));
}

}  // namespace
}  // namespace shale::test
