// Results that once differed between the interpreter and OpenGL.
#include "shale/shale.hpp"
#include "support/common.hpp"

namespace shale::test {
namespace {

using testing::ElementsAre;

/// Checks one pixel on the interpreter, and on these targets with and without passes.
void expect_pixel(const Program& shader, Image::Pixel expected, std::span<const Target> targets) {
  use_gl();
  EXPECT_EQ(cpu::render(shader, 2, 2).at(1, 0), expected);
  for (const Target target : targets) {
    for (const Options& options :
         {Options{}, Options{.level = 0}, Options{.disabled = {"uniform-lifting"}}})
      EXPECT_EQ(gl::render(shader, 2, 2, target, options).at(1, 0), expected)
          << target_name(target) << " at level " << options.level;
  }
}
const auto targets_with_loops = std::span(drawable_targets).subspan(1);

TEST(Results, TheLargestUIntIsLargeWhereIntegersAreFloats) {
  const Uniform<UInt> n{"n", 5};
  const Uniform<UInt> most{"most", ~0U};
  expect_pixel(fragment_shader([&] {
                 UInt best = ~0U;
                 best = min(best, n);
                 const UInt chosen = select(n > 9, n, ~0U);
                 return Vec4(best, min(most, n - 1U), chosen > n, n + select(n > 2, -1U, 1U));
               }),
               {5, 4, 1, 4}, drawable_targets);
}

TEST(Results, ClearingAnArraySpendsNoneOfTheShadersTurns) {
  const Uniform<Int> turns{"turns", 1000};
  const Uniform<Int> at{"at", 3};
  expect_pixel(fragment_shader([&] {
                 Int sum;
                 SH_FOR (Int i = 0, i < turns, ++i) {
                   Array<Int, 256> counts;
                   counts[at] += 1;
                   sum += counts[at] + counts[i % 3];
                 }
                 return Vec4(sum);
               }),
               {1000, 1000, 1000, 1000}, targets_with_loops);
}

TEST(Results, ALoopMayCountDownToAMinimum) {
  const Uniform<Float> x{"x", 2.5};
  expect_pixel(fragment_shader([&] {
                 Vec4 turns;
                 const Int low = clamp(Int(x), 0, 9);
                 SH_FOR (Int i = 5, i >= low, --i) turns.x() += 1;
                 SH_FOR (Float f = 5, f > min(x, 9), f -= 1) turns.y() += 1;
                 SH_FOR (Int i = 12, i != select(Int(x) < 11, Int(x), 11), --i) turns.z() += 1;
                 SH_FOR (Int i = 5, true, --i) {
                   SH_IF (i - 1 < min(Int(x), 8)) SH_BREAK;
                   turns.w() += 1;
                 }
                 return turns;
               }),
               {4, 3, 10, 3}, targets_with_loops);
}

TEST(Results, ADepthIsClampedBeforeItIsCompared) {
  Image depths(1, 1);
  depths.at(0, 0)[0] = 5;
  const ShadowTexture2D map{"map", depths};
  expect_pixel(fragment_shader([&](Vec2 uv) {
                 return Vec4(texture(map, Vec3(uv, 3)), texture(map, Vec3(uv, 1)), 0, 0);
               }),
               {0, 1, 0, 0}, drawable_targets);
}

TEST(Results, ADiscardedFragmentRunsOnForItsNeighbours) {
  const Program shader = fragment_shader([] {
    const Float x = frag_coord().x();
    SH_IF (x < 1) discard();
    return Vec4(dFdx(x * x));
  });
  expect_pixel(shader, {2, 2, 2, 2}, {});
  EXPECT_THAT(cpu::render(optimize(shader), 2, 2).at(1, 1), ElementsAre(2, 2, 2, 2));
  EXPECT_THAT(cpu::render(shader, 2, 2).at(0, 0), ElementsAre(0, 0, 0, 0));
  EXPECT_THAT(gl::render(shader, 2, 2).at(1, 0), ElementsAre(2, 2, 2, 2));
}

TEST(Results, ADiscardedFragmentCannotLoopForEver) {
  const Program shader = fragment_shader([] {
    Float x = floor(frag_coord().x()) - 1;
    SH_WHILE (x != 0) {
      SH_IF (x < 0) discard();
      x -= 1;
    }
    return Vec4(1 + 0 * dFdy(x));
  });
  expect_pixel(shader, {1, 1, 1, 1}, {});
}

}  // namespace
}  // namespace shale::test
