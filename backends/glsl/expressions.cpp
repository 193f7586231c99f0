// An operand is printed exactly once, since it may hold an inlined expression. A repeated scalar
// is printed bare wherever GLSL has an overload for that.
#include "glsl/expressions.hpp"

#include <cmath>

#include "glsl/constants.hpp"
#include "glsl/spellings.hpp"
#include "support/diagnostics.hpp"

namespace shale::glsl {

using namespace ir;

namespace {

Binding tighter(Binding binding) { return static_cast<Binding>(raw(binding) + 1); }

bool is_repeated(Operand operand) { return operand.size() > 1 && operand.swizzle.is_splat(); }
Operand bare(Operand operand) { return is_repeated(operand) ? operand.lane(0) : operand; }

}  // namespace

class Expressions::Parentheses {
 public:
  Parentheses(Text& out, Binding actual, Binding needed) : out_(actual < needed ? &out : nullptr) {
    if (out_ != nullptr) out += '(';
  }
  Parentheses(const Parentheses&) = delete;
  Parentheses& operator=(const Parentheses&) = delete;
  ~Parentheses() {
    if (out_ != nullptr) *out_ += ')';
  }

 private:
  Text* out_;
};

void Expressions::leaf(const Instruction& it) {
  if (it.op == Op::uniform) {
    uniform(*function_.uniforms[it.uniform()], {});
  } else if (it.op == Op::input) {
    out_ += globals_.layout.inputs[it.index].identifier;
  } else if (it.builtin() == Builtin::point_coord && has_.precisions) {
    out_ += precise_point_coord;
  } else {
    out_ += builtin_name(it.builtin());
  }
}

bool Expressions::can_invert(ValueId id) const {
  const Op op = function_[id].op;
  if (!inlining_.is_inlined(id) || !is_comparison(op)) return false;
  return op == Op::eq || op == Op::ne ||
         is_integer(function_.type_of(function_.operand(id, 0)).scalar);
}

void Expressions::constant_operand(Operand operand, Binding needed) {
  const std::uint32_t bits = *function_.constant_bits(operand.value);
  if (operand.size() > 1 || function_[operand.value].type != float_type ||
      !std::isfinite(from_bits<float>(bits))) {
    const Constant constant = function_.constant_of(operand);
    const bool is_signed =
        operand.size() == 1 ? is_mostly_negative(constant) : is_negated(constant);
    const Parentheses around(out_, is_signed ? Binding::unary : Binding::atom, needed);
    return print_constant(out_, constant, has_);
  }
  const bool has_sign = std::signbit(from_bits<float>(bits)) != operand.negated;
  const Parentheses around(out_, has_sign ? Binding::unary : Binding::atom, needed);
  if (has_sign) out_ += '-';
  const float magnitude = std::fabs(from_bits<float>(bits));
  // Most constants are small whole numbers, whose digits need no search.
  if (magnitude < 10 && static_cast<float>(static_cast<int>(magnitude)) == magnitude) {
    out_ += static_cast<char>('0' + static_cast<int>(magnitude));
    return out_ += ".0";
  }
  if (!inlining_.is_used_again(operand.value)) return append_float(out_, magnitude);
  std::uint32_t& number = places_.grown_to(operand.value);
  if (number == 0) {
    append_float(magnitudes_.emplace_back(), magnitude);
    number = size_of(magnitudes_);
  }
  out_ += magnitudes_[number - 1];
}

void Expressions::negation(Operand operand, Binding needed) {
  const bool is_bool = function_[operand.value].type.scalar == ScalarType::boolean;
  if (function_.is_whole(-operand) && can_invert(operand.value))
    return comparison(operand.value, true, needed);
  if (is_bool && operand.size() > 1) return call("not", std::array{-operand});
  const Parentheses around(out_, Binding::unary, needed);
  out_ += is_bool ? '!' : '-';
  this->operand(-operand, Binding::atom);
}

void Expressions::whole(ValueId id, Binding needed) {
  if (inlining_.is_inlined(id)) return value(id, needed);
  const Instruction& it = function_[id];
  const bool is_parameter = it.op == Op::input && !globals_.is_main(function_);
  is_leaf(it.op) && !is_parameter ? leaf(it) : locals_.print(id);
}

void Expressions::part(Operand operand, Binding needed) {
  if (function_[operand.value].type.rows == 1 && operand.size() > 1)
    return call(type_name(function_.type_of(operand)), std::array{operand.lane(0)});
  if (operand.negated) return negation(operand, needed);
  whole(operand.value, Binding::atom);
  out_ += '.';
  for (unsigned i = 0; i < operand.size(); ++i) out_ += "xyzw"[operand.swizzle[i]];
}

void Expressions::operand(Operand operand, Binding needed) {
  if (function_.is_constant(operand)) return constant_operand(operand, needed);
  function_.is_whole(operand) ? whole(operand.value, needed) : part(operand, needed);
}

/// `may_be_scalar` has a bit for each argument that may be bare, provided that they all are.
void Expressions::call(std::string_view name, Operands arguments, unsigned may_be_scalar) {
  for (unsigned i = 0; i < arguments.size(); ++i) {
    if ((may_be_scalar >> i & 1U) != 0 && !is_repeated(arguments[i])) may_be_scalar = 0;
  }
  append_all(out_, name, '(');
  for (unsigned i = 0; i < arguments.size(); ++i) {
    if (i > 0) out_ += ", ";
    operand((may_be_scalar >> i & 1U) != 0 ? bare(arguments[i]) : arguments[i]);
  }
  out_ += ')';
}

void Expressions::infix(std::string_view symbol, Binding binding, Operand a, Operand b,
                        Binding needed) {
  const Parentheses around(out_, binding, needed);
  operand(is_repeated(b) || binding == Binding::shift ? a : bare(a), binding);
  append_all(out_, ' ', symbol, ' ');
  operand(bare(b), tighter(binding));
}

bool Expressions::is_negative(Operand operand) const {
  if (!function_.is_constant(operand)) return operand.negated;
  if (function_[operand.value].type == float_type) {
    const auto scalar = from_bits<float>(*function_.constant_bits(operand.value));
    return std::signbit(scalar) != operand.negated;
  }
  return is_mostly_negative(function_.constant_of(operand));
}

bool Expressions::binds_as(Operand operand, Binding binding) const {
  if (!inlining_.is_inlined(operand.value)) return false;
  if (function_[operand.value].type.rows == 1) operand = operand.lane(0);
  if (!function_.is_whole(operand)) return false;
  const Op op = function_.op_of(operand);
  if (binding == Binding::sum) return op == Op::add || op == Op::mad;
  if (binding == Binding::product) return op == Op::mul || op == Op::div || op == Op::matmul;
  return (binding == Binding::both && op == Op::both) ||
         (binding == Binding::either && op == Op::either);
}

/// `b * c * a` is `a * (b * c)` without the brackets.
void Expressions::commutative(std::string_view symbol, Binding binding, Operand a, Operand b,
                              Binding needed) {
  if (binds_as(b, binding) && !binds_as(a, binding)) std::swap(a, b);
  infix(symbol, binding, a, b, needed);
}

void Expressions::scalar_or_vector(Operand operand, Binding needed) {
  this->operand(bare(operand), needed);
}

void Expressions::product(Operand a, Operand b, Binding needed) {
  commutative("*", Binding::product, a, b, needed);
}

bool Expressions::take_sign(Operand& a, Operand& b) const {
  Operand* const negative = is_negative(b) ? &b : is_negative(a) ? &a : nullptr;
  if (negative != nullptr) *negative = -*negative;
  return negative != nullptr;
}

void Expressions::sum(ValueId id, Binding needed) {
  Operand a = function_.operand(id, 0);
  Operand b = function_.operand(id, 1);
  if (function_[id].op == Op::add) {
    if (is_negative(b)) return infix("-", Binding::sum, a, -b, needed);
    return is_negative(a) ? infix("-", Binding::sum, b, -a, needed)
                          : commutative("+", Binding::sum, a, b, needed);
  }
  const Parentheses around(out_, Binding::sum, needed);
  const Operand c = function_.operand(id, 2);
  const bool subtracts = is_negative(c);
  const bool subtracts_product = !subtracts && take_sign(a, b);
  // As in `eye + t * ray`, and `2.0 * x + 1.0`.
  const bool is_base = !subtracts && !function_.is_constant(c) && !inlining_.is_inlined(c.value);
  if (subtracts_product || is_base || binds_as(c, Binding::sum)) {
    operand(bare(c), Binding::sum);
    out_ += subtracts_product ? " - " : " + ";
    return product(a, b, Binding::product);
  }
  product(a, b, Binding::sum);
  out_ += subtracts ? " - " : " + ";
  operand(bare(subtracts ? -c : c), Binding::product);
}

bool Expressions::is_limit_for(Operand limit, Operand tested) const {
  const Instruction& first = function_[limit.value];
  const Instruction& second = function_[tested.value];
  if (first.op == Op::constant) return true;
  if (is_leaf(second.op)) return false;
  return first.op == Op::uniform ||
         (second.op == Op::phi && (is_leaf(first.op) || first.block < second.block));
}

void Expressions::comparison(ValueId id, bool inverted, Binding needed) {
  struct Spelling {
    std::string_view symbol, function;
  };
  // Neighbours are each other's opposites, and those two apart are mirror images.
  static constexpr Spelling spellings[] = {{"<", "lessThan"},    {">=", "greaterThanEqual"},
                                           {">", "greaterThan"}, {"<=", "lessThanEqual"},
                                           {"==", "equal"},      {"!=", "notEqual"}};
  const Op op = function_[id].op;
  unsigned position = (op == Op::lt   ? 0U
                       : op == Op::le ? 3U
                       : op == Op::eq ? 4U
                                      : 5U) ^
                      (inverted ? 1U : 0U);
  std::array operands{function_.operand(id, 0), function_.operand(id, 1)};
  if (position < 4 && is_limit_for(operands[0], operands[1])) {
    std::swap(operands[0], operands[1]);
    position ^= 2;
  }
  // The two zeros compare alike.
  if (function_.is_constant(operands[1]) &&
      function_.constant_of(operands[1].lane(0)).bits[0] == 0x8000'0000U &&
      function_[operands[1].value].type == float_type)
    operands[1] = -operands[1];
  if (operands[0].size() > 1) return call(spellings[position].function, operands);
  infix(spellings[position].symbol, position < 4 ? Binding::relation : Binding::equality,
        operands[0], operands[1], needed);
}

void Expressions::choice(ValueId id, Binding needed) {
  const Operands in = function_.operands(id);
  if (!in[0].swizzle.is_splat()) return call("mix", std::array{in[2], in[1], in[0]});
  const Parentheses around(out_, Binding::choice, needed);
  operand(in[0].lane(0), Binding::either);
  out_ += " ? ";
  operand(in[1], Binding::either);
  out_ += " : ";
  operand(in[2]);
}

void Expressions::begin_call(ValueId id) {
  const Signature& signature = globals_.signature(function_.callee_of(function_[id]));
  append_all(out_, signature.identifier, '(');
  const char* separator = "";
  for (const Parameter& parameter : signature.inputs) {
    out_ += std::exchange(separator, ", ");
    if (parameter.is_array())
      append_all(out_, type_name(parameter.type), '[', parameter.ports.size(), "](");
    for (const std::uint32_t port : parameter.ports) {
      if (port != parameter.ports[0]) out_ += ", ";
      operand(function_.operand(id, port));
    }
    if (parameter.is_array()) out_ += ')';
  }
}

void Expressions::vector(ValueId id) {
  const Operands parts = function_.operands(id);
  append_all(out_, type_name(function_[id].type), '(');
  for (const Operand& part : parts) {
    if (&part != parts.data()) out_ += ", ";
    // vec4(p, 0.0, 1.0), and not vec4(p, vec2(0.0, 1.0)).
    const bool is_spread =
        part.size() > 1 && function_.is_constant(part) && !is_negated(function_.constant_of(part));
    operand(is_spread ? part.lane(0) : part);
    for (unsigned lane = 1; is_spread && lane < part.size(); ++lane) {
      out_ += ", ";
      operand(part.lane(lane));
    }
  }
  out_ += ')';
}

void Expressions::call_for_ints(std::string_view name, ValueId id) {
  const Type type = function_[id].type;
  if (type.scalar == ScalarType::i32) return call(name, function_.operands(id));
  append_all(out_, type_name(type), '(');
  call(name, function_.operands(id));
  out_ += ')';
}

void Expressions::value(ValueId id, Binding needed) {
  const Instruction& it = function_[id];
  if (info(it.op).rule == Rule::texture) return look_up(id);
  const Operands in = function_.operands(id);
  const auto binary = [&](std::string_view symbol, Binding binding) {
    info(it.op).commutative ? commutative(symbol, binding, in[0], in[1], needed)
                            : infix(symbol, binding, in[0], in[1], needed);
  };
  switch (it.op) {
    case Op::copy: return operand(in[0], needed);
    case Op::vector: return vector(id);
    case Op::matrix:
    case Op::convert: return call(type_name(it.type), in);
    case Op::bitcast:
      if (it.type.scalar != ScalarType::f32)
        return call(it.type.scalar == ScalarType::i32 ? "floatBitsToInt" : "floatBitsToUint", in);
      return call(
          function_.type_of(in[0]).scalar == ScalarType::i32 ? "intBitsToFloat" : "uintBitsToFloat",
          in);
    case Op::select: return choice(id, needed);
    case Op::call: begin_call(id); return append(out_, ')');
    case Op::add:
    case Op::mad: return sum(id, needed);
    case Op::mul: return binary("*", Binding::product);
    case Op::div: return binary("/", Binding::product);
    case Op::rem: return binary("%", Binding::product);
    case Op::both: return binary("&&", Binding::both);
    case Op::either: return binary("||", Binding::either);
    case Op::bit_and: return binary("&", Binding::bit_and);
    case Op::bit_or: return binary("|", Binding::bit_or);
    case Op::bit_xor: return binary("^", Binding::bit_xor);
    case Op::shl: return binary("<<", Binding::shift);
    case Op::shr: return binary(">>", Binding::shift);
    case Op::matmul: {
      const Parentheses around(out_, Binding::product, needed);
      operand(in[0], Binding::product);
      out_ += " * ";
      return operand(in[1], Binding::unary);
    }
    case Op::bit_not: {
      const Parentheses around(out_, Binding::unary, needed);
      out_ += '~';
      return operand(in[0], Binding::atom);
    }
    case Op::lt:
    case Op::le:
    case Op::eq:
    case Op::ne: return comparison(id, false, needed);
    case Op::any:
    case Op::all: return in[0].size() == 1 ? operand(in[0], needed) : call(info(it.op).name, in);
    case Op::saturate:
      out_ += "clamp(";
      operand(in[0]);
      return append(out_, ", 0.0, 1.0)");
    case Op::column: operand(in[0], Binding::atom); return append_all(out_, '[', it.index, ']');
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
      // clang-format off
    case Op::abs: case Op::sign: case Op::floor: case Op::ceil: case Op::trunc: case Op::fract:
    case Op::sqrt: case Op::inversesqrt: case Op::pow: case Op::exp: case Op::exp2: case Op::log:
    case Op::log2: case Op::sin: case Op::cos: case Op::tan: case Op::asin: case Op::acos:
    case Op::atan: case Op::sinh: case Op::cosh: case Op::tanh: case Op::asinh: case Op::acosh:
    case Op::atanh: case Op::isnan: case Op::isinf: case Op::dot: case Op::length:
    case Op::distance: case Op::normalize: case Op::cross: case Op::reflect: case Op::refract:
    case Op::transpose: case Op::inverse: case Op::determinant: case Op::fma: case Op::ldexp:
      return call(info(it.op).name, in);
    // clang-format on
    default:
      if (info(it.op).rule == Rule::subgroup) return call(subgroup_name(it), in);
      internal_error(concat(info(it.op).name, " was not lowered for GLSL"));
  }
}

}  // namespace shale::glsl
