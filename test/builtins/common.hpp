#pragma once

#include "runners/on_runners.hpp"
#include "shale/resources.hpp"
#include "support/executors.hpp"
#include "support/validate.hpp"

namespace shale::test {

inline bool is_vulkan(Target target) { return target == Target::spirv_vulkan; }

/// Runs a kernel with one buffer, on a runner or, without one, on the processor.
template <class T>
void run_on(Runner* runner, const Launch& launch, std::vector<T>& buffer) {
  runner != nullptr ? runner->run(launch, buffer)
                    : run_both_ways(launch.kernel, launch.extent, buffer);
}

}  // namespace shale::test
