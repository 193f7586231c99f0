// Derivatives of kernels, which work on buffers of tangents or adjoints.
#include "diff/common.hpp"

namespace shale::test {
namespace {

using Floats = std::vector<float>;
SHALE_ON_RUNNERS_WHERE(KernelSlopes, has_kernels);

Program weighted_squares() {
  return compute_shader({4, 1, 1},
                        [](Ptr<Float> weight, Ptr<Int> powers, Ptr<Float> x, Ptr<Float> y) {
                          const UInt i = global_id().x();
                          Float product = weight[0];
                          SH_FOR (Int n = 0, n < powers[i], ++n) product *= x[i];
                          y[i] = product;
                        });
}

TEST_P(KernelSlopes, ManyReadersAddToOneAdjoint) {
  Floats weight{2}, x{1, 2, 3, 4, 5}, y(5, 7), weight_bar{100}, x_bar(5), y_bar{1, 1, 1, 1, 2};
  std::vector<int> powers{0, 1, 2, 3, 2};
  runner().run({diff::reverse(weighted_squares()), 5}, weight, powers, x, y, weight_bar, x_bar,
               y_bar);
  EXPECT_THAT(weight_bar, ElementsAre(100 + 1 + 2 + 9 + 64 + 50));
  EXPECT_THAT(x_bar, ElementsAre(0, 2, 12, 96, 40));
  EXPECT_THAT(y_bar, testing::Each(0));
  EXPECT_THAT(y, testing::Each(7));
}

TEST_P(KernelSlopes, ForwardModeWritesTangents) {
  Floats weight{2}, x{1, 2, 3}, y(3), d_weight{1}, dx{1, 1, 0.5}, dy(3, 9);
  std::vector<int> powers{0, 1, 2};
  runner().run({diff::forward(weighted_squares()), 3}, weight, powers, x, y, d_weight, dx, dy);
  EXPECT_THAT(y, ElementsAre(2, 4, 18));
  EXPECT_THAT(dy, ElementsAre(1, 4, 15));
}

TEST_P(KernelSlopes, AnInvocationMayOverwriteItsOwnElement) {
  const Program twice_squared = compute_shader({4, 1, 1}, [](Ptr<Float> x) {
    const UInt i = global_id().x();
    x[i] = x[i] * x[i];
    x[i] = x[i] * x[i];
  });
  Floats x{1, 2, 3}, x_bar{1, 1, 2};
  runner().run({diff::reverse(twice_squared), 3}, x, x_bar);
  EXPECT_THAT(x, ElementsAre(1, 2, 3));
  EXPECT_THAT(x_bar, ElementsAre(4, 32, 216));
}

TEST_P(KernelSlopes, PassThroughSharedArraysAndAtomicSums) {
  const Program neighbours = compute_shader({4, 1, 1}, [](Ptr<Float> x, Ptr<Float> total) {
    SharedArray<Float, 4> tile;
    tile[local_index()] = x[local_index()];
    barrier();
    atomicAdd(total[0], tile[local_index()] * tile[(local_index() + 1U) % 4U]);
  });
  Floats x{1, 2, 4, 8}, total{0}, x_bar(4), total_bar{3};
  runner().run({diff::reverse(neighbours), 4}, x, total, x_bar, total_bar);
  EXPECT_THAT(x_bar, ElementsAre(30, 15, 30, 15));
  EXPECT_THAT(total_bar, ElementsAre(3));
}

TEST(KernelRefusals, GiveTheLineAndTheReason) {
  const auto refusal = [](const auto& body) {
    return error_of([&] { diff::reverse(compute_shader({4, 1, 1}, body)); });
  };
  const int line = __LINE__ + 1;
  const auto shift = [](Ptr<Float> x) { x[global_id().x()] = x[global_id().x() + 1U]; };
  const std::string shifting = refusal(shift);
  EXPECT_THAT(shifting, HasSubstr("overwrites what another invocation may read"));
  EXPECT_THAT(shifting, HasSubstr("kernels.cpp:" + std::to_string(line)));
  EXPECT_THAT(refusal([](Ptr<Float> x) { x[local_index()] *= 2; }),
              HasSubstr("another invocation"));
  EXPECT_THAT(
      refusal([](Ptr<Float> x, Ptr<UInt> next, Ptr<Float> y) { y[atomicAdd(next[0], 1U)] = x[0]; }),
      HasSubstr("the result of an atomic"));
  EXPECT_THAT(refusal([](Ptr<Float> x, Ptr<Float> y, Int turns) {
                SharedArray<Float, 4> tile;
                SH_FOR (Int i = 0, i < turns, ++i) {
                  tile[local_index()] = x[i];
                  barrier();
                }
                y[local_index()] = tile[0];
              }),
              HasSubstr("runs each turn of a loop again"));
}

}  // namespace
}  // namespace shale::test
