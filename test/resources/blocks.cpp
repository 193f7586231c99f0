#include "scene.hpp"

namespace shale::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

void fill(Frame3D& frame) {
  frame.view = Mat4(2);
  frame.view[3] = Vec4(5, 6, 7, 1);
  frame.eye = Vec3(1, 2, 3);
  frame.time = 4;
  frame.suns[0] = Light{Vec3(10, 11, 12), 13, Vec3(14, 15, 16)};
  frame.suns[1] = Light{Vec3(20, 21, 22), 23, Vec3(24, 25, 26)};
  frame.turn = Mat2(30, 31, 32, 33);
  frame.is_lit = true;
  frame.weights = {40.0F, 41.0F, 42.0F};
  frame.size = IVec2(-50, 51);
}

TEST(Block, HasTheBytesOfStd140) {
  UniformBlock<Frame3D> frame{"frame"};
  fill(frame);
  const std::vector<std::byte> bytes = frame.pack();
  EXPECT_EQ(bytes.size(), 256U);
  const std::pair<std::size_t, float> floats[] = {
      {0, 2},    {52, 6},  {72, 3},   {76, 4},   {92, 13},  {96, 14},  {112, 20},
      {136, 26}, {140, 0}, {148, 31}, {160, 32}, {192, 40}, {208, 41}, {224, 42}};
  for (const auto& [offset, value] : floats)
    EXPECT_EQ(word_at<float>(bytes, offset), value) << offset;
  EXPECT_EQ(word_at<int>(bytes, 176), 1);
  EXPECT_EQ(word_at<int>(bytes, 240), -50);
}

TEST(Block, PushConstantsHaveTheBytesOfStd430) {
  PushConstants<Push> push{"push"};
  push = Push{Mat3(3), 7U, {Vec2(1, 2), Vec2(8, 9)}};
  const std::vector<std::byte> bytes = push.pack();
  EXPECT_EQ(bytes.size(), 80U);
  EXPECT_EQ(word_at<float>(bytes, 40), 3);
  EXPECT_EQ(word_at<unsigned>(bytes, 48), 7U);
  EXPECT_EQ(word_at<float>(bytes, 60), 2);
  EXPECT_EQ(word_at<float>(bytes, 64), 8);
}

TEST(Block, ACopyIsTheSameBlockAndAssigningCopiesValues) {
  UniformBlock<Light> first{"first"};
  UniformBlock<Light> second{"second"};
  UniformBlock<Light> copy = first;
  copy.range = 3;
  second = first;
  first.range = 5;
  EXPECT_EQ(word_at<float>(copy.pack(), 12), 5);
  EXPECT_EQ(word_at<float>(second.pack(), 12), 3);
}

TEST(Block, IsWholeAndInItsPlaceWhateverAShaderReads) {
  std::optional<Program> shader;
  std::vector<std::byte> bytes;
  {
    UniformBlock<Frame3D> frame{"frame", BindPoint{.set = 2, .slot = 3}};
    fill(frame);
    bytes = frame.pack();
    shader = fragment_shader([&] { return Vec4(frame.time); });
  }
  for (const Program& program : {*shader, from_text(to_text(*shader))}) {
    for (const Target target :
         {Target::glsl330, Target::glsl430, Target::spirv_gl, Target::spirv_vulkan}) {
      const Layout layout = compile(program, target).layout();
      ASSERT_EQ(layout.blocks.size(), 1U);
      const Layout::BlockEntry& block = layout.blocks[0];
      EXPECT_TRUE(layout.uniforms.empty());
      EXPECT_EQ(block.pack(), bytes);
      EXPECT_EQ(block.members.at(3).members.at(2).offset, 16U);
      EXPECT_EQ(std::pair(block.set, block.binding),
                target == Target::spirv_vulkan ? std::pair(2, 3) : std::pair(0, 35));
    }
  }
}

TEST(Block, PlacementOverridesItsBindPoint) {
  const UniformBlock<Light> light{"light", BindPoint{1, 1}};
  const Uniform<Float> loose{"loose"};
  const Program shader = fragment_shader([&] { return Vec4(light.range * loose); });
  Options options{.placements = {{"light", 0, 0}, {.name = "absent", .slot = 0, .optional = true}}};
  const Layout layout = compile(shader, Target::spirv_vulkan, options).layout();
  EXPECT_EQ(std::pair(layout.blocks.at(0).set, layout.blocks.at(0).binding), std::pair(0, 0));
  EXPECT_EQ(layout.block.binding, 1);
  options.placements[1].optional = false;
  EXPECT_THAT(error_of([&] { compile(shader, Target::spirv_vulkan, options); }),
              HasSubstr("cannot place \"absent\""));
}

TEST(Block, MistakesNameTheLineAndBothSides) {
  const UniformBlock<Light> light{"light", BindPoint{1, 2}};
  const StorageBuffer<const Float> gains{"gains", BindPoint{1, 2}};
  const UniformBlock<Float> far{"far", BindPoint{0, 18}};
  const PushConstants<Float> one{"one"};
  const PushConstants<Float> two{"two"};
  const auto error_in = [](Target target, const std::function<Float()>& body) {
    const std::string error =
        error_of([&] { compile(fragment_shader([&] { return Vec4(body()); }), target); });
    EXPECT_THAT(error, HasSubstr("blocks.cpp:"));
    return error;
  };
  EXPECT_THAT(error_in(Target::spirv_vulkan, [&] { return light.range * gains[0]; }),
              HasSubstr(R"("light" and "gains" are both bound at set 1, slot 2)"));
  EXPECT_THAT(error_in(Target::glsl430, [&] { return light.range * far; }),
              HasSubstr(R"("light" and "far" both have the binding 18)"));
  EXPECT_THAT(error_in(Target::spirv_vulkan, [&] { return one * two; }),
              HasSubstr(R"(reads "one" and "two")"));
  for (const Target target : {Target::arb, Target::glsl120})
    EXPECT_THAT(error_in(target, [&] { return light.range * 2; }), HasSubstr("block"));
  EXPECT_THAT(
      error_in(Target::glsl430, [] { return UniformBlock<Float>{"b", BindPoint{-1, 0}} * 2; }),
      HasSubstr("set -1"));
}

SHALE_ON_RUNNERS_WHERE(Blocks, has_blocks);

TEST_P(Blocks, GiveEveryMember) {
  UniformBlock<Frame3D> frame{"frame", BindPoint{1, 0}};
  fill(frame);
  UniformBlock<Int> index{"index", BindPoint{0, 1}};
  index = 1;
  const Program far = record("far", [&](const Int& i) { return frame.suns[i].range; });
  const auto body = [&]() -> std::vector<Float> {
    const Vec4 moved = frame.view * Vec4(frame.eye, 1);
    const Light sun = frame.suns[index];
    return {moved.x(),
            moved.z(),
            frame.time,
            sun.position.y(),
            sun.colour.z(),
            frame.suns[0].colour.x(),
            far.call<Float>(index - 1),
            frame.turn[1][0],
            frame.turn[index].y(),
            select(frame.is_lit, Float(1), Float(2)),
            frame.weights[index + 1],
            frame.weights[index + 2],
            frame.suns[-index].range,
            Float(frame.size.x())};
  };
  const Numbers expected{7, 13, 4, 21, 26, 14, 13, 32, 33, 1, 42, 0, 0, -50};
  EXPECT_EQ(on_host(body), expected);
  EXPECT_EQ(interpreted(body), expected);
  EXPECT_EQ(runner().evaluate(body), expected);
  EXPECT_EQ(runner().evaluate(body, {}), expected);
  EXPECT_EQ(runner().evaluate(body, {.level = 0, .uniform_block = true}), expected);
}

TEST_P(Blocks, AreSharedByTwoStagesAndChangeBetweenDraws) {
  UniformBlock<Light> light{"light", BindPoint{0, 2}};
  light.range = 2;
  const Program vertex = vertex_shader(
      [&](const Vec2& corner) { return std::tuple{Vec4(corner, 0, 1), Flat<Float>(light.range)}; });
  const Program fragment =
      fragment_shader([&](const Flat<Float>& range) { return Vec4(light.colour, range); });
  const Runner::Redraw redraw =
      runner().prepare({.fragment = fragment,
                        .vertex = vertex,
                        .geometry = {.attributes = {{{-1, -1, 3, -1, -1, 3}}}}});
  EXPECT_THAT(redraw().numbers(), ElementsAre(0, 0, 0, 2));
  light.colour = Vec3(4, 5, 6);
  EXPECT_THAT(redraw().numbers(), ElementsAre(4, 5, 6, 2));
}

SHALE_ON_RUNNERS_WHERE(NestedBlocks, has_kernels);

TEST_P(NestedBlocks, IndexArraysOfArrays) {
  UniformBlock<Array<Array<Cell, 2>, 2>> grid{"grid"};
  grid[1][0].lights[1].range = 9;
  grid[0][1].lights[1].range = 5;
  const Uniform<Int> one{"one", 1};
  const auto body = [&]() -> std::vector<Float> {
    return {grid[one][one - 1].lights[one].range, grid[0][one].lights[1].range,
            grid[0][one + 1].lights[1].range};
  };
  EXPECT_THAT(interpreted(body), ElementsAre(9, 5, 0));
  EXPECT_THAT(runner().evaluate(body), ElementsAre(9, 5, 0));
}

SHALE_ON_EVERY_RUNNER(Pushed);

TEST_P(Pushed, ConstantsWorkOnEveryTarget) {
  PushConstants<Push> push{"push"};
  push = Push{Mat3(3), 1U, {Vec2(1, 2), Vec2(8, 9)}};
  const auto body = [&]() -> std::vector<Float> {
    return {(push.basis * Vec3(1, 2, 3)).z(), Float(push.first), push.corners[push.first].y(),
            push.corners[0].y()};
  };
  EXPECT_THAT(interpreted(body), ElementsAre(9, 1, 9, 2));
  EXPECT_THAT(runner().evaluate(body), ElementsAre(9, 1, 9, 2));
}

}  // namespace
}  // namespace shale::test
