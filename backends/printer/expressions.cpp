// An operand is printed exactly once, since it may hold an inlined expression. A repeated scalar
// is printed bare wherever the language has an overload for that.
#include "printer/expressions.hpp"

#include <cmath>

#include "printer/constants.hpp"
#include "support/diagnostics.hpp"

namespace shale::printer {

using namespace ir;

namespace {

Binding tighter(Binding binding) { return static_cast<Binding>(raw(binding) + 1); }

bool is_repeated(Operand operand) { return operand.size() > 1 && operand.swizzle.is_splat(); }
Operand bare(Operand operand) { return is_repeated(operand) ? operand.lane(0) : operand; }

}  // namespace

bool Expressions::can_invert(ValueId id) const {
  const Op op = function_[id].op;
  if (!inlining_.is_inlined(id) || !is_comparison(op)) return false;
  return op == Op::eq || op == Op::ne ||
         is_integer(function_.type_of(function_.operand(id, 0)).scalar);
}

void Expressions::constant_operand(Operand operand, Binding needed) {
  const std::uint32_t bits = *function_.constant_bits(operand.value);
  if (operand.size() > 1 || function_[operand.value].type != float_type ||
      !has_plain_digits(bits)) {
    const Constant constant = function_.constant_of(operand);
    const bool is_signed =
        operand.size() == 1 ? is_mostly_negative(constant) : is_negated(constant);
    const Parentheses around(out_, is_signed ? Binding::unary : Binding::atom, needed);
    return print_constant(out_, constant, globals_);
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
  out_.add_float(magnitude);
}

void Expressions::negation(Operand operand, Binding needed) {
  const ScalarType scalar = function_[operand.value].type.scalar;
  const bool is_bool = scalar == ScalarType::boolean;
  if (function_.is_whole(-operand) && can_invert(operand.value))
    return comparison(operand.value, true, needed);
  if (is_bool && operand.size() > 1 && !syntax_.vector_operators)
    return call("not", std::array{-operand});
  if (scalar == ScalarType::u32 && syntax_.vector_operators) {
    const Parentheses around(out_, Binding::sum, needed);
    out_ += "0u - ";
    return this->operand(-operand, Binding::product);
  }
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
    return call(syntax_.type_name(function_.type_of(operand)), std::array{operand.lane(0)});
  if (operand.negated) return negation(operand, needed);
  whole(operand.value, Binding::atom);
  out_ += '.';
  for (unsigned i = 0; i < operand.size(); ++i) out_ += "xyzw"[operand.swizzle[i]];
}

void Expressions::operand(Operand operand, Binding needed) {
  if (function_.is_constant(operand)) return constant_operand(operand, needed);
  function_.is_whole(operand) ? whole(operand.value, needed) : part(operand, needed);
}

void Expressions::argument(Operand operand) {
  // In WGSL, `f(a < b, c > d)` would be a template.
  const bool is_guarded =
      !syntax_.c_operators && function_[operand.value].type.scalar == ScalarType::boolean;
  this->operand(operand, is_guarded ? Binding::shift : Binding::choice);
}

void Expressions::more_arguments(Operands arguments) {
  for (const Operand each : arguments) {
    out_ += ", ";
    operand(each);
  }
}

void Expressions::call(std::string_view name, Operands arguments, unsigned may_be_scalar) {
  for (unsigned i = 0; i < arguments.size(); ++i) {
    if ((may_be_scalar >> i & 1U) != 0 && !is_repeated(arguments[i])) may_be_scalar = 0;
  }
  append_all(out_, name, '(');
  for (unsigned i = 0; i < arguments.size(); ++i) {
    if (i > 0) out_ += ", ";
    const Operand each = (may_be_scalar >> i & 1U) != 0 ? bare(arguments[i]) : arguments[i];
    syntax_.c_operators || i + 1 == arguments.size() ? operand(each) : argument(each);
  }
  out_ += ')';
}

void Expressions::infix(std::string_view symbol, Binding binding, Operand a, Operand b,
                        Binding needed) {
  const Parentheses around(out_, binding, needed);
  if (binding < Binding::sum && !syntax_.c_operators) {
    const Binding least = binding <= Binding::both      ? Binding::equality
                          : binding <= Binding::bit_and ? Binding::unary
                                                        : Binding::sum;
    operand(a, binds_as(a, binding) ? binding : least);
    append_all(out_, ' ', symbol, ' ');
    return operand(b, least);
  }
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
  if (operands[0].size() > 1 && !syntax_.vector_operators)
    return call(spellings[position].function, operands);
  if (position == 5 && syntax_.ordered_inequality &&
      function_.type_of(operands[0]).scalar == ScalarType::f32) {
    const Parentheses around(out_, Binding::unary, needed);
    out_ += '!';
    return infix("==", Binding::equality, operands[0], operands[1], Binding::atom);
  }
  infix(spellings[position].symbol, position < 4 ? Binding::relation : Binding::equality,
        operands[0], operands[1], needed);
}

const char* Expressions::begin_call(ValueId id) {
  const Signature& signature = globals_.signature(function_.callee_of(function_[id]));
  append_all(out_, signature.identifier, '(', signature.passed_on);
  const char* separator = signature.passed_on.empty() ? "" : ", ";
  for (const Parameter& parameter : signature.inputs) {
    out_ += std::exchange(separator, ", ");
    if (parameter.is_array()) {
      syntax_.c_statements
          ? append_all(out_, type_name(parameter.type), '[', parameter.ports.size(), "](")
          : append(out_, "array(");
    }
    for (const std::uint32_t port : parameter.ports) {
      if (port != parameter.ports[0]) out_ += ", ";
      argument(function_.operand(id, port));
    }
    if (parameter.is_array()) out_ += ')';
  }
  return separator;
}

void Expressions::vector(ValueId id) {
  const Operands parts = function_.operands(id);
  append_all(out_, syntax_.type_name(function_[id].type), '(');
  for (const Operand& part : parts) {
    if (&part != parts.data()) out_ += ", ";
    // vec4(p, 0.0, 1.0), and not vec4(p, vec2(0.0, 1.0)).
    const bool is_spread =
        part.size() > 1 && function_.is_constant(part) && !is_negated(function_.constant_of(part));
    argument(is_spread ? part.lane(0) : part);
    for (unsigned lane = 1; is_spread && lane < part.size(); ++lane) {
      out_ += ", ";
      operand(part.lane(lane));
    }
  }
  out_ += ')';
}

void Expressions::value(ValueId id, Binding needed) {
  const Instruction& it = function_[id];
  const Operands in = function_.operands(id);
  const auto binary = [&](std::string_view symbol, Binding binding) {
    info(it.op).commutative ? commutative(symbol, binding, in[0], in[1], needed)
                            : infix(symbol, binding, in[0], in[1], needed);
  };
  switch (it.op) {
    case Op::copy: return operand(in[0], needed);
    case Op::vector: return vector(id);
    case Op::matrix:
    case Op::convert: return call(syntax_.type_name(it.type), in);
    case Op::call: begin_call(id); return append(out_, ')');
    case Op::add:
    case Op::mad: return sum(id, needed);
    case Op::mul: return binary("*", Binding::product);
    case Op::div: return binary("/", Binding::product);
    case Op::rem: return binary("%", Binding::product);
    case Op::both:
      return it.type.rows > 1 ? binary("&", Binding::bit_and) : binary("&&", Binding::both);
    case Op::either:
      return it.type.rows > 1 ? binary("|", Binding::bit_or) : binary("||", Binding::either);
    case Op::bit_and: return binary("&", Binding::bit_and);
    case Op::bit_or: return binary("|", Binding::bit_or);
    case Op::bit_xor: return binary("^", Binding::bit_xor);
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
    case Op::column:
      operand(in[0], Binding::atom);
      return append_all(out_, '[', it.index, ']');
      // clang-format off
    case Op::abs: case Op::sign: case Op::floor: case Op::ceil: case Op::trunc: case Op::fract:
    case Op::sqrt: case Op::pow: case Op::exp: case Op::exp2: case Op::log: case Op::log2:
    case Op::sin: case Op::cos: case Op::tan: case Op::asin: case Op::acos: case Op::atan:
    case Op::sinh: case Op::cosh: case Op::tanh: case Op::asinh: case Op::acosh: case Op::atanh:
    case Op::dot: case Op::length: case Op::distance: case Op::normalize: case Op::cross:
    case Op::reflect: case Op::refract: case Op::transpose: case Op::determinant: case Op::fma:
    case Op::ldexp:
      return call(info(it.op).name, in);
    // clang-format on
    default: return operation(id, needed);
  }
}

}  // namespace shale::printer
