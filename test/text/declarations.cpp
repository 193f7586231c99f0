#include <cmath>

#include "support/common.hpp"

namespace shale::test {
namespace {

using testing::HasSubstr;

TEST(Text, KeepsResourcesAndOddNumbers) {
  Image image(2, 1);
  image.at(1, 0) = {0.1F, 0.2F, 0.3F, 1};
  const Texture2D map{"a \"map\"", image, {.filter = Filter::nearest}};
  Uniform<Array<Mat2, 2>> turns{"turns", {Mat2(1), Mat2(0, 1, -1, 0)}};
  turns.range(-1, 0.1);
  const Program program = record([&](const Int& k) {
    return std::tuple{turns[k] * texture(map, Vec2(0.75)).xy(), Vec3(NAN, -INFINITY, 1e-42F),
                      Int(INT32_MIN)};
  });
  const Program parsed = from_text(to_text(program));
  EXPECT_EQ(to_text(parsed), to_text(program));
  EXPECT_THAT(cpu::evaluate(parsed, {1}),
              testing::Pointwise(testing::NanSensitiveDoubleEq(), cpu::evaluate(program, {1})));
  EXPECT_EQ(parsed.uniforms()[0].high(), 0.1);
}

TEST(Text, KeepsTheLayoutOfResourcesThatAreReadOutOfOrder) {
  const Uniform<Float> first{"first", 1};
  const Uniform<Array<Float, 2>> second{"second", {2, 3}};
  const Uniform<Vec2> third{"third", Vec2(4, 5)};
  const Texture2D near{"near", Image(1, 1)};
  const Texture2D far{"far", Image(2, 2)};
  const Program program = fragment_shader([&](Vec2 uv) {
    uv *= third;
    uv += second[Int(uv.x())];
    uv += texture(far, uv).xy();
    return texture(near, uv) + first;
  });
  const Program parsed = from_text(to_text(program));
  EXPECT_EQ(parsed.uniforms()[0].name(), "first");
  EXPECT_EQ(cpu::evaluate(parsed, {0.25, 1}), cpu::evaluate(program, {0.25, 1}));
  for (const Target target : {Target::glsl330, Target::spirv_gl, Target::spirv_vulkan}) {
    EXPECT_EQ(compile(parsed, target).layout().to_json(),
              compile(program, target).layout().to_json());
    EXPECT_EQ(compile(parsed, target).text(), compile(program, target).text());
  }
}

TEST(Text, TakesCrlfBlankLinesCommentsAndAByteOrderMark) {
  const Program program = from_text(
      "\xEF\xBB\xBF# hello\r\nshale-ir 1\r\n\r\ninput in0 float // x\r\noutput out0 "
      "float\r\nbody\r\n\t%7: float = mul in0, 3.0\r\n output out0, %7");
  EXPECT_EQ(cpu::evaluate(program, {2}), std::vector<double>{6});
}

TEST(Text, ErrorsHaveALineAndAColumn) {
  const std::string head = "shale-ir 1\ninput in0 vec2\nbody\n";
  const std::pair<std::string, std::string> cases[] = {
      {"", "line 1, column 1: this is not Shale IR text"},
      {"shale-ir 3\n", "line 1, column 10: this is version 3"},
      {head + "  %0: float = frob in0", "line 4, column 15: expected an operation"},
      {head + "%0: float = add in0, 1.0",
       "line 4, column 1: ill-typed: add cannot take (vec2, float)"},
      {head + "%0: float = sin in0.z", "line 4, column 1: a swizzle reads a lane"},
      {head + "%0: float = sin %1", "line 4, column 17: %1 is not defined"},
      {head + "if true {\n%0: float = sin 1.0\n}\n%1: float = sin %0",
       "line 7, column 1: an operand is not visible"},
      {head + "break", "line 4, column 1: there is no loop"},
      {head + "loop {", "expected \"}\""},
      {"shale-ir 1\narray a0 local float[4000000000]", "line 2, column 22"}};
  for (const auto& each : cases)
    EXPECT_THAT(error_of([&] { from_text(each.first); }), HasSubstr(each.second));
}

}  // namespace
}  // namespace shale::test
