#include "spirv/instructions.hpp"

#include <spirv/unified1/GLSL.std.450.h>

#include "ir/builder.hpp"
#include "spirv/spelling.hpp"
#include "support/diagnostics.hpp"

namespace shale::spirv {

using namespace ir;

namespace {

bool is_float(Type type) { return type.scalar == ScalarType::f32; }

}  // namespace

Instructions::Instructions(Module& module, const Function& function, Globals& globals,
                           const Signatures& signatures)
    : module_(module),
      function_(function),
      globals_(globals),
      signatures_(signatures),
      arrays_(function.arrays.size()),
      block_(function.entry()),
      results_(function.value_count()),
      lane_uses_(function.value_count()) {
  if (const auto own = signatures.find(&function); own != signatures.end()) {
    signature_ = &own->second;
    returned_.resize(function.outputs.size());
  }
  for (const ArrayId id : arrays_.ids()) arrays_[id] = globals.array(function, id);
  if (function.has_branches()) count_lane_uses();
  for (const ValueId id : function.value_ids()) {
    const Instruction& it = function[id];
    if (!is_leaf(it.op)) break;  // renumbering puts the leaves first
    if (it.op == Op::uniform) results_[id] = uniform(*function.uniforms[it.uniform()], it.type);
    if (it.op == Op::input) {
      results_[id] = signature_ != nullptr
                         ? signature_->input(module, it.index)
                         : emit(spv::OpLoad, it.type, globals.ports.inputs[it.index]);
    }
    if (it.op == Op::builtin)
      results_[id] = load(globals.ports.builtin(it.builtin()).point(module), it.type);
    if (it.op != Op::constant) extract_shared_lanes(id);
  }
}

void Instructions::count_lane_uses() {
  function_.for_each_instruction([&](ValueId id) {
    if (function_[id].op == Op::vector) return;  // it may shuffle instead
    for (const Operand read : function_.operands(id)) {
      if (read.size() != 1) continue;
      LaneUses& uses = lane_uses_[read.value];
      if (has_lane(uses.once, read.swizzle[0])) uses.twice |= read.swizzle.mask();
      uses.once |= read.swizzle.mask();
    }
  });
}

void Instructions::extract_shared_lanes(ValueId id) {
  const Swizzle lanes = Swizzle::of(lane_uses_[id].twice);
  for (unsigned i = 0; i < lanes.size(); ++i) operand(function_.whole(id).lane(lanes[i]));
}

Word Instructions::operand(Operand operand) {
  const auto constant = [&] { return module_.constant(function_.constant_of(operand)); };
  if (function_.is_whole(operand)) {
    Word& result = results_[operand.value];
    if (result == 0 && function_.is_constant(operand)) result = constant();
    return result;
  }
  if (function_.is_constant(operand)) return constant();
  const Rearranged known = rearranged_[operand.key()];
  if (known.id != 0 && function_[block_].order <= known.scope_end) return known.id;
  const Word id = rearranged(operand);
  rearranged_[operand.key()] = {id, function_[block_].scope_end};
  return id;
}

Word Instructions::rearranged(Operand read) {
  const Type type = function_.type_of(read);
  if (read.negated) {
    return emit(is_float(type)            ? spv::OpFNegate
                : is_integer(type.scalar) ? spv::OpSNegate
                                          : spv::OpLogicalNot,
                type, operand(-read));
  }
  const Word whole = results_[read.value];
  if (type.rows == 1) return emit(spv::OpCompositeExtract, type, whole, read.swizzle[0]);
  const bool from_scalar = function_[read.value].type.rows == 1;
  const Word id = from_scalar ? emit(spv::OpCompositeConstruct, type)
                              : emit(spv::OpVectorShuffle, type, whole, whole);
  for (unsigned i = 0; i < type.rows; ++i)
    module_.code.extend({from_scalar ? whole : read.swizzle[i]});
  return id;
}

Word Instructions::vector(ValueId id) {
  const Type type = function_[id].type;
  const Operands parts = function_.operands(id);
  // One shuffle does if the lanes come from two vectors, and one insert if all but one stay put.
  const auto source_of = [&](Operand part) {
    return function_.is_constant(part) ? part : function_.whole(part.value);
  };
  const Operand first = source_of(parts[0]);
  Operand second = first;
  bool shuffles = true;
  Word lanes[4];
  unsigned count = 0;
  for (const Operand part : parts) {
    const Operand source = source_of(part);
    if (source != first && second == first) second = source;
    shuffles &= source.size() > 1 && (source == first || source == second) &&
                (!part.negated || function_.is_constant(part));
    for (unsigned i = 0; i < part.size(); ++i)
      lanes[count++] = (source == first ? 0 : first.size()) +
                       (function_.is_constant(part) ? i : part.swizzle[i]);
  }
  if (shuffles) {
    const Word a = operand(first);
    const Word result = emit(spv::OpVectorShuffle, type, a, operand(second));
    module_.code.extend(std::span(lanes, count));
    return result;
  }
  for (unsigned lane = 0; lane < type.rows; ++lane) {
    const Operand base = function_.whole(lane_of_vector(function_, id, lane == 0 ? 1 : 0).value);
    bool stays = base.size() == type.rows;
    for (unsigned i = 0; stays && i < type.rows; ++i)
      stays = i == lane || lane_of_vector(function_, id, i) == base.lane(i);
    if (!stays) continue;
    const Word inserted = operand(lane_of_vector(function_, id, lane));
    return emit(spv::OpCompositeInsert, type, inserted, operand(base), lane);
  }
  count = 0;
  for (const Operand part : parts) {
    // A repeated scalar is listed again, not made a vector first.
    const bool repeats = part.swizzle.is_splat();
    for (unsigned i = 0; i < (repeats ? part.size() : 1); ++i)
      lanes[count++] = operand(repeats ? part.lane(0) : part);
  }
  const Word result = emit(spv::OpCompositeConstruct, type);
  module_.code.extend(std::span(lanes, count));
  return result;
}

bool Instructions::is_subtracted(Operand read) const {
  if (!function_.is_constant(read)) return read.negated;
  const Constant value = function_.constant_of(read);
  const auto has_sign = [](std::uint32_t bits) { return bits >> 31 != 0; };
  const auto signs = std::count_if(value.bits, value.bits + read.size(), has_sign);
  return is_float(value.type) && 2 * signs > read.size();
}

Word Instructions::sum(Type type, Operand a, Operand b) {
  if (a.negated || (is_subtracted(a) && !b.negated)) std::swap(a, b);
  const Word left = operand(a);
  if (is_subtracted(b))
    return emit(is_float(type) ? spv::OpFSub : spv::OpISub, type, left, operand(-b));
  return emit(is_float(type) ? spv::OpFAdd : spv::OpIAdd, type, left, operand(b));
}

bool Instructions::is_repeated_variable(Operand read) const {
  return read.size() > 1 && read.swizzle.is_splat() && !function_.is_constant(read);
}

Word Instructions::product(Type type, Operand a, Operand b) {
  if (is_repeated_variable(a) || (function_.is_constant(a) && !is_repeated_variable(b)))
    std::swap(a, b);
  const Word left = operand(a);
  if (is_float(type) && type.rows > 1 && b.swizzle.is_splat())
    return emit(spv::OpVectorTimesScalar, type, left, operand(b.lane(0)));
  return emit(is_float(type) ? spv::OpFMul : spv::OpIMul, type, left, operand(b));
}

Word Instructions::multiply_add(ValueId id) {
  const Type type = function_[id].type;
  const Operands in = function_.operands(id);
  const auto needs_spreading = [&](Operand factor) {
    return is_repeated_variable(factor) ||
           (type.rows > 1 && factor.swizzle.is_splat() && is_subtracted(in[2]));
  };
  if (!in[2].negated && !needs_spreading(in[0]) && !needs_spreading(in[1])) return direct(id);
  // Two instructions either way, and this needs nothing rearranged.
  const Word scaled = product(type, in[0].negated ? -in[0] : in[0], in[1]);
  if (in[0].negated) return emit(spv::OpFSub, type, operand(in[2]), scaled);
  return is_subtracted(in[2]) ? emit(spv::OpFSub, type, scaled, operand(-in[2]))
                              : emit(spv::OpFAdd, type, scaled, operand(in[2]));
}

Word Instructions::convert(Type to, Type from, Word value) {
  if (to == from) return value;
  if (to.scalar == ScalarType::boolean)
    return emit(is_float(from) ? spv::OpFUnordNotEqual : spv::OpINotEqual, to, value,
                module_.constant(from, 0));
  if (from.scalar == ScalarType::boolean) {
    const Word one = module_.constant(to, 1);
    return emit(spv::OpSelect, to, value, one, module_.constant(to, 0));
  }
  if (is_float(to))
    return emit(from.scalar == ScalarType::i32 ? spv::OpConvertSToF : spv::OpConvertUToF, to,
                value);
  return emit(!is_float(from)                ? spv::OpBitcast
              : to.scalar == ScalarType::i32 ? spv::OpConvertFToS
                                             : spv::OpConvertFToU,
              to, value);
}

Word Instructions::direct(ValueId id) {
  const Instruction& it = function_[id];
  const Operands in = function_.operands(id);
  const Spelling spelling = spelling_of(it);
  // A selection's first operand is its condition.
  const Type type = function_.type_of(it.op == Op::select ? in.back() : in.front());
  const unsigned opcode = spelling.by_type[raw(type.scalar)];
  if (opcode == 0) internal_error(concat(info(it.op).name, " was not lowered for SPIR-V"));
  Word words[4];
  std::size_t count = 0;
  for (const Operand read : in) words[count++] = operand(read);
  for (int bound = 0; it.op == Op::saturate && bound < 2; ++bound)
    words[count++] = module_.constant(it.type, bound);
  const Word result = spelling.is_extended
                          ? emit(spv::OpExtInst, it.type, module_.instruction_set(), opcode)
                          : emit(static_cast<spv::Op>(opcode), it.type);
  module_.code.extend(std::span(words, count));
  return result;
}

Word Instructions::part_of_pair(ValueId id) {
  const Instruction& it = function_[id];
  const Operands in = function_.operands(id);
  const Type type = function_.type_of(in[0]);
  const Word value = operand(in[0]);
  const bool multiplies = it.op == Op::mul_high;
  const Word pair_type = module_.structure(
      std::array{module_.type(type),
                 module_.type(multiplies ? type : vector_type(ScalarType::i32, type.rows))});
  const Word pair = multiplies
                        ? module_.compute(type.scalar == ScalarType::i32 ? spv::OpSMulExtended
                                                                         : spv::OpUMulExtended,
                                          pair_type, value, operand(in[1]))
                        : module_.compute(spv::OpExtInst, pair_type, module_.instruction_set(),
                                          GLSLstd450FrexpStruct, value);
  return emit(spv::OpCompositeExtract, it.type, pair, it.op == Op::significand ? 0 : 1);
}

Word Instructions::compute(ValueId id) {
  const Instruction& it = function_[id];
  const Operands in = function_.operands(id);
  switch (it.op) {
    case Op::copy: return operand(in[0]);
    case Op::vector: return vector(id);
    case Op::add: return sum(it.type, in[0], in[1]);
    case Op::mul: return product(it.type, in[0], in[1]);
    case Op::mad: return multiply_add(id);
    case Op::convert: return convert(it.type, function_.type_of(in[0]), operand(in[0]));
    case Op::column: return emit(spv::OpCompositeExtract, it.type, operand(in[0]), it.index);
    case Op::dot: return in[0].size() == 1 ? product(it.type, in[0], in[1]) : direct(id);
    case Op::any:
    case Op::all: return in[0].size() == 1 ? operand(in[0]) : direct(id);
    case Op::mul_high:
    case Op::significand:
    case Op::exponent: return part_of_pair(id);
    case Op::ddx_fine:
    case Op::ddy_fine:
    case Op::ddx_coarse:
    case Op::ddy_coarse: module_.require(spv::CapabilityDerivativeControl); return direct(id);
    case Op::matmul: {
      const Word left = operand(in[0]);
      return emit(it.type.is_matrix()                    ? spv::OpMatrixTimesMatrix
                  : function_.type_of(in[0]).is_matrix() ? spv::OpMatrixTimesVector
                                                         : spv::OpVectorTimesMatrix,
                  it.type, left, operand(in[1]));
    }
    default: return direct(id);
  }
}

Word Instructions::call(ValueId id) {
  const Instruction& it = function_[id];
  const ValueId whole = it.op == Op::result ? function_.operand(id, 0).value : id;
  const Signature& callee = signatures_.at(&function_.callee_of(function_[whole]));
  if (it.op == Op::result) return callee.results.unpack(module_, bundles_[raw(whole)], it.index);
  std::vector<Word> arguments;
  arguments.reserve(it.operand_count);
  for (const Operand argument : function_.operands(id)) arguments.push_back(operand(argument));
  const Word bundle = callee.call(module_, std::move(arguments));
  if (callee.results.size() > 1) bundles_[raw(id)] = bundle;
  return it.type == no_type ? 0 : callee.results.unpack(module_, bundle, 0);
}

void Instructions::output(ValueId id) {
  const Instruction& it = function_[id];
  const Word value = operand(function_.operand(id, 0));
  if (it.op == Op::output && signature_ != nullptr) {
    returned_[it.index] = value;
    return;
  }
  const Place place =
      it.op == Op::output ? globals_.ports.outputs[it.index] : globals_.ports.builtin(it.builtin());
  module_.code.add(spv::OpStore, place.point(module_).id, value);
}

void Instructions::write_return() {
  if (returned_.empty()) return module_.code.add(spv::OpReturn);
  module_.code.add(spv::OpReturnValue, signature_->results.pack(module_, returned_));
}

void Instructions::write_names() {
  if (function_.names.empty() && signature_ == nullptr) return;
  // A copy has the id of what it copies, which keeps its first name, or is shared if a constant.
  FlatMap<bool> is_taken;
  const auto name = [&](Word id, std::string_view text) {
    if (id != 0 && !text.empty() && !std::exchange(is_taken[id], true)) module_.name(id, text);
  };
  for (const ValueId id : function_.value_ids()) {
    if (!is_leaf(function_[id].op)) break;
    const Instruction& it = function_[id];
    if (it.op == Op::constant ||
        (it.op == Op::uniform &&
         globals_.memories.constant(*function_.uniforms[it.uniform()]) != 0))
      is_taken[results_[id]] = true;
  }
  for (const auto& [id, text] : function_.names) {
    if (function_[id].op == Op::input) name(results_[id], text);
  }
  for (std::size_t port = 0; signature_ != nullptr && port < function_.inputs.size(); ++port)
    name(signature_->parameter(port), function_.inputs[port].name);
  for (const auto& [id, text] : function_.names) name(results_[id], text);
}

void Instructions::write(ValueId id) {
  const Instruction& it = function_[id];
  switch (info(it.op).rule) {
    case Rule::texture: results_[id] = look_up(id); break;
    case Rule::array:
    case Rule::buffer: results_[id] = access(id); break;
    case Rule::storage: results_[id] = access_storage(id); break;
    case Rule::subgroup: results_[id] = across_subgroup(id); break;
    case Rule::call: results_[id] = call(id); break;
    case Rule::output: output(id); break;
    case Rule::statement:
      if (it.op != Op::early_tests) barrier(it);  // that one is a mode of the entry point
      break;
    default: results_[id] = compute(id);
  }
  extract_shared_lanes(id);
}

}  // namespace shale::spirv
