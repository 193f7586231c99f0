#include "scene.hpp"

namespace shale::test {
namespace {

using testing::Each;
using testing::ElementsAre;
using testing::HasSubstr;

TEST(SpecConstant, StaysOneInSpirvAndIsFoldedElsewhere) {
  SpecConstant<Int> taps{"taps", 4, 7};
  const Program shader = fragment_shader([&] { return Vec4(Float(taps * 25)); });
  for (const Program& program : {shader, from_text(to_text(optimize(shader)))}) {
    const Layout layout = compile(program, Target::spirv_vulkan).layout();
    ASSERT_EQ(layout.spec_constants.size(), 1U);
    EXPECT_EQ(layout.spec_constants[0].id, 7U);
    EXPECT_FALSE(layout.block.declared);
    EXPECT_THAT(compile(program, Target::glsl330).text(), HasSubstr("vec4(100.0)"));
  }
  taps = 2;
  EXPECT_THAT(compile(shader, Target::glsl330).text(), HasSubstr("vec4(50.0)"));
  EXPECT_TRUE(compile(shader, Target::glsl330).layout().uniforms.empty());
}

TEST(SpecConstant, MistakesNameTheLineAndBothSides) {
  const SpecConstant<Float> near{"near", 1, 3};
  const SpecConstant<Float> far{"far", 2, 3};
  const Program shader = fragment_shader([&] { return Vec4(near * far); });
  EXPECT_THAT(error_of([&] { compile(shader, Target::spirv_gl); }),
              testing::AllOf(HasSubstr("constants.cpp:"),
                             HasSubstr(R"("near" and "far" both have the id 3)")));
  SpecConstant<UInt> width{"width", 8U, 0};
  const Program kernel = compute_shader({width, 2, 1}, [] {});
  width = 1000U;
  EXPECT_THAT(error_of([&] { compile(kernel, Target::glsl430); }), HasSubstr("1000 x 2 x 1"));
  EXPECT_THAT(error_of([&] { cpu::run(kernel, 1); }), HasSubstr("1000 x 2 x 1"));
}

SHALE_ON_EVERY_RUNNER(SpecConstants);

TEST_P(SpecConstants, HaveTheirPresentValues) {
  SpecConstant<Int> taps{"taps", 4, 7};
  const SpecConstant<Float> gain{"gain", 0.5F, 0};
  const SpecConstant<Boolean> is_on{"is_on", true, 1};
  const Uniform<Float> step{"step", 2};
  taps = 3;
  const auto body = [&]() -> std::vector<Float> {
    Float sum = 0;
    SH_FOR (Int i = 0, i < taps, ++i) {
      sum += step * gain + Float(i);
    }
    return {sum, select(is_on, gain, -gain), select(!is_on, gain, -gain)};
  };
  EXPECT_THAT(on_host(body), ElementsAre(6, 0.5, -0.5));
  EXPECT_THAT(interpreted(body), ElementsAre(6, 0.5, -0.5));
  EXPECT_THAT(runner().evaluate(body, {}), ElementsAre(6, 0.5, -0.5));
}

SHALE_ON_RUNNERS_WHERE(SpecializedGroups, has_kernels);

TEST_P(SpecializedGroups, TakeThePresentSize) {
  SpecConstant<UInt> width{"width", 2U, 5};
  const Program kernel = compute_shader({width, 2, 1}, [&](const Ptr<UInt>& counts) {
    // The bounds check here would be needless at the default size.
    SharedArray<UInt, 4> seen;
    atomicAdd(seen[local_index()], 1U);
    SharedArray<UInt, 20> total;
    atomicAdd(total[19], 1U);
    barrier();
    counts[global_id().x() + 8U * global_id().y()] = total[19] + 100U * seen[local_index()];
  });
  width = 4U;
  for (const Program& program : {kernel, from_text(to_text(optimize(kernel)))}) {
    std::vector<std::uint32_t> host(16);
    std::vector<std::uint32_t> device(16);
    cpu::run(program, {8, 2}, host);
    runner().run({program, {8, 2}}, device);
    EXPECT_THAT(std::span(host).first(8), Each(108));
    EXPECT_THAT(std::span(host).last(8), Each(8));
    EXPECT_EQ(device, host);
    EXPECT_EQ(compile(program, target()).layout().group_size_ids[0],
              is_spirv(target()) || target() == Target::wgsl ? 5 : -1);
  }
}

}  // namespace
}  // namespace shale::test
