#include "analysis/calls.hpp"

namespace shale::analysis {

using namespace ir;

void list_calls(Function& caller, FunctionMap<Calls>& by_callee) {
  if (!caller.has(Op::call)) return;
  IdMap<ValueId, LaneMask> lanes(caller.value_count());
  for (const BlockId block : caller.blocks()) {
    const auto read = [&](Operand operand) { lanes[operand.value] |= operand.swizzle.mask(); };
    for (const ValueId id : caller.instructions(block)) {
      if (caller[id].op != Op::result) std::ranges::for_each(caller.operands(id), read);
    }
    if (caller[block].exit == Exit::open_if) read(caller[block].condition);
  }
  IdMap<ValueId, std::uint32_t> site_of(caller.value_count());
  caller.for_each_instruction([&](ValueId id) {
    const Op op = caller[id].op;
    if (op != Op::call && op != Op::result) return;
    const ValueId call = op == Op::call ? id : caller.operand(id, 0).value;
    const Function& callee = caller.callee_of(caller[call]);
    Calls& calls = by_callee[&callee];
    calls.lanes_read.resize(callee.outputs.size());
    if (op == Op::call) {
      site_of[id] = size_of(calls.sites);
      calls.sites.push_back({&caller, id});
    } else {
      calls.sites[site_of[call]].later_results.push_back(id);
    }
    if (!callee.outputs.empty())
      calls.lanes_read[op == Op::call ? 0 : caller[id].index] |= lanes[id];
  });
}

}  // namespace shale::analysis
