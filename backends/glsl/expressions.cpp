#include "glsl/expressions.hpp"

#include "glsl/spellings.hpp"
#include "support/diagnostics.hpp"

namespace shale::glsl {

using namespace ir;

void Expressions::leaf(const Instruction& it) {
  if (it.op == Op::uniform) {
    uniform(*function_.uniforms[it.uniform()], {});
  } else if (it.op == Op::input) {
    out_ += globals_.layout.inputs[it.index].identifier;
  } else if (it.builtin() == Builtin::point_coord && globals_.has.precisions) {
    out_ += precise_point_coord;
  } else {
    out_ += builtin_name(it.builtin());
  }
}

void Expressions::choice(ValueId id, Binding needed) {
  const Operands in = function_.operands(id);
  if (!in[0].swizzle.is_splat()) return call("mix", std::array{in[2], in[1], in[0]});
  const printer::Parentheses around(out_, Binding::choice, needed);
  operand(in[0].lane(0), Binding::either);
  out_ += " ? ";
  operand(in[1], Binding::either);
  out_ += " : ";
  operand(in[2]);
}

void Expressions::call_for_ints(std::string_view name, ValueId id) {
  const Type type = function_[id].type;
  if (type.scalar == ScalarType::i32) return call(name, function_.operands(id));
  append_all(out_, type_name(type), '(');
  call(name, function_.operands(id));
  out_ += ')';
}

void Expressions::atomic(ValueId id) {
  const Atomic kind = function_[id].atomic;
  append_all(out_, "atomic", atomic_name(kind), '(');
  element(id);
  more_arguments(function_.operands(id).last(kind == Atomic::compare_swap ? 2 : 1));
  out_ += ')';
}

void Expressions::operation(ValueId id, Binding needed) {
  const Instruction& it = function_[id];
  if (info(it.op).rule == Rule::texture) return look_up(id);
  const Operands in = function_.operands(id);
  switch (it.op) {
    case Op::bitcast:
      if (it.type.scalar != ScalarType::f32)
        return call(it.type.scalar == ScalarType::i32 ? "floatBitsToInt" : "floatBitsToUint", in);
      return call(
          function_.type_of(in[0]).scalar == ScalarType::i32 ? "intBitsToFloat" : "uintBitsToFloat",
          in);
    case Op::select: return choice(id, needed);
    case Op::shl: return infix("<<", Binding::shift, in[0], in[1], needed);
    case Op::shr: return infix(">>", Binding::shift, in[0], in[1], needed);
    case Op::saturate:
      out_ += "clamp(";
      operand(in[0]);
      return append(out_, ", 0.0, 1.0)");
    case Op::min:
    case Op::max:
    case Op::mod: return call(info(it.op).name, in, 0b10);
    case Op::clamp: return call("clamp", in, 0b110);
    case Op::mix: return call("mix", in, 0b100);
    case Op::step: return call("step", in, 0b1);
    case Op::smoothstep: return call("smoothstep", in, 0b11);
    case Op::round_even: return call("roundEven", in);
    case Op::atan2: return call("atan", in);
    case Op::ddx: return call("dFdx", in);
    case Op::ddy: return call("dFdy", in);
    case Op::ddx_fine: return call("dFdxFine", in);
    case Op::ddy_fine: return call("dFdyFine", in);
    case Op::ddx_coarse: return call("dFdxCoarse", in);
    case Op::ddy_coarse: return call("dFdyCoarse", in);
    case Op::bitfield_extract: return call("bitfieldExtract", in);
    case Op::bitfield_insert: return call("bitfieldInsert", in);
    case Op::bit_reverse: return call("bitfieldReverse", in);
    case Op::bit_count: return call_for_ints("bitCount", id);
    case Op::find_lsb: return call_for_ints("findLSB", id);
    case Op::find_msb: return call_for_ints("findMSB", id);
    case Op::mul_high:
    case Op::significand:
    case Op::exponent: return call(wrapper_name(it.op), in);
    case Op::pack:
    case Op::unpack: return call(concat(info(it.op).name, packing_name(it.packing())), in);
    case Op::memory_barrier: return call(fence_name(it.fence()), in);
    case Op::subgroup_barrier: return call("subgroupBarrier", in);
    case Op::quad_swap:
      return call(quad_swap_name(function_.constant_of(in[1]).bits[0]), in.first(1));
    case Op::load:
    case Op::buffer_load:
    case Op::storage_load: return element(id);
    case Op::atomic:
    case Op::buffer_atomic:
    case Op::storage_atomic: return atomic(id);
    case Op::buffer_words:
    case Op::storage_length:
      out_ += "uint(";
      element(id);
      return append(out_, ".length())");
    case Op::inversesqrt:
    case Op::isnan:
    case Op::isinf:
    case Op::inverse: return call(info(it.op).name, in);
    default:
      if (info(it.op).rule == Rule::subgroup) return call(subgroup_name(it), in);
      internal_error(concat(info(it.op).name, " was not lowered for GLSL"));
  }
}

}  // namespace shale::glsl
