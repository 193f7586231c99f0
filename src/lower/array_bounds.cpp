// A load that may be out of range reads element 0 and gives zero. A write goes inside an `if`.
#include "lower/lower.hpp"
#include "lower/term.hpp"

namespace shale::lower {

using namespace ir;

namespace {

/// An array in a block is declared with all of its dimensions.
bool keeps_rank(const Function& function, const ir::Array& array, const Capabilities& has) {
  return array.storage == Storage::uniform &&
         is_in_declared_block(*function.uniforms[array.uniform], has);
}

}  // namespace

bool is_in_declared_block(const Global& uniform, const Capabilities& has) {
  return uniform.block != nullptr &&
         (uniform.block->use == Memory::Use::uniform_block || has.push_constants);
}

bool check_array_bounds(Function& function, const Capabilities& has) {
  if (function.arrays.empty()) return false;
  Builder builder(function);
  bool changed = false;
  function.for_each_instruction([&](ValueId id) {
    const Instruction it = function[id];
    if (ir::info(it.op).rule != Rule::array || it.op == Op::clear) return;
    const Extents extents = function.arrays[it.array()].extents;
    const bool is_flattened = !keeps_rank(function, function.arrays[it.array()], has);
    builder.move_before(id);
    Term is_inside(builder, function.constant(bool_type, 1));
    std::vector<Operand> operands;
    for (std::uint32_t i = 0; i < extents.size(); ++i) {
      const Term index(builder, function.operand(id, i));
      if (i > 0 && is_flattened) {
        operands[0] = index.with(operands[0]) * extents[i] + index;
      } else {
        operands.push_back(index);
      }
      // A constant outside would not compile, even where it is never reached.
      if (it.in_bounds && !function.is_constant(index)) continue;
      is_inside = is_inside && (has.integers ? index.as(ScalarType::u32) < extents[i]
                                             : index >= 0 && index < extents[i]);
    }
    function[id].in_bounds = true;
    if (is_inside.is(1) && extents.size() == operands.size()) return;
    changed = true;
    if (is_inside.is(0))
      return it.type == no_type ? function.remove(id)
                                : function.replace(id, function.constant(it.type, 0));

    for (Operand& index : operands) {
      const bool is_safe = !is_flattened && function.is_constant(index);
      if (it.op == Op::load && !is_safe)
        index =
            is_inside.select(is_inside.with(index), is_inside.with(function.constant(int_type, 0)));
    }
    for (const Operand value : function.operands(id).subspan(extents.size()))
      operands.push_back(value);
    const Operation access = function[id];
    if (is_inside.is(1)) return function.set_operands(id, operands);
    if (it.op == Op::load)
      return function.replace(
          id, zero_unless(builder, is_inside, is_inside.with(builder.emit(access, operands))));
    builder.begin_if(is_inside);
    const Operand old = builder.emit(access, operands);
    builder.begin_else();
    builder.end_if();
    it.type == no_type ? function.remove(id)
                       : function.rewrite(id, Op::phi, {old, function.constant(it.type, 0)});
  });
  for (const ArrayId id : function.arrays.ids()) {
    ir::Array& array = function.arrays[id];
    if (!keeps_rank(function, array, has)) array.extents = {array.size()};
  }
  return changed;
}

}  // namespace shale::lower
