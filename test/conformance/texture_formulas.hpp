// OpenGL's rules for sampling, in double precision. It shares nothing with the
// library's sampler, and is written for plainness.
#pragma once

#include <array>
#include <optional>
#include <vector>

#include "shale/shale.hpp"

namespace shale::test {

using Triple = std::array<double, 3>;
using Colour = std::array<double, 4>;

struct ExactTexture {
  /// Slices, or the faces of a cube. Every size is a power of two.
  std::vector<Image> layers;
  bool is_cube = false, is_shadow = false;
  Sampler sampler{};
  /// SwiftShader's fault: where two levels are blended, the second gets the first's offset as well
  /// as its own.
  bool repeats_offset = false;

  /// The depth of a cube is 1.
  [[nodiscard]] std::array<int, 3> size(int level) const;
  [[nodiscard]] Colour texel(std::array<int, 3> position, int level, std::size_t face = 0) const;
  /// The level at which the longer of two steps from `p` is one texel. On a cube, they must stay
  /// in the plane of the face.
  [[nodiscard]] double level_of(Triple p, Triple dx, Triple dy) const;
  /// Nothing where the filter would reach over the edge of a cube's face.
  [[nodiscard]] std::optional<Colour> sample(Triple p, double reference, double level,
                                             std::array<int, 3> offset) const;
};

}  // namespace shale::test
