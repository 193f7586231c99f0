// Filters one level of a 2D texture, for a whole batch.
#pragma once

#include "cpu/code.hpp"

namespace shale::cpu {

struct alignas(64) Filtering {
  /// Of the level that each lane reads.
  float width[batch_size], height[batch_size];
  const float* texels[batch_size];
  /// Zero if all read the same, which then fills only the first vector of those. Else all ones.
  std::size_t lane_mask;
  const float *u, *v;
  int offset[2];
  Wrap wrap[2];
  Filter filter;
  Mask lanes;
};

/// Writes the four channels. Returns false, having written nothing, if a coordinate is so far away
/// that floats cannot count the texels to it.
bool filter_level(const Filtering& job, float* const* channels);

}  // namespace shale::cpu
