// Kernels beside hand-written GLSL that makes the same bounds checks.
#pragma once

#include <array>
#include <string>
#include <vector>

#include "shale/shale.hpp"

namespace shale::bench {

inline constexpr unsigned matrix_side = 192;
inline constexpr unsigned element_count = 1 << 19;

/// Each takes two buffers to read and one to write, of `element_count` floats, and `matrix_side`.
struct KernelSample {
  std::string name;
  Program program;
  /// Without its #version line.
  std::string glsl;
  std::array<unsigned, 2> group, groups;
};
std::vector<KernelSample> kernel_samples();

}  // namespace shale::bench
