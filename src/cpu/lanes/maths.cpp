// Highway's maths functions each hold on a part of the floats. A lane outside it, such as one with
// a NaN or a huge angle, gets the C library's result.
#include <cmath>
#include <numbers>

#include "cpu/routines.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "cpu/lanes/maths.cpp"
#include <hwy/foreach_target.h>
// Only after that.
#include <hwy/contrib/math/math-inl.h>

#include "cpu/lanes/vectors-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace shale::cpu::HWY_NAMESPACE {
namespace maths {

using hn::Abs, hn::And, hn::IfThenElse, hn::Le, hn::Lt, hn::Mul;
using Suits = hn::Mask<Floats>;
constexpr Floats d;
constexpr float largest = std::numeric_limits<float>::max(),
                least = std::numeric_limits<float>::min();

HWY_INLINE Suits within(F x, float low, float high) {
  return And(Le(number(low), x), Le(x, number(high)));
}
/// Highway converts to integers, which is undefined for what is outside a function's range.
HWY_INLINE F kept(F x, Suits suits) { return IfThenElse(suits, x, number(1)); }

/// Each has `vector`, which says in which lanes it holds, and `scalar`.
#define SHALE_FUNCTION(name, low, high, formula)                       \
  struct name {                                                        \
    static HWY_INLINE F vector(F a, F /*b*/, Suits& suits) {           \
      const F x = kept(a, suits = within(a, low, high));               \
      return formula;                                                  \
    }                                                                  \
    static float scalar(float a, float /*b*/) { return std::name(a); } \
  };
/// Below this, it rounds to zero.
HWY_INLINE F exponential(F x) { return hn::Exp(d, hn::Max(x, number(-105))); }
/// The whole part is exact.
HWY_INLINE F power_of_two(F x) {
  const F whole = hn::Floor(hn::Max(x, number(-127)));
  const F scale =
      hn::BitCast(d, hn::ShiftLeft<23>(hn::ConvertTo(Ints(), hn::Add(whole, number(127)))));
  return Mul(scale, exponential(Mul(hn::Sub(x, whole), number(std::numbers::ln2_v<float>))));
}
/// The exponent is exact.
HWY_INLINE F binary_logarithm(F x) {
  const I exponent =
      hn::ShiftRight<23>(hn::Sub(hn::BitCast(Ints(), x), hn::BitCast(Ints(), number(0.75F))));
  const F rest = hn::BitCast(d, hn::Sub(hn::BitCast(Ints(), x), hn::ShiftLeft<23>(exponent)));
  return hn::Add(hn::ConvertTo(d, exponent), hn::Log2(d, rest));
}

SHALE_FUNCTION(exp, -largest, 88, exponential(x))
SHALE_FUNCTION(exp2, -126, 127, power_of_two(x))
SHALE_FUNCTION(log, least, largest, hn::Log(d, x))
SHALE_FUNCTION(log2, least, largest, binary_logarithm(x))
SHALE_FUNCTION(sin, -39000, 39000, hn::Sin(d, x))
SHALE_FUNCTION(cos, -39000, 39000, hn::Cos(d, x))
SHALE_FUNCTION(tan, -100, 100, hn::Div(hn::Sin(d, x), hn::Cos(d, x)))
SHALE_FUNCTION(asin, -1, 1, hn::Asin(d, x))
SHALE_FUNCTION(acos, -1, 1, hn::Acos(d, x))
SHALE_FUNCTION(atan, -largest, largest, hn::Atan(d, x))
SHALE_FUNCTION(tanh, -40, 40, hn::Tanh(d, x))
#undef SHALE_FUNCTION

struct pow {
  static HWY_INLINE F vector(F a, F b, Suits& suits) {
    const Suits is_positive = within(a, least, largest);
    const Suits is_zero =
        And(hn::RebindMask(d, hn::Eq(hn::BitCast(Words(), a), word(0))), Lt(number(0), b));
    const F exponent = Mul(b, binary_logarithm(kept(a, is_positive)));
    // The error of a large exponent would show in a large result.
    const Suits is_moderate = And(is_positive, within(exponent, -largest, 24));
    suits = hn::Or(is_zero, is_moderate);
    return hn::IfThenZeroElse(is_zero, power_of_two(kept(exponent, is_moderate)));
  }
  static float scalar(float a, float b) { return std::pow(a, b); }
};

struct atan2 {
  static HWY_INLINE F vector(F y, F x, Suits& suits) {
    const F slope = hn::Div(y, x);
    suits = And(within(slope, -largest, largest), within(Abs(x), least, largest));
    const F half_turn =
        hn::IfThenElseZero(Lt(x, number(0)), hn::CopySign(number(std::numbers::pi_v<float>), y));
    return hn::Add(hn::Atan(d, kept(slope, suits)), half_turn);
  }
  static float scalar(float y, float x) { return std::atan2(y, x); }
};

}  // namespace maths

template <class Function>
const Step* guarded(const Step& step, Machine& machine) {
  const std::uint32_t* const a = machine[step.from[0]];
  const std::uint32_t* const b = step.from[1] == Register::none ? a : machine[step.from[1]];
  const std::size_t count = step.is_narrow ? vector_size() : batch_size;
  // The result's register may be an operand's.
  alignas(64) std::uint32_t results[batch_size];
  Mask suited = 0;
  for (std::size_t i = 0; i < count; i += vector_size()) {
    maths::Suits suits;
    store_to(results + i, Function::vector(load_as<F>(a + i), load_as<F>(b + i), suits));
    suited |= bits_of(Floats(), suits, i);
  }
  for (Mask rest = (step.is_narrow ? 1 : machine.active) & ~suited; rest != 0; rest &= rest - 1) {
    const int lane = std::countr_zero(rest);
    results[lane] =
        ir::to_bits(Function::scalar(ir::from_bits<float>(a[lane]), ir::from_bits<float>(b[lane])));
  }
  for (std::size_t i = 0; i < count; i += vector_size())
    store_to(machine[step.to] + i, load_as<U>(results + i));
  return &step + 1;
}

Routine maths_routine(Opcode opcode) {
  switch (opcode) {
#define SHALE_CASE(name) \
  case Opcode::name: return guarded<maths::name>;
    SHALE_MATHS_OPCODES(SHALE_CASE)
#undef SHALE_CASE
    default: return nullptr;
  }
}

}  // namespace shale::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace shale::cpu {

HWY_EXPORT(maths_routine);
Routine maths_routine_for(Opcode opcode) { return HWY_DYNAMIC_DISPATCH(maths_routine)(opcode); }

}  // namespace shale::cpu
#endif
