// Finds what changes when the inputs do. Everything else needs no derivative.
#pragma once

#include "diff/buffers.hpp"
#include "ir/module.hpp"

namespace shale::diff {

struct Activity {
  /// A function has one derivative, for the inputs that any of its calls makes active.
  std::vector<bool> inputs;
  ir::IdMap<ir::ValueId, bool> values;
  ir::IdMap<ir::ArrayId, bool> arrays;
  /// Only a kernel's main function has any.
  Buffers buffers;

  /// A call, or a write, is active if it is given something that is.
  [[nodiscard]] bool has(ir::ValueId id) const { return values.contains(id) && values[id]; }
};

/// For the main function, and each that it passes something active. Refuses what loses a
/// derivative.
ir::FunctionMap<Activity> find_activity(const ir::Module& module, std::vector<bool> inputs);

/// Whether a call is to a derivative that the user gave. Its arguments then pass their changes on
/// only through `seed`s, and its results are themselves the changes.
bool is_seeded(const ir::Function& function, ir::ValueId call);
/// Whether a call passes something active as this argument.
bool passes_change(const ir::Function& function, const Activity& activity, ir::ValueId call,
                   std::uint32_t position);

}  // namespace shale::diff
