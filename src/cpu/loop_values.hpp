// Finds the values that a loop carries in the cheaper ways.
#pragma once

#include "ir/function.hpp"

namespace shale::cpu {

enum class Carrying : std::uint8_t {
  /// A lane must keep its own while others go on.
  by_lane,
  /// No lane reads it once it has left, and all turn together, so the whole register is replaced.
  whole,
  /// It is also the same in all those lanes, as a counter is.
  narrow,
};

/// For each phi of a loop's header. `has_narrow_inputs` is true of a kernel's main function.
ir::IdMap<ir::ValueId, Carrying> find_carrying(const ir::Function& function,
                                               bool has_narrow_inputs);

}  // namespace shale::cpu
