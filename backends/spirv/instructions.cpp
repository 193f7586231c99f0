#include "spirv/instructions.hpp"

#include <spirv/unified1/GLSL.std.450.h>

#include "ir/builder.hpp"
#include "support/diagnostics.hpp"

namespace shale::spirv {

using namespace ir;

namespace {

/// The instruction for floats, signed and unsigned integers, and bools.
struct Spelling {
  bool is_extended = false;
  std::array<unsigned, 4> by_type{};
};

constexpr Spelling spelling_of(Op op) {
  using enum spv::Op;
  const auto core = [](unsigned f, unsigned i = 0, unsigned u = 0, unsigned b = 0) {
    return Spelling{false, {f, i != 0 ? i : f, u != 0 ? u : i != 0 ? i : f, b != 0 ? b : f}};
  };
  const auto extended = [](unsigned f, unsigned i = 0, unsigned u = 0) {
    return Spelling{true, {f, i, u, 0}};
  };
  switch (op) {
    case Op::select: return core(OpSelect);
    case Op::bitcast: return core(OpBitcast);
    case Op::div: return core(OpFDiv, OpSDiv, OpUDiv);
    case Op::rem: return core(OpUMod);
    case Op::mod: return core(OpFMod);
    case Op::lt: return core(OpFOrdLessThan, OpSLessThan, OpULessThan);
    case Op::le: return core(OpFOrdLessThanEqual, OpSLessThanEqual, OpULessThanEqual);
    case Op::eq: return core(OpFOrdEqual, OpIEqual, OpIEqual, OpLogicalEqual);
    case Op::ne: return core(OpFUnordNotEqual, OpINotEqual, OpINotEqual, OpLogicalNotEqual);
    case Op::isnan: return core(OpIsNan);
    case Op::isinf: return core(OpIsInf);
    case Op::both: return core(OpLogicalAnd);
    case Op::either: return core(OpLogicalOr);
    case Op::any: return core(OpAny);
    case Op::all: return core(OpAll);
    case Op::bit_and: return core(OpBitwiseAnd);
    case Op::bit_or: return core(OpBitwiseOr);
    case Op::bit_xor: return core(OpBitwiseXor);
    case Op::bit_not: return core(OpNot);
    case Op::shl: return core(OpShiftLeftLogical);
    case Op::shr: return core(OpShiftRightArithmetic, OpShiftRightArithmetic, OpShiftRightLogical);
    case Op::dot: return core(OpDot);
    case Op::matrix: return core(OpCompositeConstruct);
    case Op::transpose: return core(OpTranspose);
    case Op::ddx: return core(OpDPdx);
    case Op::ddy: return core(OpDPdy);
    case Op::mad: return extended(GLSLstd450Fma);
    case Op::min: return extended(GLSLstd450FMin, GLSLstd450SMin, GLSLstd450UMin);
    case Op::max: return extended(GLSLstd450FMax, GLSLstd450SMax, GLSLstd450UMax);
    case Op::saturate:
    case Op::clamp: return extended(GLSLstd450FClamp, GLSLstd450SClamp, GLSLstd450UClamp);
    case Op::abs: return extended(GLSLstd450FAbs, GLSLstd450SAbs);
    case Op::sign: return extended(GLSLstd450FSign, GLSLstd450SSign);
    case Op::floor: return extended(GLSLstd450Floor);
    case Op::ceil: return extended(GLSLstd450Ceil);
    case Op::trunc: return extended(GLSLstd450Trunc);
    case Op::round_even: return extended(GLSLstd450RoundEven);
    case Op::fract: return extended(GLSLstd450Fract);
    case Op::mix: return extended(GLSLstd450FMix);
    case Op::step: return extended(GLSLstd450Step);
    case Op::smoothstep: return extended(GLSLstd450SmoothStep);
    case Op::sqrt: return extended(GLSLstd450Sqrt);
    case Op::inversesqrt: return extended(GLSLstd450InverseSqrt);
    case Op::pow: return extended(GLSLstd450Pow);
    case Op::exp: return extended(GLSLstd450Exp);
    case Op::exp2: return extended(GLSLstd450Exp2);
    case Op::log: return extended(GLSLstd450Log);
    case Op::log2: return extended(GLSLstd450Log2);
    case Op::sin: return extended(GLSLstd450Sin);
    case Op::cos: return extended(GLSLstd450Cos);
    case Op::tan: return extended(GLSLstd450Tan);
    case Op::asin: return extended(GLSLstd450Asin);
    case Op::acos: return extended(GLSLstd450Acos);
    case Op::atan: return extended(GLSLstd450Atan);
    case Op::atan2: return extended(GLSLstd450Atan2);
    case Op::sinh: return extended(GLSLstd450Sinh);
    case Op::cosh: return extended(GLSLstd450Cosh);
    case Op::tanh: return extended(GLSLstd450Tanh);
    case Op::asinh: return extended(GLSLstd450Asinh);
    case Op::acosh: return extended(GLSLstd450Acosh);
    case Op::atanh: return extended(GLSLstd450Atanh);
    case Op::length: return extended(GLSLstd450Length);
    case Op::distance: return extended(GLSLstd450Distance);
    case Op::normalize: return extended(GLSLstd450Normalize);
    case Op::cross: return extended(GLSLstd450Cross);
    case Op::reflect: return extended(GLSLstd450Reflect);
    case Op::refract: return extended(GLSLstd450Refract);
    case Op::inverse: return extended(GLSLstd450MatrixInverse);
    case Op::determinant: return extended(GLSLstd450Determinant);
    default: return {};
  }
}

spv::Op atomic_opcode(Atomic atomic, bool is_signed) {
  switch (atomic) {
    case Atomic::add: return spv::OpAtomicIAdd;
    case Atomic::min: return is_signed ? spv::OpAtomicSMin : spv::OpAtomicUMin;
    case Atomic::max: return is_signed ? spv::OpAtomicSMax : spv::OpAtomicUMax;
    case Atomic::bit_and: return spv::OpAtomicAnd;
    case Atomic::bit_or: return spv::OpAtomicOr;
    case Atomic::bit_xor: return spv::OpAtomicXor;
    case Atomic::exchange: return spv::OpAtomicExchange;
    case Atomic::compare_swap: break;
  }
  return spv::OpAtomicCompareExchange;
}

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
    if (it.op == Op::uniform)
      results_[id] = load(globals.uniform(*function.uniforms[it.uniform()]), it.type);
    if (it.op == Op::input) {
      results_[id] = signature_ != nullptr ? signature_->input(module, it.index)
                                           : emit(spv::OpLoad, it.type, globals.inputs[it.index]);
    }
    if (it.op == Op::builtin) results_[id] = load(globals.builtin(it.builtin()), it.type);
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

template <class... Operands>
Word Instructions::emit(spv::Op op, Type type, Operands... operands) {
  const Word of_type = module_.type(type);
  const Word id = module_.new_id();
  module_.code.add(op, of_type, id, operands...);
  return id;
}

Word Instructions::load(const Globals::Storage& storage, Type type, Word index) {
  return convert(type, storage.type,
                 emit(spv::OpLoad, storage.type, globals_.pointer(storage, index)));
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

Word Instructions::look_up(ValueId id) {
  const Instruction& it = function_[id];
  const Operands in = function_.operands(id);
  const Global& texture = *function_.textures[it.texture()];
  const TextureKind kind = texture.kind;
  const auto typed = [&](spv::Op op, Word type, Word from) {
    const Word result = module_.new_id();
    module_.code.add(op, type, result, from);
    return result;
  };
  const bool stores = it.op == Op::image_store;
  Word image = typed(spv::OpLoad, stores ? module_.image(kind, true) : module_.sampled_image(kind),
                     globals_.texture(texture));
  if (it.op == Op::fetch || it.op == Op::texture_size)
    image = typed(spv::OpImage, module_.image(kind, false), image);
  const bool samples = is_sampling(it.op);
  std::vector<Word> words;
  for (const Operand read : in.subspan(samples ? 1 : 0)) words.push_back(operand(read));
  if (stores) {
    module_.code.add(spv::OpImageWrite, image, words[0], words[1]);
    return 0;
  }
  if (it.op == Op::fetch)
    return emit(spv::OpImageFetch, it.type, image, words[0], spv::ImageOperandsLodMask, words[1]);
  if (it.op == Op::texture_size) {
    module_.require(spv::CapabilityImageQuery);
    return emit(spv::OpImageQuerySizeLod, it.type, image, words[0]);
  }

  // Only a fragment has neighbours to take a level from.
  const Op op = it.op == Op::sample && globals_.stage() != Stage::fragment ? Op::sample_lod : it.op;
  if (op != it.op) words.push_back(module_.constant(float_type, 0));
  Word mask = op == Op::sample_bias   ? spv::ImageOperandsBiasMask
              : op == Op::sample_lod  ? spv::ImageOperandsLodMask
              : op == Op::sample_grad ? spv::ImageOperandsGradMask
                                      : spv::ImageOperandsMaskNone;
  if (!function_.is_constant(in[0], 0)) {
    mask |= spv::ImageOperandsConstOffsetMask;
    words.push_back(operand(in[0]));
  }
  if (mask != 0) words.insert(words.begin() + 1, mask);
  const bool compares = detail::is_shadow(kind);
  if (compares) words.insert(words.begin() + 1, operand(in[1].lane(in[1].size() - 1)));
  const bool is_explicit = op == Op::sample_lod || op == Op::sample_grad;
  const Word result = emit(
      compares ? is_explicit ? spv::OpImageSampleDrefExplicitLod : spv::OpImageSampleDrefImplicitLod
      : is_explicit ? spv::OpImageSampleExplicitLod
                    : spv::OpImageSampleImplicitLod,
      it.type, image);
  module_.code.extend(words);
  return result;
}

Word Instructions::access(ValueId id) {
  const Instruction& it = function_[id];
  const Operands in = function_.operands(id);
  const Globals::Storage storage =
      info(it.op).rule == Rule::array ? arrays_[it.array()] : globals_.buffer(it.index);
  if (it.op == Op::buffer_words) return emit(spv::OpArrayLength, it.type, storage.variable, 0);
  if (it.op == Op::clear) {
    module_.code.add(spv::OpStore, storage.variable,
                     module_.null(module_.array(module_.type(storage.type),
                                                function_.arrays[it.array()].size())));
    return 0;
  }
  const Word index = operand(in[0].lane(0));
  if (in.size() == 1) return load(storage, it.type, index);
  const Word value = operand(in.back());
  const Word pointer = globals_.pointer(storage, index);
  if (it.type == no_type) {
    module_.code.add(spv::OpStore, pointer, value);
    return 0;
  }
  const Word scope =
      module_.constant(uint_type, it.op == Op::atomic ? spv::ScopeWorkgroup : spv::ScopeDevice);
  const Word relaxed = module_.constant(uint_type, 0);
  if (it.atomic == Atomic::compare_swap)
    return emit(spv::OpAtomicCompareExchange, it.type, pointer, scope, relaxed, relaxed, value,
                operand(in[1]));
  const bool is_signed = it.type.scalar == ScalarType::i32;
  return emit(atomic_opcode(it.atomic, is_signed), it.type, pointer, scope, relaxed, value);
}

Word Instructions::direct(ValueId id) {
  const Instruction& it = function_[id];
  const Operands in = function_.operands(id);
  const Spelling spelling = spelling_of(it.op);
  const unsigned opcode = spelling.by_type[raw(function_.type_of(in.back()).scalar)];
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
  const Word pointer = globals_.pointer(it.op == Op::output ? globals_.outputs[it.index]
                                                            : globals_.builtin(it.builtin()));
  module_.code.add(spv::OpStore, pointer, value);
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
    if (function_[id].op == Op::constant) is_taken[results_[id]] = true;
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
    case Rule::call: results_[id] = call(id); break;
    case Rule::output: output(id); break;
    case Rule::statement: {
      if (it.op != Op::barrier)
        internal_error(concat(info(it.op).name, " was not lowered for SPIR-V"));
      const Word group = module_.constant(uint_type, spv::ScopeWorkgroup);
      const Word orders = spv::MemorySemanticsAcquireReleaseMask |
                          spv::MemorySemanticsWorkgroupMemoryMask |
                          spv::MemorySemanticsUniformMemoryMask;
      module_.code.add(spv::OpControlBarrier, group, group, module_.constant(uint_type, orders));
      break;
    }
    default: results_[id] = compute(id);
  }
  extract_shared_lanes(id);
}

}  // namespace shale::spirv
