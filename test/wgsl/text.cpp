// Chromium's Tint accepts more than the specification promises, so these also read the text.
#include <sstream>

#include "wgsl/common.hpp"

namespace shale::test {
struct Narrow {
  Mat2 turn;
  Array<Float, 3> weights;
  Array<Vec2, 2> corners;
  Bool is_on;
};
}  // namespace shale::test
SH_STRUCT(shale::test::Narrow, turn, weights, corners, is_on);

namespace shale::test {
namespace {

TEST(WgslText, SmallElementsOfABlockAreSixteenBytesApart) {
  UniformBlock<Narrow> block{"block"};
  block = Narrow{Mat2(1, 2, 3, 4), {5, 6, 7}, {Vec2(8, 9), Vec2(10, 11)}, true};
  const Uniform<Int> one{"one", 1};
  const auto body = [&]() -> std::vector<Float> {
    return {block.turn[1].x(), block.weights[one + 1], block.corners[one].y(), Float(block.is_on)};
  };
  EXPECT_THAT(webgpu().evaluate(body), ElementsAre(3, 7, 11, 1));
  const Program shader = fragment_shader([&] { return four_per_pixel(body()); });
  EXPECT_THAT(judged(shader),
              testing::AllOf(HasSubstr("turn: mat2x4f,"), HasSubstr("weights: array<vec4f, 3>,"),
                             HasSubstr("corners: array<vec4f, 2>,"), HasSubstr("is_on: u32,")));
  const auto offsets = [&](Target target) {
    const Shader compiled = compile(shader, target);
    std::vector<std::size_t> all;
    for (const auto& member : compiled.layout().blocks.at(0).members) all.push_back(member.offset);
    return all;
  };
  EXPECT_THAT(offsets(Target::wgsl), ElementsAre(0, 32, 80, 112));
  EXPECT_EQ(offsets(Target::wgsl), offsets(Target::spirv_vulkan));
}

TEST(WgslText, NeverAssignsToSeveralLanesAtOnce) {
  const Uniform<Int> turns{"turns", 2};
  const std::string text = judged(fragment_shader([&](const Vec2& uv) {
    Vec4 colour(uv, 0, 1);
    SH_FOR (Int i = 0, i < turns, ++i) colour.zx() += colour.xy() * uv;
    return colour;
  }));
  EXPECT_THAT(text, testing::Not(testing::ContainsRegex("\\.[xyzw][xyzw]+ [-+*/]?= ")));
}

TEST(WgslText, ReservedAndBuiltInWordsAreRenamed) {
  std::istringstream words(
      "fn var let alias loop continuing override enable requires diagnostic const_assert self "
      "target filter type ref mod set get match common partition module of f32 vec4f array atomic "
      "ptr bitcast select sampler textureSample workgroupBarrier dpdx main uniforms Outputs _ __x");
  for (std::string word; words >> word;) {
    SCOPED_TRACE(word);
    const Uniform<Float> uniform{word, 2};
    const Texture2D map{word + "2", Image(1, 1)};
    const auto function = record(word, [&](const Float& x) { return sin(x) * x + cos(x); });
    judged(name_inputs(fragment_shader([&](const Vec2& uv) {
                         const Float local = name_value(function(uv.x()) + uniform, word);
                         return select(local > 0, texture(map, uv) * local,
                                       Vec4(function(dFdx(local))));
                       }),
                       {word}));
  }
}

TEST(WgslText, TwoComparisonsInACallAreNotATemplate) {
  const auto either =
      record("either", [](const Bool& a, const Bool& b) { return Float(a) + 2 * Float(b); });
  judged(fragment_shader([&](const Vec4& v) {
    const Float mixed = either(v.x() < v.y(), v.z() > v.w()) + either(v.y() < v.z(), v.w() > 1);
    return Vec4(Vec2(BVec2(v.x() < v.z(), v.w() > 3)), mixed, 1);
  }));
}

TEST(WgslText, ATexturesOwnSamplerTakesTheLowestFreeBindingOfItsSet) {
  const Texture2D albedo{"albedo", BindPoint{1, 0}}, normals{"normals", BindPoint{1, 1}};
  const SamplerState shared{"shared", BindPoint{1, 2}};
  const Program shader = fragment_shader(
      [&](const Vec2& uv) { return texture(albedo, uv) + texture(normals.with(shared), uv); });
  EXPECT_THAT(judged(shader), HasSubstr("@group(1) @binding(3) var albedo__sampler: sampler;"));
  const Layout layout = compile(shader, Target::wgsl).layout();
  EXPECT_EQ(layout.textures.at(0).sampler_binding, 3);
  EXPECT_EQ(layout.textures.at(1).sampler_binding, -1);
}

}  // namespace
}  // namespace shale::test
