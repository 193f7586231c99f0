// Programs that can be made at any size.
#pragma once

#include <functional>
#include <vector>

#include "shale/shale.hpp"

namespace shale::bench {

struct Shape {
  const char* name;
  /// Records about this many operations, not counting its SH_ constructs.
  std::function<Program(int operations, Target target)> record;
  /// The largest size that is counted on ARB, which limits how much it unrolls.
  int largest_on_arb = 100'000;
  /// The targets that cannot express it.
  std::vector<Target> impossible_on{};
};

const std::vector<Shape>& shapes();

}  // namespace shale::bench
