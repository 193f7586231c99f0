#include "lower/float_atomics.hpp"

namespace shale::lower {
namespace {

using namespace ir;

/// Redoes a scalar access to memory that now holds `stored` where the access has a float.
void access_as_integer(Function& function, ValueId id, ScalarType stored) {
  const Instruction it = function[id];
  Builder builder(function);
  builder.move_before(id);
  const Term last(builder, function.operands(id).back());
  if ((it.type == no_type ? last.type() : it.type) != float_type) return;
  const Operand place = function.operand(id, 0);
  const bool is_array = ir::info(it.op).rule == Rule::array;
  const Operation load{
      is_array ? Op::load : Op::buffer_load, vector_type(stored), it.index, {}, true};
  if (it.type == no_type) {
    function.set_operands(id, std::array<Operand, 2>{place, last.bits_as(stored)});
  } else if (it.op == load.op) {
    function.replace(id, last.with(builder.emit(load, {place})).bits_as(ScalarType::f32));
  } else {
    function.replace(id, add_by_swapping(builder, load, it.op, {place}, last));
  }
}

}  // namespace

Term add_by_swapping(Builder& builder, Operation load, Op atomic, std::vector<Operand> place,
                     Term addend) {
  // A jump can only end a block.
  builder.move_to_end(builder.split(Exit::next));
  const Operand first = builder.emit(load, place);
  builder.begin_loop();
  const Term expected = addend.with(builder.emit({Op::phi, load.type}, {first, first}));
  place.insert(place.end(),
               {expected, (expected.bits_as(ScalarType::f32) + addend).bits_as(load.type.scalar)});
  const Term found =
      addend.with(builder.emit({atomic, load.type, load.index, Atomic::compare_swap, true}, place));
  builder.jump_if(found.equals(expected), Jump::break_loop);
  builder.function().operands(Operand(expected).value)[1] = found;
  builder.end_loop();
  return expected.bits_as(ScalarType::f32);
}

bool swap_float_atomics(Module& module, std::vector<BufferUse>& buffers, bool is_native) {
  const auto element_of = [&](Function& function, const Instruction& it) -> ScalarType& {
    return ir::info(it.op).rule == Rule::array
               ? function.arrays[it.array()].type.scalar
               : std::ranges::find(buffers, it.index, &BufferUse::number)->scalar;
  };
  bool changed = false;
  for (Function& function : module.functions()) {
    function.for_each_instruction([&](ValueId id) {
      const Instruction& it = function[id];
      if ((it.op != Op::atomic && it.op != Op::buffer_atomic) || it.type != float_type) return;
      ScalarType& element = element_of(function, it);
      if (element == ScalarType::f32 && !is_native) element = ScalarType::u32;
      changed |= element != ScalarType::f32;
    });
  }
  if (!changed) return false;
  for (Function& function : module.functions()) {
    std::vector<ValueId> accesses;
    function.for_each_instruction([&](ValueId id) {
      const Instruction& it = function[id];
      const Rule rule = ir::info(it.op).rule;
      const bool is_shared = rule == Rule::array && function.arrays[it.array()].is_shared();
      if ((is_shared || (rule == Rule::buffer && it.op != Op::buffer_words)) &&
          is_integer(element_of(function, it)))
        accesses.push_back(id);
    });
    for (const ValueId id : accesses)
      access_as_integer(function, id, element_of(function, function[id]));
  }
  return true;
}

}  // namespace shale::lower
