// Packing, bit fields, extended arithmetic, and the parts of a float. Include <shale/builtins.hpp>.
#pragma once
#include "shale/detail/hide_macros.def"

#include "shale/functions.hpp"

namespace shale {

namespace detail {

/// `operate`, for an operation that is not lanewise and that has four operands or names a variant.
Handle operate_on(Op op, ValueType type, std::initializer_list<Argument> operands,
                  std::uint32_t variant = 0);

template <class S, int N>
using NotDeduced = std::type_identity_t<Arg<S, N>>;

}  // namespace detail

// The first component is in the lowest bits. Packing rounds to the nearest.
/// Two 16-bit floats.
UInt packHalf2x16(const Vec2& v, CallSite site = {});
/// Undoes `packHalf2x16`.
Vec2 unpackHalf2x16(detail::Arg<std::uint32_t, 1> bits);
/// Two numbers, clamped to [0, 1].
UInt packUnorm2x16(const Vec2& v, CallSite site = {});
/// Undoes `packUnorm2x16`.
Vec2 unpackUnorm2x16(detail::Arg<std::uint32_t, 1> bits);
/// Two numbers, clamped to [-1, 1].
UInt packSnorm2x16(const Vec2& v, CallSite site = {});
/// Undoes `packSnorm2x16`.
Vec2 unpackSnorm2x16(detail::Arg<std::uint32_t, 1> bits);
/// Four numbers, clamped to [0, 1].
UInt packUnorm4x8(const Vec4& v, CallSite site = {});
/// Undoes `packUnorm4x8`, as for a colour of four bytes.
Vec4 unpackUnorm4x8(detail::Arg<std::uint32_t, 1> bits);
/// Four numbers, clamped to [-1, 1].
UInt packSnorm4x8(const Vec4& v, CallSite site = {});
/// Undoes `packSnorm4x8`.
Vec4 unpackSnorm4x8(detail::Arg<std::uint32_t, 1> bits);

/// The `width` bits from `offset` up, with the last one repeated above them in an Int. A field
/// ends at bit 31 however far it would reach, and a negative offset or width counts as a huge one.
template <detail::IntegerLane S, int N>
Vec<S, N> bitfieldExtract(const Vec<S, N>& value, detail::IntegerArg<1> offset,
                          detail::IntegerArg<1> width) {
  return Vec<S, N>(detail::operate_on(
      detail::Op::bitfield_extract, Vec<S, N>::shale_type,
      {detail::argument(value.shale_handle, width.site),
       detail::argument(detail::construct(Int::shale_type, offset), width.site),
       detail::argument(detail::construct(Int::shale_type, width), width.site)}));
}

/// `base` with that same field replaced by the lowest bits of `insert`.
template <detail::IntegerLane S, int N>
Vec<S, N> bitfieldInsert(const Vec<S, N>& base, detail::NotDeduced<S, N> insert,
                         detail::IntegerArg<1> offset, detail::IntegerArg<1> width) {
  return Vec<S, N>(detail::operate_on(
      detail::Op::bitfield_insert, Vec<S, N>::shale_type,
      {detail::argument(base.shale_handle, width.site),
       detail::argument(detail::construct(Vec<S, N>::shale_type, insert), width.site),
       detail::argument(detail::construct(Int::shale_type, offset), width.site),
       detail::argument(detail::construct(Int::shale_type, width), width.site)}));
}

/// The bits in the opposite order.
template <detail::IntegerLane S, int N>
Vec<S, N> bitfieldReverse(const Vec<S, N>& value, CallSite site = {}) {
  return detail::call<Vec<S, N>>(detail::Op::bit_reverse, site, value);
}

// clang-format off
// The later two forms match swizzles and uniforms better than GLM's templates of these names do.
#define SHALE_BIT_SEARCH(name, op)                                                              \
  template <detail::IntegerLane S, int N>                                                       \
  Vec<std::int32_t, N> name(const Vec<S, N>& value, CallSite site = {}) {                       \
    return Vec<std::int32_t, N>(detail::call<Vec<S, N>>(detail::Op::op, site, value), site);    \
  }                                                                                             \
  template <detail::IntegerLane S, int N>                                                       \
  Vec<std::int32_t, N> name(const detail::Swizzled<S, N>& value, CallSite site = {}) {          \
    return shale::name(detail::plain(value), site);                                             \
  }                                                                                             \
  template <template <class> class Wrapper, class T> requires detail::AnyVec<Wrapper<T>>        \
  auto name(const Wrapper<T>& value, CallSite site = {}) {                                      \
    return shale::name(static_cast<const detail::Common<Wrapper<T>>&>(value), site);            \
  }                                                                                             \
  template <class S, int N> requires(!detail::IntegerLane<S>)                                   \
  mistake::arguments_need_a_suitable_component_type_and_one_size_or_scalars name(const Vec<S, N>&) = delete;
/// How many bits are set.
SHALE_BIT_SEARCH(bitCount, bit_count)
/// The number of the lowest bit that is set, or -1.
SHALE_BIT_SEARCH(findLSB, find_lsb)
/// The number of the highest bit that is set, or that is clear in a negative Int; or -1.
SHALE_BIT_SEARCH(findMSB, find_msb)
#undef SHALE_BIT_SEARCH
// clang-format on

// As with modf, a second result may go to a swizzle, or to a variable that is also an operand.
/// The sum's low 32 bits. `carry` becomes 1 if it has more, and otherwise 0.
template <int N, class Carry>
Vec<std::uint32_t, N> uaddCarry(const Vec<std::uint32_t, N>& a,
                                detail::NotDeduced<std::uint32_t, N> b, Carry&& carry) {
  Vec<std::uint32_t, N> low = a + b;
  static_cast<Carry&&>(carry) = Vec<std::uint32_t, N>(low < a, b.site);
  return low;
}

/// The difference's low 32 bits. `borrow` becomes 1 if it is negative, and otherwise 0.
template <int N, class Borrow>
Vec<std::uint32_t, N> usubBorrow(const Vec<std::uint32_t, N>& a,
                                 detail::NotDeduced<std::uint32_t, N> b, Borrow&& borrow) {
  Vec<std::uint32_t, N> low = a - b;
  static_cast<Borrow&&>(borrow) = Vec<std::uint32_t, N>(a < b, b.site);
  return low;
}

#define SHALE_EXTENDED_PRODUCT(name, S)                                                 \
  template <int N, class High, class Low>                                               \
  void name(const Vec<S, N>& a, detail::NotDeduced<S, N> b, High&& high, Low&& low) {   \
    const Vec<S, N> lower = a * b;                                                      \
    static_cast<High&&>(high) = Vec<S, N>(detail::operate(                              \
        detail::Op::mul_high, Vec<S, N>::shale_type, detail::Arg<S, N>(a, b.site), b)); \
    static_cast<Low&&>(low) = lower;                                                    \
  }
/// The two halves of an unsigned 64-bit product.
SHALE_EXTENDED_PRODUCT(umulExtended, std::uint32_t)
/// The two halves of a signed 64-bit product.
SHALE_EXTENDED_PRODUCT(imulExtended, std::int32_t)
#undef SHALE_EXTENDED_PRODUCT

using std::fma, std::frexp, std::ldexp;

/// `a * b + c`. The host rounds it once, and a GPU once or twice.
template <class A, class B, class C>
  requires detail::Shaded<A, B, C> && detail::Agree<Float, A, B, C>
detail::Common<A, B, C> fma(const A& a, const B& b, const C& c, CallSite site = {}) {
  return detail::call<detail::Common<A, B, C>>(detail::Op::fma, site, a, b, c);
}
/// Only so as to be a better match than GLM's.
template <template <class, int> class V, int N>
  requires detail::AnyVec<V<float, N>>
Vec<float, N> fma(const V<float, N>& a, const V<float, N>& b, const V<float, N>& c,
                  CallSite site = {}) {
  return detail::call<Vec<float, N>>(detail::Op::fma, site, a, b, c);
}
template <class A, class B, class C>
  requires detail::Shaded<A, B, C> && (!detail::Agree<Float, A, B, C>)
mistake::arguments_need_a_suitable_component_type_and_one_size_or_scalars
    fma(const A&, const B&, const C&) = delete;

/// Splits `a` into a significand, whose size is in [0.5, 1), and a power of two. Zero, an
/// infinity and a NaN come back as they are, with the exponent 0.
template <int N, class Exponent>
Vec<float, N> frexp(const Vec<float, N>& a, Exponent&& exponent, CallSite site = {}) {
  auto significand = detail::call<Vec<float, N>>(detail::Op::significand, site, a);
  static_cast<Exponent&&>(exponent) =
      detail::call<Vec<std::int32_t, N>>(detail::Op::exponent, site, a);
  return significand;
}

/// `a` times two to the power of `exponent`, which may be any Int.
template <int N>
Vec<float, N> ldexp(const Vec<float, N>& a, detail::NotDeduced<std::int32_t, N> exponent) {
  const detail::Handle power = detail::construct(Vec<std::int32_t, N>::shale_type, exponent);
  return Vec<float, N>(detail::operate(detail::Op::ldexp, Vec<float, N>::shale_type,
                                       detail::argument(a.shale_handle, exponent.site),
                                       detail::argument(power, exponent.site)));
}
/// The same for a C++ number, as in `ldexp(1.0, n)`.
template <int N>
Vec<float, N> ldexp(detail::NumberArg a, const Vec<std::int32_t, N>& exponent, CallSite site = {}) {
  return ldexp(Vec<float, N>(a.number, site), {exponent, site});
}

}  // namespace shale

#include "shale/detail/restore_macros.def"
