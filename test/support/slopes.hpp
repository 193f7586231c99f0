#pragma once

#include <string>
#include <vector>

#include "shale/program.hpp"

namespace shale::test {

/// Compares both modes of differentiation with central differences, for one direction and one set
/// of weights that `seed` chooses.
struct SlopeCheck {
  /// The point is at a kink, or nothing there is finite.
  bool is_unsuitable = false;
  /// Empty if they agree.
  std::string fault{};
};
SlopeCheck check_slopes(const Program& f, const Program& forward, const Program& reverse,
                        const std::vector<double>& inputs, std::uint32_t seed);

}  // namespace shale::test
