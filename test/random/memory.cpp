// The optimizer's rules on memory, subgroups and specialization constants, on random kernels.
#include "random/checking.hpp"
#include "random/memory_kernel.hpp"
#include "runners/on_runners.hpp"

namespace shale::test {
namespace {

Dialect with_subgroups(std::uint32_t /*seed*/) { return {Flavour::subgroups}; }

Numbers interpreted(const MemoryKernel& kernel, const Program& program) {
  return kernel.results_of(
      [&](std::vector<int>& argument) { cpu::run(program, MemoryKernel::invocations, argument); });
}

TEST(RandomMemory, TheOptimizedKernelAgreesWithTheRecordedOne) {
  for_random_programs(one_in(6), with_subgroups, [](const Script& script, std::uint32_t seed) {
    MemoryKernel kernel(script);
    const Program optimized = optimize(kernel.program(), random_options(seed));
    // Neither may have been taken for a constant.
    kernel.resources.constant = 3;
    kernel.resources.block = 5;
    return difference("the optimized kernel", interpreted(kernel, optimized),
                      interpreted(kernel, kernel.program()));
  });
}

TEST(RandomMemory, SpirvForOneDefaultAgreesWithSpirvForAnother) {
  const auto check = [](const Script& script, std::uint32_t /*seed*/) -> std::string {
    MemoryKernel kernel(script);
    const auto words_for = [&](int value) {
      kernel.resources.constant = value;
      return compile(kernel.program(), Target::spirv_vulkan).words();
    };
    const std::vector<std::uint32_t> first = words_for(1001);
    std::vector<std::uint32_t> second = words_for(2002);
    const auto stated = std::ranges::mismatch(second, first).in1;
    if (stated != second.end() && *stated == 2002) *stated = 1001;
    return first == second ? "" : "more than the default value differs";
  };
  for_random_programs(one_in(60), with_subgroups, check);
}

SHALE_ON_RUNNERS_WHERE(RandomMemoryOnDrivers, has_kernels);

TEST_P(RandomMemoryOnDrivers, EachAgreesWithTheInterpreter) {
  const auto dialect = [](std::uint32_t /*seed*/) {
    const bool has_subgroups = target() == Target::spirv_vulkan || target() == Target::wgsl;
    return Dialect{has_subgroups ? Flavour::subgroups : Flavour::memory};
  };
  for_random_programs(one_in(200), dialect, [](const Script& script, std::uint32_t seed) {
    MemoryKernel kernel(script, target());
    kernel.resources.block = 5;
    const Numbers on_device = kernel.results_of([&](std::vector<int>& argument) {
      runner().run({kernel.program(), MemoryKernel::invocations, random_options(seed)}, argument);
    });
    return difference(runner().name(), on_device, interpreted(kernel, kernel.program()));
  });
}

}  // namespace
}  // namespace shale::test
