#include "cpu/loop_values.hpp"

#include "ir/list_map.hpp"

namespace shale::cpu {

ir::IdMap<ir::ValueId, Carrying> find_carrying(const ir::Function& function,
                                               bool has_narrow_inputs) {
  using namespace ir;
  IdMap<ValueId, Carrying> carrying(function.value_count());
  if (!function.has_loops()) return carrying;
  for (const BlockId block : function.blocks()) {
    const std::span<const BlockId> edges = function.predecessors(block);
    if (function.is_loop_header(block) && edges.size() == 2 &&
        function[edges[1]].exit == Exit::close_loop)
      function.for_each_phi(block, [&](ValueId phi) { carrying[phi] = Carrying::narrow; });
  }
  ListMap<ValueId, ValueId> users(function.value_count());
  const auto note_read = [&](Operand operand, BlockId reader) {
    const ValueId id = operand.value;
    if (carrying[id] != Carrying::by_lane &&
        !function.encloses(function[function[id].block].previous, reader))
      carrying[id] = Carrying::by_lane;
  };
  for (const BlockId block : function.blocks()) {
    for (const ValueId id : function.instructions(block)) {
      for (std::uint32_t i = 0; i < function[id].operand_count; ++i) {
        note_read(function.operand(id, i),
                  function[id].op == Op::phi ? function.predecessors(block)[i] : block);
        users.add(function.operand(id, i).value, id);
      }
    }
    if (function[block].exit == Exit::open_if) note_read(function[block].condition, block);
  }

  IdMap<ValueId, bool> varies(function.value_count());
  Table<ValueId> pending;
  const auto mark = [&](ValueId id) {
    if (std::exchange(varies[id], true)) return;
    if (carrying[id] == Carrying::narrow) carrying[id] = Carrying::whole;
    pending.push_back(id);
  };
  for (const ValueId id : function.value_ids()) {
    const Op op = function[id].op;
    const bool may_be_narrow = info(op).foldable || op == Op::constant || op == Op::uniform ||
                               (op == Op::input && has_narrow_inputs) ||
                               carrying[id] == Carrying::narrow;
    if (!may_be_narrow) mark(id);
  }
  while (!pending.empty()) users.for_each(pending.pop(), mark);
  return carrying;
}

}  // namespace shale::cpu
