// Each formula gives the very bits that the interpreter's does, on every instruction set.
#include "cpu/routines.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "cpu/lanes/arithmetic.cpp"
#include <hwy/foreach_target.h>

#include "cpu/lanes/vectors-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace shale::cpu::HWY_NAMESPACE {
namespace formulas {

using hn::Add, hn::Div, hn::Eq, hn::IfThenElse, hn::Lt, hn::Mul, hn::Sub;

HWY_INLINE U truth(hn::Mask<Words> holds) { return hn::IfThenElseZero(holds, word(1)); }
template <class M>
HWY_INLINE U truth_of(M holds) {
  return truth(hn::RebindMask(Words(), holds));
}
/// Where rounding is emulated, it loses the sign of a zero.
HWY_INLINE F signed_as(F rounded, F x) {
  return hn::Or(rounded, hn::And(x, hn::SignBit(Floats())));
}

HWY_INLINE U move(U a) { return a; }
HWY_INLINE U select(U a, U b, U c) { return IfThenElse(Eq(a, word(0)), c, b); }
HWY_INLINE F add(F a, F b) { return Add(a, b); }
HWY_INLINE F subtract(F a, F b) { return Sub(a, b); }
HWY_INLINE F subtract_from(F a, F b) { return Sub(b, a); }
HWY_INLINE F mul(F a, F b) { return Mul(a, b); }
HWY_INLINE F div(F a, F b) { return Div(a, b); }
HWY_INLINE F scale(F a, F b) {
  return hn::IfThenZeroElse(hn::Or(Eq(a, number(0)), Eq(b, number(0))), Mul(a, b));
}
HWY_INLINE F mad(F a, F b, F c) { return Add(Mul(a, b), c); }
HWY_INLINE F mul_subtract(F a, F b, F c) { return Sub(Mul(a, b), c); }
HWY_INLINE F subtract_product(F a, F b, F c) { return Sub(c, Mul(a, b)); }
HWY_INLINE F dot2(F a, F b, F c, F d) { return Add(Mul(a, b), Mul(c, d)); }
HWY_INLINE F dot3(F a, F b, F c, F d, F e, F f) { return Add(dot2(a, b, c, d), Mul(e, f)); }
HWY_INLINE F length2(F x, F y) { return hn::Sqrt(dot2(x, x, y, y)); }
HWY_INLINE F length3(F x, F y, F z) { return hn::Sqrt(dot3(x, x, y, y, z, z)); }
HWY_INLINE F min(F a, F b) { return IfThenElse(Lt(b, a), b, a); }
HWY_INLINE F max(F a, F b) { return IfThenElse(Lt(a, b), b, a); }
HWY_INLINE F clamp(F a, F b, F c) { return min(max(a, b), c); }
HWY_INLINE F saturate(F a) { return clamp(a, number(0), number(1)); }
HWY_INLINE F negate(F a) { return hn::Xor(a, hn::SignBit(Floats())); }
HWY_INLINE F abs(F a) { return hn::AndNot(hn::SignBit(Floats()), a); }
HWY_INLINE F sign(F a) {
  return hn::IfThenElseZero(Lt(number(0), abs(a)), signed_as(number(1), a));
}
HWY_INLINE F floor(F a) { return signed_as(hn::Floor(a), a); }
HWY_INLINE F ceil(F a) { return signed_as(hn::Ceil(a), a); }
HWY_INLINE F trunc(F a) { return signed_as(hn::Trunc(a), a); }
/// Adding 2^23 leaves no fraction. Highway's own scalar form rounds 0.49999997 up.
HWY_INLINE F round_even(F a) {
  const F whole = number(0x1p23F);
  return IfThenElse(Lt(abs(a), whole), signed_as(Sub(Add(abs(a), whole), whole), a), a);
}
HWY_INLINE F fract(F a) { return Sub(a, floor(a)); }
HWY_INLINE F mod(F a, F b) { return Sub(a, Mul(b, floor(Div(a, b)))); }
HWY_INLINE F mix(F a, F b, F c) { return dot2(a, Sub(number(1), c), b, c); }
HWY_INLINE F step(F a, F b) { return hn::IfThenZeroElse(Lt(b, a), number(1)); }
HWY_INLINE F smoothstep(F low, F high, F x) {
  const F t = saturate(Div(Sub(x, low), Sub(high, low)));
  return Mul(Mul(t, t), Sub(number(3), Add(t, t)));
}
HWY_INLINE F sqrt(F a) { return hn::Sqrt(a); }
HWY_INLINE F inversesqrt(F a) { return Div(number(1), hn::Sqrt(a)); }
HWY_INLINE U lt(F a, F b) { return truth_of(Lt(a, b)); }
HWY_INLINE U le(F a, F b) { return truth_of(hn::Le(a, b)); }
HWY_INLINE U eq(F a, F b) { return truth_of(Eq(a, b)); }
HWY_INLINE U ne(F a, F b) { return truth_of(hn::Not(Eq(a, b))); }

HWY_INLINE U add_i(U a, U b) { return Add(a, b); }
HWY_INLINE U subtract_i(U a, U b) { return Sub(a, b); }
HWY_INLINE U mul_i(U a, U b) { return Mul(a, b); }
HWY_INLINE I min_i(I a, I b) { return hn::Min(a, b); }
HWY_INLINE I max_i(I a, I b) { return hn::Max(a, b); }
HWY_INLINE U min_u(U a, U b) { return hn::Min(a, b); }
HWY_INLINE U max_u(U a, U b) { return hn::Max(a, b); }
HWY_INLINE U abs_i(U a) { return hn::Min(a, Sub(word(0), a)); }
HWY_INLINE U lt_i(I a, I b) { return truth_of(Lt(a, b)); }
HWY_INLINE U lt_u(U a, U b) { return truth(Lt(a, b)); }
HWY_INLINE U eq_i(U a, U b) { return truth(Eq(a, b)); }
HWY_INLINE U bit_and(U a, U b) { return hn::And(a, b); }
HWY_INLINE U bit_or(U a, U b) { return hn::Or(a, b); }
HWY_INLINE U bit_xor(U a, U b) { return hn::Xor(a, b); }
HWY_INLINE U shl(U a, U b) { return hn::Shl(a, hn::And(b, word(31))); }
HWY_INLINE U shr_u(U a, U b) { return hn::Shr(a, hn::And(b, word(31))); }
HWY_INLINE I shr_i(I a, U b) { return hn::Shr(a, hn::BitCast(Ints(), hn::And(b, word(31)))); }

HWY_INLINE F from_i(I a) { return hn::ConvertTo(Floats(), a); }
HWY_INLINE F from_u(U a) {
  return mad(from_i(hn::BitCast(Ints(), hn::ShiftRight<16>(a))), number(65536),
             from_i(hn::BitCast(Ints(), hn::And(a, word(0xFFFF)))));
}
HWY_INLINE U to_i(F a) {
  const F inside = hn::IfThenElseZero(Eq(a, a), clamp(a, number(-0x1p31F), number(0x1.fffffep30F)));
  return IfThenElse(hn::RebindMask(Words(), hn::Le(number(0x1p31F), a)), word(0x7FFF'FFFF),
                    hn::BitCast(Words(), hn::ConvertTo(Ints(), inside)));
}
HWY_INLINE U to_u(F a) {
  const F half = number(0x1p31F);
  return IfThenElse(hn::RebindMask(Words(), hn::Le(half, a)),
                    Add(to_i(Sub(a, half)), word(0x8000'0000U)), to_i(a));
}

}  // namespace formulas

template <Narrow Which, std::size_t Position, class V>
HWY_INLINE V operand(const std::uint32_t* from, std::uint32_t first_lane, std::size_t i) {
  if constexpr ((raw(Which) << 1U >> Position & 1U) != 0)
    return hn::BitCast(hn::DFromV<V>(), word(first_lane));
  return load_as<V>(from + i);
}

template <auto Formula, Narrow Which, class Result, class... Operands, std::size_t... Position>
HWY_INLINE void apply(const Step& step, const Machine& machine, Result (* /*formula*/)(Operands...),
                      std::index_sequence<Position...> /*positions*/) {
  const std::uint32_t* const from[] = {machine[step.from[Position]]...};
  const std::uint32_t first_lanes[] = {*from[Position]...};
  std::uint32_t* const to = machine[step.to];
  const bool is_narrow = Which == Narrow::none && step.is_narrow;
#pragma GCC unroll 8
  for (std::size_t i = 0; i < batch_size; i += vector_size()) {
    store_to(to + i, Formula(operand<Which, Position, Operands>(from[Position],
                                                                first_lanes[Position], i)...));
    if (is_narrow) break;
  }
}

template <class Result, class... Operands>
constexpr std::size_t arity_of(Result (* /*formula*/)(Operands...)) {
  return sizeof...(Operands);
}

template <auto Formula, Narrow Which = Narrow::none>
const Step* lanewise(const Step& step, Machine& machine) {
  apply<Formula, Which>(step, machine, Formula, std::make_index_sequence<arity_of(Formula)>());
  return take_next(step, machine);
}

template <auto Formula>
Routine form_of(Narrow narrow) {
  if constexpr (arity_of(Formula) == 3) {
    if (narrow == Narrow::third) return lanewise<Formula, Narrow::third>;
    if (narrow == Narrow::second_and_third) return lanewise<Formula, Narrow::second_and_third>;
  }
  if constexpr (arity_of(Formula) == 2 || arity_of(Formula) == 3) {
    if (narrow == Narrow::second) return lanewise<Formula, Narrow::second>;
  }
  return lanewise<Formula>;
}

const Step* spread(const Step& step, Machine& machine) {
  const U lanes = word(*machine[step.from[0]]);
  std::uint32_t* const to = machine[step.to];
#pragma GCC unroll 8
  for (std::size_t i = 0; i < batch_size; i += vector_size()) store_to(to + i, lanes);
  return take_next(step, machine);
}

const Step* move_active(const Step& step, Machine& machine) {
  const Mask active = machine.active;
  if (active == all_lanes) return lanewise<formulas::move>(step, machine);
  const std::uint32_t* const from = machine[step.from[0]];
  std::uint32_t* const to = machine[step.to];
#pragma GCC unroll 8
  for (std::size_t i = 0; i < batch_size; i += vector_size())
    store_to(to + i, hn::IfThenElse(part_of(active, i), load_as<U>(from + i), load_as<U>(to + i)));
  return take_next(step, machine);
}

template <bool Wanted>
const Step* open_if(const Step& step, Machine& machine) {
  const std::uint32_t* const condition = machine[step.from[0]];
  Mask fails = 0;
  if (step.is_narrow) {
    fails = *condition == 0 ? all_lanes : 0;
  } else {
#pragma GCC unroll 8
    for (std::size_t i = 0; i < batch_size; i += vector_size())
      fails |= bits_of(Words(), hn::Eq(load_as<U>(condition + i), word(0)), i);
  }
  const Mask taken = machine.active & (Wanted ? ~fails : fails);
  if (taken == 0) {
    machine.masks[step.index] = 0;
    return &step + step.jump;
  }
  machine.masks[step.index] = machine.active ^ taken;
  machine.active = taken;
  return &step + 1;
}

Routine arithmetic_routine(Opcode opcode, Narrow narrow) {
  switch (opcode) {
#define SHALE_CASE(name) \
  case Opcode::name: return form_of<formulas::name>(narrow);
    SHALE_ARITHMETIC_OPCODES(SHALE_CASE)
#undef SHALE_CASE
    case Opcode::spread: return spread;
    case Opcode::move_active: return move_active;
    case Opcode::open_if: return open_if<true>;
    case Opcode::open_unless: return open_if<false>;
    default: return maths_routine_for(opcode);
  }
}

}  // namespace shale::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace shale::cpu {

HWY_EXPORT(arithmetic_routine);
Routine routine_for(Opcode opcode, Narrow narrow) {
  return HWY_DYNAMIC_DISPATCH(arithmetic_routine)(opcode, narrow);
}

}  // namespace shale::cpu
#endif
