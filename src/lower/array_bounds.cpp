// A load that may be out of range reads element 0 and gives zero. A write goes inside an `if`.
#include "lower/lower.hpp"
#include "lower/term.hpp"

namespace shale::lower {

using namespace ir;

bool check_array_bounds(Function& function, const Capabilities& has) {
  if (function.arrays.empty()) return false;
  Builder builder(function);
  bool changed = false;
  function.for_each_instruction([&](ValueId id) {
    const Instruction it = function[id];
    if (ir::info(it.op).rule != Rule::array || it.op == Op::clear) return;
    const Extents extents = function.arrays[it.array()].extents;
    builder.move_before(id);
    Term is_inside(builder, function.constant(bool_type, 1));
    Term flat(builder, function.operand(id, 0));
    for (std::uint32_t i = 0; i < extents.size(); ++i) {
      const Term index(builder, function.operand(id, i));
      if (i > 0) flat = flat * extents[i] + index;
      if (it.in_bounds) continue;
      is_inside = is_inside && (has.integers ? index.as(ScalarType::u32) < extents[i]
                                             : index >= 0 && index < extents[i]);
    }
    function[id].in_bounds = true;
    if (is_inside.is(1) && extents.size() == 1) return;
    changed = true;
    if (is_inside.is(0))
      return it.type == no_type ? function.remove(id)
                                : function.replace(id, function.constant(it.type, 0));

    std::vector<Operand> operands{it.op == Op::load ? is_inside.select(flat, flat.number(0))
                                                    : flat};
    for (const Operand value : function.operands(id).subspan(extents.size()))
      operands.push_back(value);
    const Operation access = function[id];
    if (is_inside.is(1)) return function.set_operands(id, operands);
    if (it.op == Op::load)
      return function.replace(
          id, zero_unless(builder, is_inside, flat.with(builder.emit(access, operands))));
    builder.begin_if(is_inside);
    const Operand old = builder.emit(access, operands);
    builder.begin_else();
    builder.end_if();
    it.type == no_type ? function.remove(id)
                       : function.rewrite(id, Op::phi, {old, function.constant(it.type, 0)});
  });
  for (const ArrayId id : function.arrays.ids())
    function.arrays[id].extents = {function.arrays[id].size()};
  return changed;
}

}  // namespace shale::lower
