// Where each function is called, and what its callers read of its results.
#pragma once

#include "ir/module.hpp"

namespace shale::analysis {

struct Call {
  ir::Function* caller;
  ir::ValueId id;
  /// Its `result` instructions.
  std::vector<ir::ValueId> later_results{};
};

/// All the calls to one function.
struct Calls {
  std::vector<Call> sites;
  /// For each output.
  std::vector<ir::LaneMask> lanes_read;
};

/// Adds the calls that one function makes.
void list_calls(ir::Function& caller, ir::FunctionMap<Calls>& by_callee);

}  // namespace shale::analysis
