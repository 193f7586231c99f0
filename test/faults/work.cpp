// Programs that once took unbounded time or memory. Each now ends with a result or an error.
#include "shale/shale.hpp"
#include "support/common.hpp"

namespace shale::test {
namespace {

using testing::HasSubstr;

TEST(Work, ManyVariablesAndBreaksCompileForArb) {
  const Program program = fragment_shader([](const Vec2& uv) {
    std::vector<Float> variables(4000);
    SH_FOR (Int i = 0, i < 2, ++i) {
      for (Float& variable : variables) {
        variable += uv.x();
        SH_IF (variable > uv.y() + (&variable - variables.data())) SH_BREAK;
      }
    }
    Float sum;
    for (const Float& variable : variables) sum += variable;
    return Vec4(sum);
  });
  EXPECT_LT(compile(program, Target::arb).layout().arb.instructions, 30 * 2 * 4000);
}

TEST(Work, ALargeArrayInALongLoopIsRefusedOnArb) {
  const Program program = fragment_shader([](Vec2 uv) {
    SH_FOR (Int i = 0, i < 100'000, ++i) {
      Array<Float, 100'000> table;
      table[i] = uv.x();
      uv.x() = table[i / 2];
    }
    return Vec4(uv, 0, 1);
  });
  EXPECT_THAT(error_of([&] { compile(program, Target::arb); }), HasSubstr("ARB programs cannot"));
}

TEST(Work, AMessageOrATableIsHeldOnceHoweverOftenItIsInlined) {
  const Array<Float, 50'000> table{1, 2};
  Program program = record([&](Int i) { debug_print(std::string(2000, 'x') + "{}", table[i]); });
  for (int level = 0; level < 12; ++level) {
    program = record([&](Int i) {
      program.call(i);
      program.call(i);
    });
  }
  EXPECT_EQ(count_of("message m", to_text(program)), 1);
  EXPECT_EQ(count_of("array a", to_text(program)), 1);
}

TEST(Work, ManyNamedOutputsCanBeDropped) {
  std::vector<PortId> names;
  const Program program = record([&](const Float& x) {
    for (int i = 0; i <= 30'000; ++i) output("o" + std::to_string(i), x + i);
  });
  for (int i = 29'999; i >= 0; --i) names.emplace_back("o" + std::to_string(i));
  EXPECT_THAT(cpu::evaluate(drop_outputs(program, names), {1}), testing::ElementsAre(30'001));
}

TEST(Work, ManyOffsetsCanComeFromALocalArray) {
  Image image(2, 1);
  image.at(1, 0) = {1, 1, 1, 1};
  const Texture2D map("map", image, {.filter = Filter::nearest});
  const Program program = record([&] {
    Array<IVec2, 10'000> offsets;
    for (int i = 0; i < offsets.size(); i += 4) offsets[i] = IVec2(1, 0);
    offsets[Int(4)] = IVec2(0);
    Float sum;
    for (int i = 0; i < offsets.size(); ++i) sum += textureOffset(map, Vec2(0.25), offsets[i]).x();
    return sum;
  });
  EXPECT_THAT(cpu::evaluate(program, {}), testing::ElementsAre(2499));
}

}  // namespace
}  // namespace shale::test
