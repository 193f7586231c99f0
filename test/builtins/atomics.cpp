// Float atomics and memory barriers. The addends are quarters, so their order does not matter.
#include "common.hpp"

namespace {
struct Tally {
  shale::Float total;
  shale::UInt count;
};
}  // namespace
SH_STRUCT(Tally, total, count);

namespace shale::test {
namespace {

struct PlainTally {
  float total;
  unsigned count;
};

void check_float_atomics(Runner* runner, const Options& options) {
  const Program in_buffers = compute_shader({16, 1, 1}, [](const Ptr<Float>& p) {
    const UInt i = global_id().x();
    atomicAdd(p[i % 2], Float(i) * 0.25);
    p[3 + i] = atomicAdd(p[2], 0.5) + atomicAdd(p[1000], 1);
  });
  std::vector<float> sums(3 + 32);
  sums[0] = -1;
  run_on(runner, {in_buffers, 32, options}, sums);
  std::sort(sums.begin() + 3, sums.end());
  std::vector<float> expected{59, 64, 16};
  for (int i = 0; i < 32; ++i) expected.push_back(0.5F * static_cast<float>(i));
  EXPECT_EQ(sums, expected);

  const Program in_shared_arrays = compute_shader({16, 1, 1}, [](const Ptr<Float>& p) {
    SharedArray<Float, 2> bins;
    const UInt i = local_index();
    SH_IF (i == 0U) {
      bins[1] = 0.75;
    }
    memoryBarrierShared();
    barrier();
    atomicAdd(bins[i % 3], -0.25);
    groupMemoryBarrier();
    barrier();
    p[i] = bins[i];
  });
  std::vector<float> bins(3, 9);
  run_on(runner, {in_shared_arrays, 16, options}, bins);
  EXPECT_THAT(bins, testing::ElementsAre(-1.5, -0.5, 0));

  const StorageBuffer<Tally> stored{"stored"};
  stored.write(std::vector<PlainTally>{{1, 2}});
  const StorageBuffer<Float> plain{"plain"};
  plain.resize(2);
  const bool has_fences = runner == nullptr || runner->target() != Target::wgsl;
  const Program beside_integers = compute_shader({16, 1, 1}, [&](const Ptr<Tally>& p) {
    atomicAdd(p->count, 1);
    atomicAdd(p->total, 0.25);
    if (has_fences) memoryBarrierBuffer();
    atomicAdd(stored[0].total, 0.75);
    atomicAdd(*(plain + 1), 0.25);
    if (has_fences) memoryBarrierImage();
    atomicAdd(stored[0].count, 2);
    if (has_fences) memoryBarrier();
  });
  std::vector<PlainTally> tallies{{0.5, 0}};
  // It also writes to the storage buffers, so it must run only once.
  runner != nullptr ? runner->run({beside_integers, 32, options}, tallies)
                    : cpu::run(beside_integers, 32, tallies);
  EXPECT_THAT(tallies[0], testing::FieldsAre(8.5, 32));
  EXPECT_THAT(stored.read<PlainTally>()[0], testing::FieldsAre(25, 66));
  EXPECT_THAT(plain.read<float>(), testing::ElementsAre(0, 8));
}

TEST(FloatAtomics, OnTheInterpreter) { check_float_atomics(nullptr, {}); }

TEST(FloatAtomics, OnTheHost) {
  const StorageBuffer<Float> stored{"stored"};
  stored.write(std::vector<float>{1.5});
  EXPECT_EQ(atomicAdd(stored[0], 2).value(), 1.5);
  EXPECT_EQ(atomicAdd(stored[1], 2).value(), 0);
  EXPECT_THAT(stored.read<float>(), testing::ElementsAre(3.5));
}

SHALE_ON_RUNNERS_WHERE(FloatAtomicsOnDrivers, has_kernels);

TEST_P(FloatAtomicsOnDrivers, AddByComparingAndSwapping) {
  check_float_atomics(&runner(), {});
  check_float_atomics(&runner(), {.level = 0});
}

TEST(FloatAtomics, AddNativelyWhereAsked) {
  Options native;
  native.float_atomics = true;
  const Program kernel = compute_shader({1, 1, 1}, [](const Ptr<Float>& p) { atomicAdd(*p, 1); });
  EXPECT_THAT(compile(kernel, Target::spirv_vulkan).layout().extensions, testing::IsEmpty());
  int devices = 0;
  for (Runner* runner : runners_where(is_vulkan)) {
    if (is_hlsl(*runner) || !runner->can_run(kernel, native)) continue;
    check_float_atomics(runner, native);
    ++devices;
  }
  EXPECT_GT(devices, 0);
}

}  // namespace
}  // namespace shale::test
