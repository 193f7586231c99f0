// Each member of a DrawState, by the pixels that it gives.
#include "runtime/scene.hpp"

namespace shale::test {
namespace {

using testing::ElementsAre;
using testing::FloatNear;
using testing::HasSubstr;

TEST(DrawState, EachDepthComparisonPassesWhatItSays) {
  const Sheet sheet;
  const gl::RenderTarget target(1, 1);
  using enum gl::Compare;
  const std::pair<gl::Compare, const char*> cases[] = {
      {never, "000"},   {less, "100"},      {equal, "010"},         {less_equal, "110"},
      {greater, "001"}, {not_equal, "101"}, {greater_equal, "011"}, {always, "111"}};
  for (const auto& [compare, expected] : cases) {
    std::string passed;
    for (const float depth : {0.25F, 0.5F, 0.75F}) {
      target.clear({}, 0.5F);
      sheet.draw(target, {1, 1, 1, 1}, depth, {.depth_compare = compare, .depth_write = false});
      passed += target.read().at(0, 0)[0] == 1 ? '1' : '0';
      EXPECT_EQ(target.depth().image().at(0, 0)[0], 0.5F);
    }
    EXPECT_EQ(passed, expected);
  }
}

TEST(DrawState, OffsetsAndClampsDepth) {
  const Sheet sheet;
  const gl::RenderTarget target(1, 1);
  sheet.draw(target, {}, 0.75F, {.polygon_offset = {.units = -1024}});
  const float offset = target.depth().image().at(0, 0)[0];
  EXPECT_LT(offset, 0.75F);
  EXPECT_GT(offset, 0.74F);
  sheet.draw(target, {}, -1);
  EXPECT_EQ(target.depth().image().at(0, 0)[0], offset);
  sheet.draw(target, {}, -1, {.depth_clamp = true});
  EXPECT_EQ(target.depth().image().at(0, 0)[0], 0);
}

TEST(DrawState, CullsEitherFaceByEitherWinding) {
  const Sheet sheet;
  const gl::RenderTarget target(1, 1);
  const auto shows = [&](const gl::DrawState& state) {
    target.clear();
    sheet.draw(target, {1, 1, 1, 1}, 0.5F, state);
    return target.read().at(0, 0)[0] == 1;
  };
  EXPECT_TRUE(shows({.cull_back_faces = true}));
  EXPECT_FALSE(shows({.cull_front_faces = true}));
  EXPECT_FALSE(shows({.cull_back_faces = true, .clockwise_front = true}));
  EXPECT_TRUE(shows({.cull_front_faces = true, .clockwise_front = true}));
  EXPECT_FALSE(shows({.cull_back_faces = true, .cull_front_faces = true, .clockwise_front = true}));
}

TEST(DrawState, BlendsByEveryFactorAndOperation) {
  const Sheet sheet;
  const gl::RenderTarget target(1, 1);
  const auto blended = [&](const gl::Blending& blending) {
    target.clear({0.5F, 0, 0, 0.375F});
    sheet.draw(target, {0.25F, 0, 0, 0.875F}, 0.5F, {.blending = blending});
    return target.read().at(0, 0);
  };
  using enum gl::BlendFactor;
  const std::pair<gl::BlendFactor, float> factors[] = {{zero, 0},
                                                       {one, 1},
                                                       {source_colour, 0.25F},
                                                       {one_minus_source_colour, 0.75F},
                                                       {source_alpha, 0.875F},
                                                       {one_minus_source_alpha, 0.125F},
                                                       {destination_colour, 0.5F},
                                                       {one_minus_destination_colour, 0.5F},
                                                       {destination_alpha, 0.375F},
                                                       {one_minus_destination_alpha, 0.625F},
                                                       {constant, 0.0625F},
                                                       {one_minus_constant, 0.9375F},
                                                       {source_alpha_saturate, 0.625F}};
  for (const auto& [factor, value] : factors)
    EXPECT_EQ(blended({.colour = {factor, one}, .constant = {0.0625F}})[0], 0.25F * value + 0.5F);
  using enum gl::BlendOp;
  EXPECT_THAT(blended({{one, one, subtract}}), ElementsAre(-0.25F, 0, 0, 0.5F));
  EXPECT_THAT(blended({{one, one, reverse_subtract}, {zero, one}}),
              ElementsAre(0.25F, 0, 0, 0.375F));
  EXPECT_THAT(blended({{.op = minimum}, {.op = maximum}}), ElementsAre(0.25F, 0, 0, 0.875F));

  const gl::Pipeline opaque(fragment_shader([] { return Vec3(1); }));
  EXPECT_THAT(error_of([&] { opaque.draw(target, {.blending = gl::Blending{{source_alpha}}}); }),
              HasSubstr("this blending needs an alpha"));
}

TEST(DrawState, MasksChannelsAndPixels) {
  use_gl();
  const gl::Pipeline pass(fragment_shader([](Vec2 uv) { return Vec4(uv, 1, 1); }));
  const gl::RenderTarget target(8, 8);
  pass.draw(target, {.colour_mask = {true, true, false, true},
                     .viewport = gl::Area{2, 0, 4, 2},
                     .scissor = gl::Area{3, 1, 5, 5}});
  const Image image = target.read();
  EXPECT_THAT(image.at(3, 1), ElementsAre(FloatNear(0.375F, 1e-6F), FloatNear(0.75F, 1e-6F), 0, 1));
  for (int i = 0; i < 64; ++i) EXPECT_EQ(image.data()[i][3], i >= 11 && i <= 13) << i;
  EXPECT_THAT(error_of([&] { pass.draw(target, {.scissor = gl::Area{0, 0, -1, 2}}); }),
              testing::AllOf(HasSubstr("state.cpp:"), HasSubstr("scissor cannot be -1 x 2")));
  EXPECT_THAT(error_of([&] { pass.draw(target, {.stencil = gl::Stencil{}}); }),
              HasSubstr("has no stencil"));
}

}  // namespace
}  // namespace shale::test
