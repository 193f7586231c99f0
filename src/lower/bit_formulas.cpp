#include "lower/bit_formulas.hpp"

#include "support/diagnostics.hpp"

namespace shale::lower {
namespace {

using namespace ir;

constexpr double float_sign = 0x8000'0000, float_exponent = 0x7F80'0000;
/// Between a half's exponent and a float's, in the float's place.
constexpr double half_bias = (127 - 15) << 23;

Term as_word(Term a) { return a.bits_as(ScalarType::u32); }

Term extracted_field(Term value, Term offset, Term width) {
  const ScalarType scalar = value.type().scalar;
  const Term spare = -width + 32;
  return width.equals(0).select(value.number(0),
                                value << (spare - offset).as(scalar) >> spare.as(scalar));
}

Term with_field(Term base, Term insert, Term offset, Term width) {
  const Term none = as_word(width).number(0);
  const Term ones = width.equals(0).select(none, ~none >> as_word(-width + 32));
  const Term shift = offset.as(base.type().scalar);
  const Term mask = ones.as(base.type().scalar) << shift;
  return (base & ~mask) | (insert << shift & mask);
}

Term reversed_word(Term word) {
  constexpr double low_halves[] = {0x5555'5555, 0x3333'3333, 0x0F0F'0F0F, 0x00FF'00FF};
  for (unsigned step = 0; step < 4; ++step)
    word = (word >> (1U << step) & low_halves[step]) | (word & low_halves[step]) << (1U << step);
  return word >> 16 | word << 16;
}

Term population(Term word) {
  const Term pairs = word - (word >> 1 & 0x5555'5555);
  const Term nibbles = (pairs & 0x3333'3333) + (pairs >> 2 & 0x3333'3333);
  return ((nibbles + (nibbles >> 4)) & 0x0F0F'0F0F) * 0x0101'0101 >> 24;
}

Term top_bit(Term a) {
  Term word = as_word(a.type().scalar == ScalarType::i32 ? a(Op::bit_xor, a >> 31) : a);
  for (unsigned shift = 1; shift < 32; shift *= 2) word = word | word >> shift;
  return population(word).as(ScalarType::i32) - 1;
}

Term upper_product(Term a, Term b) {
  if (a.type().scalar == ScalarType::i32)
    return upper_product(as_word(a), as_word(b)).as(ScalarType::i32) - (a >> 31 & b) -
           (b >> 31 & a);
  const Term middle = (a >> 16) * (b & 0xFFFF) + ((a & 0xFFFF) * (b & 0xFFFF) >> 16);
  return (a >> 16) * (b >> 16) + (middle >> 16) +
         (((a & 0xFFFF) * (b >> 16) + (middle & 0xFFFF)) >> 16);
}

/// A number too small to be normal counts as zero.
Term part_of_float(Op op, Term a) {
  const Term word = as_word(a);
  const Term biased = (word & float_exponent) >> 23;
  if (op == Op::exponent) {
    const Term power = biased.as(ScalarType::i32) - 126;
    return biased.equals(0).select(power.number(0), power);
  }
  return biased.equals(0)
      .select(word & float_sign, (word & 0x807F'FFFF) | 126 << 23)
      .bits_as(ScalarType::f32);
}

Term half_bits(Term a) {
  const Term size = as_word(a) & 0x7FFF'FFFF;
  const Term tiny = (a(Op::abs)(Op::min, 0x1p-14) * 0x1p24)(Op::round_even).as(ScalarType::u32);
  const Term normal = (size - half_bias + 0xFFF + (size >> 13 & 1)) >> 13;
  const Term number = (size < half_bias + (1 << 23)).select(tiny, normal(Op::min, 0x7C00));
  return (size > float_exponent).select(size.number(0x7E00), number | (as_word(a) >> 16 & 0x8000));
}

Term half_value(Term field) {
  const Term size = field & 0x7FFF;
  const Term tiny = as_word(size.as(ScalarType::f32) * 0x1p-24);
  const Term normal = (size << 13) + half_bias;
  const Term word =
      (size < 0x400).select(tiny, (size < 0x7C00).select(normal, normal | float_exponent));
  return (word | (field & 0x8000) << 16).bits_as(ScalarType::f32);
}

struct PackedField {
  explicit PackedField(Packing packing)
      : width(32 / packed_lanes(packing)),
        is_signed(packing == Packing::snorm2x16 || packing == Packing::snorm4x8) {}
  [[nodiscard]] double mask() const { return (1U << width) - 1; }
  [[nodiscard]] double scale() const { return (1U << (is_signed ? width - 1 : width)) - 1; }
  unsigned width;
  bool is_signed;
};

}  // namespace

Term bit_formula(Builder& builder, ValueId id) {
  const Function& function = builder.function();
  const Instruction it = function[id];
  const auto operand = [&](unsigned i) { return Term(builder, function.operand(id, i)); };
  const Term a = operand(0);
  switch (it.op) {
    case Op::bitfield_extract: return extracted_field(a, operand(1), operand(2));
    case Op::bitfield_insert: return with_field(a, operand(1), operand(2), operand(3));
    case Op::bit_reverse: return reversed_word(as_word(a)).as(it.type.scalar);
    case Op::bit_count: return population(as_word(a)).as(it.type.scalar);
    case Op::find_lsb: return top_bit(as_word(a & -a)).as(it.type.scalar);
    case Op::find_msb: return top_bit(a).as(it.type.scalar);
    case Op::mul_high: return upper_product(a, operand(1));
    case Op::significand:
    case Op::exponent: return part_of_float(it.op, a);
    case Op::ldexp: return a * ((operand(1) + 127) << 23).bits_as(ScalarType::f32);
    default: internal_error(concat("there is no formula on bits for ", info(it.op).name));
  }
}

Term pack_formula(Packing packing, Term vector) {
  const PackedField field(packing);
  const auto fixed_point = [&] {
    const Term steps = vector(Op::clamp, field.is_signed ? -1 : 0, 1) * field.scale();
    return as_word(steps(Op::round_even).as(ScalarType::i32)) & field.mask();
  };
  const Term fields = packing == Packing::half2x16 ? half_bits(vector) : fixed_point();
  Term word = fields[0];
  for (unsigned i = 1; i < vector.size(); ++i) word = word | fields[i] << i * field.width;
  return word;
}

Term unpack_formula(Builder& builder, Packing packing, Term word) {
  const PackedField field(packing);
  const ScalarType scalar = field.is_signed ? ScalarType::i32 : ScalarType::u32;
  Constant to_top{vector_type(scalar, packed_lanes(packing)), {}};
  for (unsigned i = 0; i < to_top.type.rows; ++i) to_top.bits[i] = 32 - (i + 1) * field.width;
  const Term fields =
      word.as(scalar) << word.with(builder.function().constant(to_top)) >> (32 - field.width);
  if (packing == Packing::half2x16) return half_value(fields);
  const Term fraction = fields.as(ScalarType::f32) / field.scale();
  return field.is_signed ? fraction(Op::max, -1) : fraction;
}

}  // namespace shale::lower
