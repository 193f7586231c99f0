#include "printer/discards.hpp"

#include "analysis/counter.hpp"

namespace shale::printer {

using namespace ir;

bool may_discard(const Module& module) {
  for (const Function& function : module.functions()) {
    for (const BlockId id : function.blocks()) {
      if (function[id].jump == Jump::discard) return true;
    }
  }
  return false;
}

bool may_be_endless(const Function& function, BlockId opener) {
  // A longer count would be slow to find, and the test is harmless.
  constexpr std::uint32_t most_turns = 4096;
  if (function[function[opener].next].predecessor_count == 1) return false;
  const std::optional<analysis::Counter> counter = analysis::find_counter(function, opener);
  return !counter || !analysis::count_turns(function, *counter, most_turns);
}

bool needs_discarded_flag(const Module& module) {
  if (!may_discard(module)) return false;
  for (const Function& function : module.functions()) {
    for (const BlockId id : function.blocks()) {
      if (function[id].exit == Exit::open_loop && may_be_endless(function, id)) return true;
    }
  }
  return false;
}

}  // namespace shale::printer
