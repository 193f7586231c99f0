// Types, constants, and the way that an instruction reads a value.
#pragma once

#include <array>
#include <bit>
#include <cstdint>

#include "ir/ids.hpp"
#include "shale/detail/handle.hpp"

namespace shale::ir {

using Type = ValueType;
using detail::Builtin;
using detail::from_bits;
using detail::Op;
using detail::to_bits;

/// The type of an instruction that has no result.
inline constexpr Type no_type{ScalarType::f32, 0, 0};

constexpr Type vector_type(ScalarType scalar, unsigned lanes = 1) {
  return {scalar, static_cast<std::uint8_t>(lanes), 1};
}
inline constexpr Type float_type = vector_type(ScalarType::f32);
inline constexpr Type int_type = vector_type(ScalarType::i32);
inline constexpr Type uint_type = vector_type(ScalarType::u32);
inline constexpr Type bool_type = vector_type(ScalarType::boolean);

constexpr bool is_integer(ScalarType scalar) {
  return scalar == ScalarType::i32 || scalar == ScalarType::u32;
}

/// One bit for each lane, or for each component of a matrix.
using LaneMask = std::uint16_t;
constexpr LaneMask lane_bit(unsigned lane) { return static_cast<LaneMask>(1U << lane); }
constexpr LaneMask first_lanes(unsigned count) { return static_cast<LaneMask>((1U << count) - 1); }
constexpr bool has_lane(LaneMask mask, unsigned lane) { return (mask & lane_bit(lane)) != 0; }

/// A list of up to four lanes. Unused positions are zero, so equal lists have equal bits.
class Swizzle {
 public:
  constexpr Swizzle() = default;
  constexpr explicit Swizzle(detail::Selection selection)
      : bits_(static_cast<std::uint16_t>((selection.lanes & ((1U << 2 * selection.count) - 1)) |
                                         unsigned{selection.count} << 8)) {}

  static constexpr Swizzle identity(unsigned size) { return with_bits(identities[size]); }
  static constexpr Swizzle splat(unsigned lane, unsigned size = 1) {
    return with_bits(static_cast<std::uint16_t>(lane * ones[size] | size << 8));
  }
  /// The lanes of `mask`, in order.
  static constexpr Swizzle of(LaneMask mask) {
    Swizzle result;
    for (unsigned rest = mask & 15U; rest != 0; rest &= rest - 1)
      result.push(static_cast<unsigned>(std::countr_zero(rest)));
    return result;
  }

  [[nodiscard]] constexpr unsigned size() const { return bits_ >> 8; }
  constexpr unsigned operator[](unsigned position) const {
    return (unsigned{bits_} >> 2 * position) & 3U;
  }
  constexpr void push(Swizzle more) {
    bits_ = static_cast<std::uint16_t>(bits_ + ((more.bits_ & 0xFFU) << 2 * size()) +
                                       (more.bits_ & 0xFF00U));
  }
  constexpr void push(unsigned lane) { push(splat(lane)); }

  /// This swizzle followed by another: `v.zyx().xy()` is `zyx.then(xy)`.
  [[nodiscard]] constexpr Swizzle then(Swizzle outer) const {
    const auto at = [&](unsigned position) { return (*this)[outer[position]] << 2 * position; };
    if (is_prefix()) return outer;
    if (outer.size() == 1) return splat((*this)[outer[0]]);
    return Swizzle({static_cast<std::uint8_t>(at(0) | at(1) | at(2) | at(3)),
                    static_cast<std::uint8_t>(outer.size())});
  }
  [[nodiscard]] constexpr LaneMask mask() const { return masks[bits_]; }
  /// x, xy, xyz or xyzw.
  [[nodiscard]] constexpr bool is_prefix() const { return *this == identity(size()); }
  [[nodiscard]] constexpr bool is_splat() const { return *this == splat((*this)[0], size()); }
  [[nodiscard]] constexpr bool repeats() const { return std::popcount(mask()) != bits_ >> 8; }
  [[nodiscard]] constexpr detail::Selection selection() const {
    return {static_cast<std::uint8_t>(bits_), static_cast<std::uint8_t>(size())};
  }

  friend constexpr bool operator==(Swizzle, Swizzle) = default;

 private:
  static constexpr Swizzle with_bits(std::uint16_t bits) {
    Swizzle result;
    result.bits_ = bits;
    return result;
  }

  // Every pass asks for these about nearly every operand.
  static constexpr std::uint16_t identities[] = {0x000, 0x100, 0x204, 0x324, 0x4E4};
  static constexpr std::uint8_t ones[] = {0x00, 0x01, 0x05, 0x15, 0x55};
  static constexpr auto masks = [] {
    std::array<std::uint8_t, 0x500> table{};
    for (unsigned bits = 0; bits < table.size(); ++bits) {
      for (unsigned i = 0; i < bits >> 8; ++i)
        table[bits] |= static_cast<std::uint8_t>(lane_bit(bits >> 2 * i & 3U));
    }
    return table;
  }();

  /// Two bits for each lane, and the size above them.
  std::uint16_t bits_ = 0;
};

/// Some lanes of a value, perhaps negated. A matrix is always read whole.
struct alignas(8) Operand {
  ValueId value = ValueId::none;
  Swizzle swizzle{};
  /// Minus for a number, not for a bool.
  bool negated = false;
  /// So that all eight bytes can be compared and hashed at once.
  std::uint8_t padding = 0;

  [[nodiscard]] constexpr bool exists() const { return value != ValueId::none; }
  [[nodiscard]] constexpr unsigned size() const { return swizzle.size(); }
  [[nodiscard]] constexpr Operand swizzled(Swizzle outer) const {
    return {value, swizzle.then(outer), negated};
  }
  [[nodiscard]] constexpr Operand lane(unsigned position) const {
    return {value, Swizzle::splat(swizzle[position]), negated};
  }
  /// A scalar repeated to `lanes`; a vector as it is.
  [[nodiscard]] constexpr Operand spread(unsigned lanes) const {
    return size() == 1 && lanes != 1 ? Operand{value, Swizzle::splat(swizzle[0], lanes), negated}
                                     : *this;
  }
  /// This operand, given that its value equals `source`.
  [[nodiscard]] constexpr Operand through(Operand source) const {
    return {source.value, source.swizzle.then(swizzle), negated != source.negated};
  }
  constexpr Operand operator-() const { return {value, swizzle, !negated}; }
  /// The same lanes of another value.
  [[nodiscard]] constexpr Operand of(ValueId other) const {
    Operand result = *this;
    result.value = other;
    return result;
  }
  [[nodiscard]] constexpr std::uint64_t key() const { return std::bit_cast<std::uint64_t>(*this); }
  friend constexpr bool operator==(Operand a, Operand b) { return a.key() == b.key(); }
};

constexpr std::uint32_t negate_bits(ScalarType scalar, std::uint32_t bits) {
  if (scalar == ScalarType::f32) return bits ^ 0x8000'0000U;
  return scalar == ScalarType::boolean ? bits ^ 1U : 0U - bits;
}

/// The numbers of a scalar, a vector, or a matrix in column order. A bool is 0 or 1.
struct Constant {
  Type type;
  std::uint32_t bits[16];

  /// Every component is `number`, converted.
  static Constant filled(Type type, double number);
  /// What `operand` reads from a value with these bits.
  static Constant read(Type value_type, const std::uint32_t* bits, Operand operand) {
    Constant result;
    result.load(value_type, bits, operand);
    return result;
  }
  void load(Type value_type, const std::uint32_t* from, Operand operand) {
    type = value_type;
    if (type.is_matrix()) {
      for (unsigned i = 0; i < type.components(); ++i) bits[i] = from[i];
      return;
    }
    type.rows = static_cast<std::uint8_t>(operand.size());
    for (unsigned i = 0; i < type.rows; ++i) {
      const std::uint32_t lane = from[operand.swizzle[i]];
      bits[i] = operand.negated ? negate_bits(type.scalar, lane) : lane;
    }
  }

  [[nodiscard]] float as_float(unsigned i) const { return from_bits<float>(bits[i]); }
  [[nodiscard]] std::int32_t as_int(unsigned i) const { return from_bits<std::int32_t>(bits[i]); }
  [[nodiscard]] bool is_uniform() const {
    for (unsigned i = 1; i < type.components(); ++i) {
      if (bits[i] != bits[0]) return false;
    }
    return true;
  }
};

/// Between a component and the double that stands for it in the public interface.
double to_number(ScalarType scalar, std::uint32_t bits);
std::uint32_t from_number(ScalarType scalar, double number);

}  // namespace shale::ir
