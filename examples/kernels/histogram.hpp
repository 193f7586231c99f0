// Counts with atomics: in shared memory first, so that a group touches each global bin only once.
#pragma once

#include "shale/shale.hpp"

namespace histogram {

using namespace shale;

inline constexpr unsigned bin_count = 32;

/// Adds each pixel's luma to one of the bins, which span 0 to 1. The end bins take what is outside.
inline Program kernel() {
  return compute_shader({256, 1, 1}, [](Ptr<Vec4> pixels, Ptr<UInt> bins) {
    SharedArray<UInt, bin_count> counts;
    const UInt i = global_id().x();
    SH_IF (i < pixels.size()) {
      const Float luma = dot(pixels[i].rgb(), Vec3(0.2126, 0.7152, 0.0722));
      atomicAdd(counts[Int(clamp(luma * bin_count, 0, bin_count - 1))], 1);
    }
    barrier();
    const UInt bin = local_index();
    SH_IF (bin < bin_count) {
      atomicAdd(bins[bin], counts[bin]);
    }
  });
}

}  // namespace histogram
