// A shader's data arrives where its layout says: uniforms, attributes, colours, buffers and images.
#include <numeric>

#include "common.hpp"

using namespace shale;
using namespace shale::test;

namespace {

SHALE_ON_EVERY_RUNNER(Binding);

TEST_P(Binding, UniformsOfEveryShapeLooseOrInABlock) {
  const Uniform<Float> scalar{"scalar", 1};
  const Uniform<Vec3> vector{"vector", Vec3(0, 0, 2)};
  const Uniform<Bool> flag{"flag", true};
  const Uniform<Mat2x3> matrix{"matrix", Mat2x3(0, 0, 0, 0, 4, 0)};
  const Uniform<IVec2> ints{"ints", IVec2(0, -5)};
  const Uniform<Array<Vec2, 3>> array{"array", {Vec2(0), Vec2(0), Vec2(0, 6)}};
  const Uniform<UInt> index{"index", 2};
  const Uniform<Float> endless{"endless", -std::numeric_limits<float>::infinity()};
  const auto read = [&] {
    return std::vector<Float>{
        scalar,          vector.z(),       Float(flag),           matrix[1].y(),
        Float(ints.y()), array[index].y(), Float(endless < -1e38)};
  };
  for (const bool in_block : {false, true}) {
    Options options = without_lifting();
    options.uniform_block = in_block;
    EXPECT_THAT(runner().evaluate(read, options), testing::ElementsAre(1, 2, 1, 4, -5, 6, 1));
  }
}

TEST_P(Binding, AttributesTexturesAndColoursAtTheirPlacements) {
  Image texel(1, 1);
  texel.at(0, 0) = {7, 8, 9, 10};
  const Texture2D map{"map", texel};
  const Uniform<Float> gain{"gain", 2};
  const Program vertex = name_inputs(vertex_shader([&](Vec2 p, Mat2 m, Int n) {
                                       return std::tuple{Vec4(p, 0, 1), m[1] * gain, Float(n)};
                                     }),
                                     {"p", "m", "n"});
  const Program fragment = fragment_shader([&](Vec2 column, Float n) {
    output("first", Vec3(column, n));
    output("second", texture(map, Vec2(0.5)) * gain);
  });
  const int set = target() == Target::spirv_vulkan || target() == Target::wgsl ? 2 : 0;
  Options options = without_lifting();
  options.placements = {{"m", 9}, {"n", 6}, {"map", 3, set}, {"first", 1}, {"second", 0}};
  const Frame frame = runner().draw({.fragment = fragment,
                                     .vertex = vertex,
                                     .geometry = {gl::Primitive::triangle_strip,
                                                  4,
                                                  1,
                                                  {{{-1, -1, 3, -1, -1, 3, 3, 3}},
                                                   {{1, 2, 3, 4}, gl::Rate::per_instance},
                                                   {{-5, -5, -5, -5}}}},
                                     .options = options});
  const auto near = [](const std::vector<double>& numbers) {
    return testing::Pointwise(testing::DoubleNear(1e-5), numbers);
  };
  EXPECT_THAT(frame.numbers(0), near({14, 16, 18, 20}));
  EXPECT_THAT(frame.numbers(1), near({6, 8, -5, 0}));
}

SHALE_ON_RUNNERS_WHERE(Kernels, has_kernels);

TEST_P(Kernels, ShareMemoryAndCountAcrossGroups) {
  const Program sum_by_group =
      compute_shader({4, 1, 1}, [](Ptr<Int> in, Ptr<Int> sums, Ptr<UInt> count, Int scale) {
        SharedArray<Int, 1> sum;
        atomicAdd(sum[0], in[global_id().x()] * scale);
        barrier();
        SH_IF (local_index() == 0) sums[group_id().x()] = sum[0];
        atomicAdd(count[0], 1U);
      });
  std::vector<std::int32_t> in(10);
  std::iota(in.begin(), in.end(), 1);
  std::vector<std::int32_t> sums{7, 7, 7, 7};
  std::vector<std::uint32_t> count{100};
  runner().run({sum_by_group, in.size()}, in, sums, count, -2);
  // The last group reads zeros beyond the buffer's end.
  EXPECT_THAT(sums, testing::ElementsAre(-20, -52, -38, 7));
  EXPECT_THAT(count, testing::ElementsAre(112));
}

TEST_P(Kernels, SampleOneTextureAndStoreToAnother) {
  const Texture2D from{"from", noise(3, 2, 1)[0]};
  const Texture2D to{"to", Image(3, 2)};
  const Program mirror = compute_shader({2, 2, 1}, [&] {
    const IVec2 at(global_id().xy());
    imageStore(to, at, texelFetch(from, IVec2(max(2 - at.x(), 0), at.y()), 0));
  });
  runner().run({mirror, {3, 2}});
  const Image source = from.image();
  const Image stored = to.image();
  for (int i = 0; i < 6; ++i) EXPECT_EQ(stored.at(i % 3, i / 3), source.at(2 - i % 3, i / 3)) << i;
}

}  // namespace
