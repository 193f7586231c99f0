// Options::lift_uniforms, for an engine that uploads the uniforms itself.
#include "scene.hpp"
#include "shale/generate.hpp"

namespace shale::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

const Options lifting{.lift_uniforms = true};

TEST(Derived, FollowTheUsersUniformsAndMoveNothing) {
  Uniform<Vec3> way{"way", Vec3(0, 3, 4)};
  const Uniform<Float> gain{"gain", 2};
  const Program shader =
      fragment_shader([&](Vec2 uv) { return Vec4(normalize(way) * uv.x(), gain + uv.y()); });
  for (const Target target : {Target::spirv_vulkan, Target::glsl330, Target::wgsl, Target::arb}) {
    const Layout plain = compile(shader, target).layout();
    const Layout layout = compile(shader, target, lifting).layout();
    ASSERT_EQ(layout.uniforms.size(), 3);
    for (std::size_t i = 0; i < 2; ++i) {
      const Layout::UniformEntry &before = plain.uniforms[i], &after = layout.uniforms[i];
      EXPECT_EQ(std::tie(after.source, after.offset, after.location, after.derived),
                std::tie(before.source, before.offset, before.location, before.derived));
    }
    const Layout::UniformEntry& derived = layout.uniforms[2];
    EXPECT_TRUE(derived.derived);
    EXPECT_EQ(count_of("\"derived\": true", layout.to_json()), 1);
    way = Vec3(0, 3, 4);
    EXPECT_FLOAT_EQ(word_at<float>(layout.pack_uniforms(), derived.offset + 8), 0.8F);
    way = Vec3(-7, 0, 0);
    EXPECT_THAT(derived.source.get(), ElementsAre(-1, 0, 0));
    EXPECT_THAT(error_of([&] { derived.source.set({0, 0, 0}); }), HasSubstr("is derived"));
  }
  EXPECT_EQ(compile(shader, Target::spirv_gl, lifting).layout().uniforms[0].location, -1);
}

TEST(Derived, LeaveTheUsersBlocksAndBindingsAlone) {
  const UniformBlock<Light> light{"light"};
  const Texture2D map{"map", Image(1, 1)};
  const Program shader =
      fragment_shader([&](Vec2 uv) { return texture(map, uv) * length(light.position); });
  const Layout plain = compile(shader, Target::spirv_vulkan).layout();
  const Layout layout = compile(shader, Target::spirv_vulkan, lifting).layout();
  ASSERT_EQ(layout.blocks.size(), 1);
  EXPECT_EQ(layout.blocks[0].members, plain.blocks[0].members);
  EXPECT_EQ(layout.blocks[0].binding, plain.blocks[0].binding);
  EXPECT_EQ(layout.textures[0].binding, plain.textures[0].binding);
  EXPECT_TRUE(layout.block.declared);
  EXPECT_EQ(layout.block.binding, 2);
}

TEST(Derived, CannotBeGeneratedAtBuildTime) {
  const Uniform<Float> angle{"angle"};
  const Shader shader = compile(fragment_shader([&](Vec4 colour) { return colour * sin(angle); }),
                                Target::glsl330, lifting);
  EXPECT_THAT(error_of([&] { ShaderBundle().add("wave", shader); }),
              HasSubstr("nothing could compute its derived uniforms"));
}

SHALE_ON_EVERY_RUNNER(DerivedUniforms);

TEST_P(DerivedUniforms, AreComputedAgainForEachFrameAndStage) {
  Uniform<Mat2> turn{"turn", Mat2(2)};
  Uniform<Float> fade{"fade", 0.5};
  Draw draw = covering_the_picture({.fragment = fragment_shader([&](Vec2 turned) {
                                      Float sum;
                                      SH_FOR (Int i = 1, i <= 12, ++i)
                                        sum += turned.x() * exp2(Float(i) * -fade * 2) + turned.y();
                                      return Vec4(sum, turned, 1);
                                    }),
                                    .options = lifting});
  draw.vertex = vertex_shader(
      [&](Vec2 corner) { return std::tuple{Vec4(corner * 2 - 1, 0, 1), turn * turn * corner}; });
  const Runner::Redraw redraw = runner().prepare(draw);
  const auto near = [](std::vector<double> all) {
    return testing::Pointwise(testing::DoubleNear(1e-3), all);
  };
  EXPECT_THAT(redraw().numbers(), near({26, 2, 2, 1}));
  turn = Mat2(1);
  fade = 0;
  EXPECT_THAT(redraw().numbers(), near({12, 0.5, 0.5, 1}));
}

}  // namespace
}  // namespace shale::test
