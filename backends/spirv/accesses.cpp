// The instructions that read and write uniforms, arrays and buffers.
#include "ir/storage_access.hpp"
#include "spirv/instructions.hpp"
#include "spirv/spelling.hpp"
#include "support/diagnostics.hpp"

namespace shale::spirv {

using namespace ir;

namespace {

std::string_view feature_for_float_atomic(const Instruction& it) {
  if (it.atomic != Atomic::add || it.op == Op::image_atomic)
    internal_error("an atomic operation on floats was not lowered");
  return it.op == Op::atomic ? "shaderSharedFloat32AtomicAdd" : "shaderBufferFloat32AtomicAdd";
}

}  // namespace

Word Instructions::load(Pointer from, Type type) {
  return convert(type, from.type, emit(spv::OpLoad, from.type, from.id));
}

Word Instructions::uniform(const Global& global, Type type) {
  Memories& memories = globals_.memories;
  if (const Word constant = memories.constant(global)) return constant;
  return load(
      memories.holds(global) ? memories.point(global, {}) : globals_.uniform(global).point(module_),
      type);
}

Word Instructions::atomic(ValueId id, Word pointer, Operands values, Word value) {
  const Instruction& it = function_[id];
  if (it.type.scalar == ScalarType::f32) {
    module_.require(spv::CapabilityAtomicFloat32AddEXT);
    module_.require(feature_for_float_atomic(it));
  }
  const Word scope =
      module_.constant(uint_type, it.op == Op::atomic ? spv::ScopeWorkgroup : spv::ScopeDevice);
  const Word relaxed = module_.constant(uint_type, 0);
  if (it.atomic == Atomic::compare_swap)
    return emit(spv::OpAtomicCompareExchange, it.type, pointer, scope, relaxed, relaxed, value,
                operand(values[0]));
  return emit(atomic_opcode(it.atomic, it.type.scalar), it.type, pointer, scope, relaxed, value);
}

Word Instructions::access(ValueId id) {
  const Instruction& it = function_[id];
  const Operands in = function_.operands(id);
  const bool is_array = info(it.op).rule == Rule::array;
  const Place place = is_array ? arrays_[it.array()] : globals_.buffer(it.index);
  if (place.variable == 0) {
    std::vector<Word> indices;
    for (const Operand index : in) indices.push_back(operand(index));
    const Global& part = *function_.uniforms[function_.arrays[it.array()].uniform];
    return load(globals_.memories.point(part, indices), it.type);
  }
  if (it.op == Op::buffer_words) return emit(spv::OpArrayLength, it.type, place.variable, 0);
  if (it.op == Op::clear) {
    module_.code.add(
        spv::OpStore, place.variable,
        module_.null(module_.array(module_.type(place.type), function_.arrays[it.array()].size())));
    return 0;
  }
  const Word index[] = {operand(in[0].lane(0))};
  if (in.size() == 1) return load(place.point(module_, index), it.type);
  const Word value = operand(in.back());
  const Word pointer = place.point(module_, index).id;
  if (is_atomic(it.op)) return atomic(id, pointer, in.subspan(1), value);
  module_.code.add(spv::OpStore, pointer, value);
  return 0;
}

Word Instructions::access_storage(ValueId id) {
  const Instruction& it = function_[id];
  if (it.op == Op::storage_pointer) internal_error("storage_pointer was not lowered for SPIR-V");
  const Memories::Buffer buffer = globals_.memories.buffer(*function_.buffers[it.buffer()]);
  if (it.op == Op::storage_length) return emit(spv::OpArrayLength, it.type, buffer.variable, 0);
  std::vector<Word> steps;
  const Cursor end =
      follow_steps(function_, id, *buffer.elements,
                   [&](const Cursor& /*from*/, Operand index) { steps.push_back(operand(index)); });
  const Pointer pointer =
      Place{spv::StorageClassUniform, buffer.variable, end.type(), 0}.point(module_, steps);
  if (it.op == Op::storage_load) return load(pointer, it.type);
  const Operands values = function_.operands(id).subspan(steps.size());
  const Word value = operand(values.back());
  if (it.op == Op::storage_atomic) return atomic(id, pointer.id, values, value);
  module_.code.add(spv::OpStore, pointer.id, value);
  return 0;
}

}  // namespace shale::spirv
