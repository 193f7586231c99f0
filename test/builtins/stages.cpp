// Derivatives, interpolation and built-in variables, and their misuse.
#include "common.hpp"
#include "support/executors.hpp"

namespace shale::test {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;

bool is_desktop(Target target) { return is_modern(target) && target != Target::glsl_es300; }
bool has_derivatives(Target target) { return target != Target::arb; }

const Geometry cover{.attributes = {{{-1, -1, 3, -1, -1, 3}}}};

std::vector<float> reds(const Image& picture) {
  std::vector<float> row(static_cast<std::size_t>(picture.width()));
  for (int x = 0; x < picture.width(); ++x) row[static_cast<std::size_t>(x)] = picture.at(x, 0)[0];
  return row;
}

/// The slope of x y along one axis is the other coordinate.
Program fine_shader() {
  return fragment_shader([] {
    const Float area = frag_coord().x() * frag_coord().y();
    return Vec4(dFdxFine(Vec2(1, area)).y(), dFdyFine(area), fwidthFine(-area), dFdxCoarse(area));
  });
}

void expect_fine(const Image& picture) {
  using testing::AnyOf;
  EXPECT_THAT(picture.at(0, 0), ElementsAre(0.5, 0.5, 1, AnyOf(0.5, 1.5)));
  EXPECT_THAT(picture.at(3, 1), ElementsAre(1.5, 3.5, 5, AnyOf(0.5, 1.5)));
}

TEST(Derivatives, OnTheInterpreterAndTheHost) {
  const Image picture = render_both_ways(fine_shader(), 4, 2);
  expect_fine(picture);
  EXPECT_EQ(picture.at(3, 1)[3], 0.5);
  EXPECT_EQ(fwidthCoarse(Float(3)).value() + fwidthFine(Float(3)).value(), 0);
}

SHALE_ON_RUNNERS_WHERE(CoarseDerivatives, has_derivatives);

TEST_P(CoarseDerivatives, AreExactOnAPlane) {
  EXPECT_THAT(runner().evaluate([]() -> std::vector<Float> {
    const Float plane = 2 * frag_coord().x() - 3 * frag_coord().y();
    return {dFdxCoarse(plane), dFdyCoarse(plane), fwidthCoarse(plane)};
  }),
              ElementsAre(2, -3, 5));
}

SHALE_ON_RUNNERS_WHERE(DesktopStages, is_desktop);

TEST_P(DesktopStages, AMarkInEitherStageTakesPerspectiveAway) {
  const Program vertex = vertex_shader([](const Vec2& corner) {
    const Float w = corner.x() + 2;
    const Float x = corner.x();
    return std::tuple{Vec4(corner, 0, 1) * w, Centroid(x), x, NoPerspective(x), x, Centroid(x)};
  });
  const Program fragment = fragment_shader(
      [](const Float& /*unread*/, const Float& plain, const Float& first,
         const Centroid<NoPerspective<Float>>& second,
         const NoPerspective<Float>& both) { return Vec4(plain, first, second, both); });
  const Image picture = runner().draw({fragment, 2, 1, vertex, cover}).colours[0];
  // The pixel is 3/8 of the way from x = -1, where w is 1, to x = 3, where it is 5.
  EXPECT_NEAR(picture.at(1, 0)[0], (-5 / 8.0 + 3 * 3 / 40.0) / (5 / 8.0 + 3 / 40.0), 1e-3);
  for (std::size_t i = 1; i < 4; ++i) EXPECT_NEAR(picture.at(1, 0)[i], 0.5, 1e-3) << i;
}

TEST_P(DesktopStages, ClipDistancesCutOnlyWhereTheyAreSet) {
  Uniform<Boolean> cuts_left{"cuts_left", false};
  const Program vertex = vertex_shader([&](const Vec2& corner) {
    set_clip_distance(3, 0.5 - corner.x());
    SH_IF (cuts_left) {
      set_clip_distance(1, corner.x() + 0.5);
    }
    return Vec4(corner, 0, 1);
  });
  const auto redraw =
      runner().prepare({fragment_shader([] { return Vec4(1); }), 4, 1, vertex, cover});
  EXPECT_THAT(reds(redraw().colours[0]), ElementsAre(1, 1, 1, 0));
  cuts_left = true;
  EXPECT_THAT(reds(redraw().colours[0]), ElementsAre(0, 1, 1, 0));
}

TEST_P(DesktopStages, PrimitivesAreCountedWhereTheDeviceCan) {
  const Program fragment = fragment_shader([] { return Vec4(primitive_id() + 1); });
  const Draw draw{fragment,
                  2,
                  1,
                  vertex_shader([](const Float& x) { return Vec4(x, 0, 0, 1); }),
                  {gl::Primitive::points, 2, 1, {{{0.5, -0.5}}}}};
  if (runner().can_run(fragment)) {
    EXPECT_THAT(reds(runner().draw(draw).colours[0]), ElementsAre(2, 1));
  } else {
    EXPECT_THROW(runner().draw(draw), DriverError);
  }
}

Program sample_shader() {
  return fragment_shader([](const PerSample<Vec2>& uv) {
    SH_IF (uv.x() > 2) {
      set_sample_mask(0);
    }
    return Vec4(sample_position() + uv, sample_id(), sample_mask_in());
  });
}

TEST(Samples, TheInterpreterHasOne) {
  EXPECT_THAT(render_both_ways(sample_shader(), 1, 1).at(0, 0), ElementsAre(1, 1, 0, 1));
}

SHALE_ON_RUNNERS_WHERE(LaterStages, has_kernels);

TEST_P(LaterStages, FineDerivativesUseTheirOwnRow) {
  expect_fine(runner().draw({fine_shader(), 4, 2}).colours[0]);
}

TEST_P(LaterStages, OneSampleIsAtTheCentreAndIsKept) {
  if (refuses(runner(), {sample_shader()}, {"sample_position", "sample_position"})) return;
  EXPECT_THAT(runner().draw({sample_shader()}).colours[0].at(0, 0), ElementsAre(1, 1, 0, 1));
}

TEST_P(LaterStages, EarlyTestsWriteTheDepthOfADiscardedFragment) {
  const auto depths = [&](bool is_early) {
    const Program fragment = fragment_shader([&] {
      SH_IF (frag_coord().x() < 1) {
        discard();
      }
      SH_IF (Boolean(false)) {
        if (is_early) early_fragment_tests();
        discard();
      }
      return Vec4(1);
    });
    return runner().draw({.fragment = fragment, .width = 2, .depth = 1}).depths;
  };
  EXPECT_THAT(depths(false), ElementsAre(1, 0.5));
  if (refuses(runner(), {.wgsl = "early fragment tests"}, [&] { depths(true); })) return;
  EXPECT_THAT(depths(true), ElementsAre(0.5, 0.5));
}

TEST(Layers, AndViewsMakeValidShaders) {
  const Program vertex = vertex_shader([](const Vec4& position) {
    SH_IF (position.x() > 0) {
      set_layer(instance_id());
    }
    return position;
  });
  const Program fragment = fragment_shader([] { return Vec4(layer_id()); });
  for (const Target target : {Target::glsl430, Target::spirv_gl, Target::spirv_vulkan}) {
    const ShaderPair pair = compile(vertex, fragment, target);
    EXPECT_EQ(validate(pair.vertex) + validate(pair.fragment), "");
  }
  EXPECT_THAT(compile(vertex, Target::glsl430).text(), HasSubstr("gl_Layer = 0;"));
  const Program by_view = fragment_shader([] { return Vec4(view_index()); });
  EXPECT_EQ(validate(compile(by_view, Target::spirv_vulkan)), "");
}

TEST(Varyings, KeepTheirMarksThroughTheAlgebraAndText) {
  const Program marked = record([](const Centroid<NoPerspective<Vec2>>& uv) {
    return PerSample<Array<Float, 2>>({uv.x(), uv.y()});
  });
  const Program joined = from_text(to_text(record([](const Float& x) { return x; }) & marked));
  EXPECT_EQ(joined.inputs()[0].interpolation, resource::Interpolation{});
  EXPECT_EQ(joined.inputs()[1].interpolation, (resource::Interpolation{true, true, false}));
  EXPECT_EQ(joined.outputs()[2].interpolation, (resource::Interpolation{false, false, true}));
}

TEST(Varyings, AreNotPackedIntoOnesWithOtherMarks) {
  const Program vertex = vertex_shader([](const Vec4& p) { return std::tuple{p, p.x(), p.y()}; });
  const Program fragment =
      fragment_shader([](const Float& a, const NoPerspective<Float>& b) { return Vec4(a + b); });
  EXPECT_THAT(error_of([&] { compile(vertex, fragment, Target::arb); }),
              HasSubstr("without perspective"));
}

TEST(BuiltInMistakes, NameTheLineAndTheCause) {
  const auto expect = [](Stage stage, const char* cause, void (*misuse)(), CallSite site = {}) {
    const auto shade = [&] { return misuse(), Vec4(); };
    EXPECT_THAT(error_of([&] {
                  if (stage == Stage::none) misuse();
                  if (stage == Stage::compute) compute_shader({1, 1, 1}, [&] { misuse(); });
                  compile(stage == Stage::vertex ? vertex_shader(shade) : fragment_shader(shade),
                          Target::arb);
                }),
                AllOf(HasSubstr(cause), HasSubstr("stages.cpp:" + std::to_string(site.line))));
  };
  expect(Stage::vertex, "0 to 7", [] { set_clip_distance(8, 1); });
  expect(Stage::fragment, "needs a vertex", [] { set_clip_distance(0, 1); });
  expect(Stage::vertex, "needs a fragment", [] { early_fragment_tests(); });
  expect(Stage::vertex, "a derivative needs", [] { dFdxFine(Float(1)); });
  expect(Stage::fragment, "needs a compute", [] { memoryBarrierShared(); });
  expect(Stage::fragment, "needs a compute", [] { subgroup_id(); });
  expect(Stage::compute, "vertex or fragment", [] { view_index(); });
  expect(Stage::compute, "0 to 3", [] { subgroupQuadBroadcast(Int(1), 4); });
  expect(Stage::compute, "0 to 127", [] { subgroupBroadcast(Int(1), -1); });
  expect(Stage::none, "a subgroup operation", [] { subgroupAdd(Int(1)); });
  expect(Stage::fragment, "no subgroups", [] { subgroupElect(); });
  expect(Stage::fragment, "no memory barriers", [] { memoryBarrier(); });
}

}  // namespace
}  // namespace shale::test
