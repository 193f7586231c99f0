#include "wgsl/expressions.hpp"

#include "printer/constants.hpp"
#include "support/diagnostics.hpp"

namespace shale::wgsl {

using namespace ir;

void Expressions::as_unsigned(Operand number, Binding needed) {
  const Type type = vector_type(ScalarType::u32, number.size());
  if (function_.type_of(number) == type) return operand(number, needed);
  if (!function_.is_constant(number)) return call(spelled(type), std::array{number});
  Constant bits = function_.constant_of(number);
  bits.type = type;
  print_constant(out_, bits, globals_);
}

void Expressions::read_uniform(const Global& global, Operands indices) {
  const Type type = global.type;
  const bool is_bool = type.scalar == ScalarType::boolean && !global.constant_id;
  if (!is_bool && !type.is_matrix() && indices.empty()) return uniform(global, indices);
  bool is_in_array = !indices.empty();
  if (const Layout::BlockEntry* const block = globals_.block_of(global)) {
    const std::vector<Member>* members = &block->members;
    for (const std::uint32_t step : global.block->part_for(global).path) {
      is_in_array = !(*members)[step].dimensions.empty();
      members = &(*members)[step].members;
    }
  }
  const bool is_wide = is_widened(type, is_in_array);
  const bool is_call = is_bool || (is_wide && type.is_matrix());
  if (is_call) append_all(out_, is_bool ? spelled(type) : narrowing_function(type), '(');
  uniform(global, indices);
  if (is_wide && !type.is_matrix()) out_ += type.rows == 1 ? ".x" : ".xy";
  if (is_call) out_ += ')';
}

void Expressions::leaf(const Instruction& it) {
  if (it.op == Op::uniform) return read_uniform(*function_.uniforms[it.uniform()], {});
  if (it.op == Op::input) return append(out_, globals_.layout.inputs[it.index].identifier);
  const BuiltinSpelling builtin = spelled(it.builtin());
  builtin.type == it.type ? append(out_, builtin.identifier)
                          : append_all(out_, spelled(it.type), '(', builtin.identifier, ')');
}

void Expressions::load(ValueId id) {
  const Instruction& it = function_[id];
  const ir::Array* const array = it.op == Op::load ? &function_.arrays[it.array()] : nullptr;
  if (array != nullptr && array->uniform != UniformId::none)
    return read_uniform(*function_.uniforms[array->uniform], function_.operands(id));
  if (array != nullptr && shader_.holds_bits(*array)) {
    append_all(out_, "bitcast<", spelled(it.type), ">(");
  } else if (shader_.is_atomic(function_, id)) {
    out_ += "atomicLoad(&";
  } else {
    return element(id);
  }
  element(id);
  out_ += ')';
}

void Expressions::atomic(ValueId id) {
  const Atomic kind = function_[id].atomic;
  append_all(out_, atomic_function(kind), "(&");
  element(id);
  more_arguments(function_.operands(id).last(kind == Atomic::compare_swap ? 2 : 1));
  out_ += ')';
}

void Expressions::shift(ValueId id, Binding needed) {
  const printer::Parentheses around(out_, Binding::shift, needed);
  operand(function_.operand(id, 0), Binding::unary);
  out_ += function_[id].op == Op::shl ? " << " : " >> ";
  as_unsigned(function_.operand(id, 1), Binding::unary);
}

void Expressions::choice(ValueId id) {
  const Operands in = function_.operands(id);
  call("select", std::array{in[2], in[1], in[0]}, 0b100);
}

void Expressions::bit_field(ValueId id) {
  const Operands in = function_.operands(id);
  out_ += function_[id].op == Op::bitfield_extract ? "extractBits(" : "insertBits(";
  for (std::size_t i = 0; i < in.size(); ++i) {
    if (i > 0) out_ += ", ";
    i + 2 < in.size() ? operand(in[i]) : as_unsigned(in[i]);
  }
  out_ += ')';
}

void Expressions::operation(ValueId id, Binding needed) {
  const Instruction& it = function_[id];
  if (info(it.op).rule == Rule::texture) return look_up(id);
  const Operands in = function_.operands(id);
  switch (it.op) {
    case Op::bitcast: return call(concat("bitcast<", spelled(it.type), '>'), in);
    case Op::select: return choice(id);
    case Op::shl:
    case Op::shr: return shift(id, needed);
    case Op::min:
    case Op::max:
    case Op::clamp:
    case Op::saturate:
    case Op::step:
    case Op::smoothstep:
    case Op::atan2: return call(info(it.op).name, in);
    case Op::mix: return call("mix", in, 0b100);
    case Op::round_even: return call("round", in);
    case Op::inversesqrt: return call("inverseSqrt", in);
    case Op::ddx:
    case Op::ddx_fine: return call("dpdxFine", in);
    case Op::ddy:
    case Op::ddy_fine: return call("dpdyFine", in);
    case Op::ddx_coarse: return call("dpdxCoarse", in);
    case Op::ddy_coarse: return call("dpdyCoarse", in);
    case Op::bitfield_extract:
    case Op::bitfield_insert: return bit_field(id);
    case Op::bit_reverse: return call("reverseBits", in);
    case Op::bit_count: return call("countOneBits", in);
    case Op::find_lsb: return call("firstTrailingBit", in);
    case Op::find_msb: return call("firstLeadingBit", in);
    case Op::significand:
    case Op::exponent:
      call("frexp", in);
      return append(out_, it.op == Op::exponent ? ".exp" : ".fract");
    case Op::pack:
    case Op::unpack: return call(concat(info(it.op).name, packing_suffix(it.packing())), in);
    case Op::quad_swap: {
      constexpr std::array names{"quadSwapX", "quadSwapY", "quadSwapDiagonal"};
      return call(names.at(function_.constant_of(in[1]).bits[0]), in.first(1));
    }
    case Op::load:
    case Op::buffer_load:
    case Op::storage_load: return load(id);
    case Op::atomic:
    case Op::buffer_atomic:
    case Op::storage_atomic: return atomic(id);
    case Op::buffer_words:
    case Op::storage_length:
      out_ += "arrayLength(&";
      element(id);
      return append(out_, ')');
    default:
      if (info(it.op).rule == Rule::subgroup) return call(subgroup_function(it), in);
      internal_error(concat(info(it.op).name, " was not lowered for WGSL"));
  }
}

}  // namespace shale::wgsl
