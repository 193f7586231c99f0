// Must be compiled without floating-point contraction, so that `mad` equals `mul` then `add`.
#include "eval/arithmetic.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "eval/packing.hpp"
#include "support/diagnostics.hpp"

namespace shale::eval {
namespace {

using ir::Constant;
using ir::from_bits;
using ir::Scalars;
using ir::to_bits;

template <class T>
std::uint32_t as_bits(T number) {
  return to_bits(number);
}

// Signed integers go through unsigned ones, where overflow is defined.
template <class T>
T wrapping_add(T a, T b) {
  if constexpr (std::is_integral_v<T>) return from_bits<T>(as_bits(a) + as_bits(b));
  return a + b;
}
template <class T>
T wrapping_multiply(T a, T b) {
  if constexpr (std::is_integral_v<T>) return from_bits<T>(as_bits(a) * as_bits(b));
  return a * b;
}
template <class T>
T quotient(T a, T b) {
  if constexpr (std::is_integral_v<T>) {
    return b == 0 ? 0 : static_cast<T>(std::int64_t{a} / std::int64_t{b});
  }
  return a / b;
}
template <class T>
T remainder_of(T a, T b) {
  return b == 0 ? 0 : static_cast<T>(std::int64_t{a} % std::int64_t{b});
}
float magnitude(float a) { return std::fabs(a); }
std::int32_t magnitude(std::int32_t a) { return a < 0 ? wrapping_multiply(a, -1) : a; }
template <class T>
T smaller(T a, T b) {
  return b < a ? b : a;
}
template <class T>
T larger(T a, T b) {
  return a < b ? b : a;
}
float smooth_step(float low, float high, float x) {
  const float t = smaller(larger((x - low) / (high - low), 0.0F), 1.0F);
  return t * t * (3 - 2 * t);
}

template <class T>
std::uint32_t reversed_bits(T number) {
  std::uint32_t result = 0;
  for (unsigned i = 0; i < 32; ++i) result = result << 1 | (as_bits(number) >> i & 1U);
  return result;
}
template <class T>
int lowest_bit(T number) {
  return number == 0 ? -1 : std::countr_zero(as_bits(number));
}
/// Of a negative number, the highest bit that is not set.
template <class T>
int highest_bit(T number) {
  return 31 - std::countl_zero(std::cmp_less(number, 0) ? ~as_bits(number) : as_bits(number));
}
template <class T>
auto high_product(T a, T b) {
  using Wide = std::conditional_t<std::is_signed_v<T>, std::int64_t, std::uint64_t>;
  return Wide{a} * Wide{b} >> 32;
}

struct Call {
  const ir::Operation& operation;
  const Constant* in;
  unsigned count;
  Constant& out;

  [[nodiscard]] unsigned lanes() const { return in[0].type.rows; }
  void set(unsigned i, float number) const { out.bits[i] = to_bits(number); }
};

template <class T, bool Compares, int Count, class Lane>
void each_lane(const Call& call, const Lane& lane) {
  for (unsigned i = 0; i < call.out.type.components(); ++i) {
    const auto result =
        lane(from_bits<T>(call.in[0].bits[i]), from_bits<T>(call.in[Count > 1 ? 1 : 0].bits[i]),
             from_bits<T>(call.in[Count - 1].bits[i]));
    call.out.bits[i] = to_bits(static_cast<std::conditional_t<Compares, bool, T>>(result));
  }
}

template <Scalars Allowed, bool Compares, int Count, class Lane>
void lanewise(const Call& call, const Lane& lane) {
  const ScalarType scalar = call.in[Count - 1].type.scalar;
  if constexpr (allows(Allowed, ScalarType::f32)) {
    if (scalar == ScalarType::f32) return each_lane<float, Compares, Count>(call, lane);
  }
  if constexpr (allows(Allowed, ScalarType::i32)) {
    if (scalar == ScalarType::i32) return each_lane<std::int32_t, Compares, Count>(call, lane);
  }
  if constexpr (allows(Allowed, ScalarType::u32) || allows(Allowed, ScalarType::boolean)) {
    each_lane<std::uint32_t, Compares, Count>(call, lane);
  }
}

[[noreturn]] void stateful(const Call& call) {
  internal_error(concat(ir::info(call.operation.op).name, " cannot be evaluated by itself"));
}

void concatenate(const Call& call) {
  std::uint32_t* next = call.out.bits;
  for (const Constant& part : std::span(call.in, call.count)) {
    for (unsigned i = 0; i < part.type.rows; ++i) *next++ = part.bits[i];
  }
}

void convert(const Call& call) {
  const ScalarType from = call.in[0].type.scalar;
  const ScalarType to = call.out.type.scalar;
  for (unsigned i = 0; i < call.lanes(); ++i) {
    const std::uint32_t bits = call.in[0].bits[i];
    call.out.bits[i] = ir::is_integer(from) && ir::is_integer(to)
                           ? bits
                           : ir::from_number(to, ir::to_number(from, bits));
  }
}

void any_lane(const Call& call) {
  call.out.bits[0] = std::count(call.in[0].bits, call.in[0].bits + call.lanes(), 1U) > 0 ? 1 : 0;
}
void all_lanes(const Call& call) {
  call.out.bits[0] = std::count(call.in[0].bits, call.in[0].bits + call.lanes(), 0U) > 0 ? 0 : 1;
}

/// The part of a bit field that lies within 32 bits, from the last two operands.
struct BitField {
  explicit BitField(const Call& call) {
    const std::uint32_t start = std::min(call.in[call.count - 2].bits[0], 32U);
    const std::uint32_t width = std::min(call.in[call.count - 1].bits[0], 32 - start);
    offset = start & 31;
    ones = static_cast<std::uint32_t>((std::uint64_t{1} << width) - 1);
  }
  std::uint32_t offset, ones;
};

void bitfield_extract(const Call& call) {
  const auto [offset, ones] = BitField(call);
  const std::uint32_t sign = call.out.type.scalar == ScalarType::i32 ? ones ^ ones >> 1 : 0;
  for (unsigned i = 0; i < call.lanes(); ++i)
    call.out.bits[i] = ((call.in[0].bits[i] >> offset & ones) ^ sign) - sign;
}

void bitfield_insert(const Call& call) {
  const auto [offset, ones] = BitField(call);
  const std::uint32_t mask = ones << offset;
  for (unsigned i = 0; i < call.lanes(); ++i)
    call.out.bits[i] = (call.in[0].bits[i] & ~mask) | (call.in[1].bits[i] << offset & mask);
}

void significand(const Call& call) {
  int power = 0;
  for (unsigned i = 0; i < call.lanes(); ++i)
    call.set(i, std::frexp(call.in[0].as_float(i), &power));
}

void exponent(const Call& call) {
  for (unsigned i = 0; i < call.lanes(); ++i) {
    int power = 0;
    call.out.bits[i] =
        std::isfinite(std::frexp(call.in[0].as_float(i), &power)) ? to_bits(power) : 0;
  }
}

void ldexp(const Call& call) {
  for (unsigned i = 0; i < call.lanes(); ++i)
    call.set(i, std::ldexp(call.in[0].as_float(i), call.in[1].as_int(i)));
}

void pack(const Call& call) {
  const unsigned width = 32 / call.lanes();
  call.out.bits[0] = 0;
  for (unsigned i = 0; i < call.lanes(); ++i)
    call.out.bits[0] |= encode(call.operation.packing(), call.in[0].as_float(i)) << i * width;
}

void unpack(const Call& call) {
  const unsigned width = 32U / call.out.type.rows;
  for (unsigned i = 0; i < call.out.type.rows; ++i)
    call.set(
        i, decode(call.operation.packing(), call.in[0].bits[0] >> i * width & ((1U << width) - 1)));
}

float dot_of(const Constant& a, const Constant& b) {
  float sum = a.as_float(0) * b.as_float(0);
  for (unsigned i = 1; i < a.type.rows; ++i) sum += a.as_float(i) * b.as_float(i);
  return sum;
}
float length_of(const Constant& a) {
  return a.type.rows == 1 ? std::fabs(a.as_float(0)) : std::sqrt(dot_of(a, a));
}

void dot(const Call& call) { call.set(0, dot_of(call.in[0], call.in[1])); }
void length(const Call& call) { call.set(0, length_of(call.in[0])); }

void distance(const Call& call) {
  Constant difference = call.in[0];
  for (unsigned i = 0; i < call.lanes(); ++i) {
    difference.bits[i] = to_bits(call.in[0].as_float(i) - call.in[1].as_float(i));
  }
  call.set(0, length_of(difference));
}

void normalize(const Call& call) {
  const float size = length_of(call.in[0]);
  for (unsigned i = 0; i < call.lanes(); ++i) call.set(i, call.in[0].as_float(i) / size);
}

void cross(const Call& call) {
  const Constant& a = call.in[0];
  const Constant& b = call.in[1];
  for (unsigned i = 0; i < 3; ++i) {
    const unsigned j = (i + 1) % 3;
    const unsigned k = (i + 2) % 3;
    call.set(i, a.as_float(j) * b.as_float(k) - a.as_float(k) * b.as_float(j));
  }
}

void reflect(const Call& call) {
  const float twice = 2 * dot_of(call.in[0], call.in[1]);
  for (unsigned i = 0; i < call.lanes(); ++i) {
    call.set(i, call.in[0].as_float(i) - twice * call.in[1].as_float(i));
  }
}

void refract(const Call& call) {
  const float eta = call.in[2].as_float(0);
  const float cosine = dot_of(call.in[0], call.in[1]);
  const float k = 1 - eta * eta * (1 - cosine * cosine);
  for (unsigned i = 0; i < call.lanes(); ++i) {
    call.set(i, k < 0 ? 0
                      : eta * call.in[0].as_float(i) -
                            (eta * cosine + std::sqrt(k)) * call.in[1].as_float(i));
  }
}

void column(const Call& call) {
  const unsigned first = call.operation.index * call.lanes();
  std::copy_n(call.in[0].bits + first, call.lanes(), call.out.bits);
}

void matrix_product(const Call& call) {
  const Constant& a = call.in[0];
  const Constant& b = call.in[1];
  const unsigned rows = a.type.is_matrix() ? a.type.rows : 1;  // a vector on the left is a row
  const unsigned inner = b.type.rows;
  for (unsigned c = 0; c < b.type.columns; ++c) {
    for (unsigned r = 0; r < rows; ++r) {
      float sum = a.as_float(r) * b.as_float(c * inner);
      for (unsigned k = 1; k < inner; ++k)
        sum += a.as_float(k * rows + r) * b.as_float(c * inner + k);
      call.set(c * rows + r, sum);
    }
  }
}

void transpose(const Call& call) {
  const ir::Type type = call.in[0].type;
  for (unsigned c = 0; c < type.columns; ++c) {
    for (unsigned r = 0; r < type.rows; ++r) {
      call.out.bits[r * type.columns + c] = call.in[0].bits[c * type.rows + r];
    }
  }
}

/// The determinant of the rows and columns of `m` that the masks keep.
double minor_of(const Constant& m, unsigned rows, unsigned columns) {
  if (columns == 0) return 1;
  const auto c = static_cast<unsigned>(std::countr_zero(columns));
  double sum = 0;
  double sign = 1;
  for (unsigned r = 0; r < m.type.rows; ++r) {
    if ((rows >> r & 1U) == 0) continue;
    sum += sign * m.as_float(c * m.type.rows + r) * minor_of(m, rows ^ 1U << r, columns ^ 1U << c);
    sign = -sign;
  }
  return sum;
}

void determinant(const Call& call) {
  const unsigned all = ir::first_lanes(call.lanes());
  call.set(0, static_cast<float>(minor_of(call.in[0], all, all)));
}

void inverse(const Call& call) {
  const unsigned n = call.lanes();
  const unsigned all = ir::first_lanes(n);
  const double whole = minor_of(call.in[0], all, all);
  for (unsigned c = 0; c < n; ++c) {
    for (unsigned r = 0; r < n; ++r) {
      const double part = minor_of(call.in[0], all ^ 1U << c, all ^ 1U << r);
      call.set(c * n + r, static_cast<float>(((r + c) % 2 == 0 ? part : -part) / whole));
    }
  }
}

}  // namespace

void evaluate(const ir::Operation& operation, const Constant* operands, unsigned count,
              Constant& result) {
  result.type = operation.type;
  const Call call{operation, operands, count, result};
  switch (operation.op) {
#define SHALE_LANEWISE(name, arity, rule, scalars, order, cost, value)                   \
  case ir::Op::name:                                                                     \
    return lanewise < Scalars::scalars, ir::Rule::rule == ir::Rule::compare,             \
           arity > (call, [](auto a, [[maybe_unused]] auto b, [[maybe_unused]] auto c) { \
             return value;                                                               \
           });
#define SHALE_OPERATION(name, arity, rule, scalars, effect, space, stage, cost, evaluator) \
  case ir::Op::name: return evaluator(call);
#include "shale/detail/operations.def"
#undef SHALE_LANEWISE
#undef SHALE_OPERATION
  }
}

ir::Operand fold(ir::Function& function, const ir::Operation& operation, ir::Operands operands) {
  if (!ir::info(operation.op).foldable) return {};
  Constant numbers[4];
  for (std::size_t i = 0; i < operands.size(); ++i) {
    if (!function.is_constant(operands[i])) return {};
    numbers[i] = function.constant_of(operands[i]);
  }
  Constant result;
  evaluate(operation, numbers, ir::size_of(operands), result);
  return function.constant(result);
}

std::uint32_t apply_atomic(ir::Atomic operation, ScalarType scalar, std::uint32_t old,
                           std::uint32_t first, std::uint32_t second) {
  const bool is_less = ir::to_number(scalar, first) < ir::to_number(scalar, old);
  switch (operation) {
    case ir::Atomic::add:
      return scalar == ScalarType::f32 ? to_bits(from_bits<float>(old) + from_bits<float>(first))
                                       : old + first;
    case ir::Atomic::min: return is_less ? first : old;
    case ir::Atomic::max: return is_less ? old : first;
    case ir::Atomic::bit_and: return old & first;
    case ir::Atomic::bit_or: return old | first;
    case ir::Atomic::bit_xor: return old ^ first;
    case ir::Atomic::exchange: return first;
    case ir::Atomic::compare_swap: break;
  }
  return old == first ? second : old;
}

}  // namespace shale::eval
