// GLSL's built-in functions on scalars and vectors. A scalar or a host number may stand for any
// argument of a lanewise function.
#pragma once
#include "shale/detail/hide_macros.def"

#include <cmath>

#include "shale/vector.hpp"

namespace shale {

template <class T>
class Uniform;

namespace detail {

template <class Result, class S = typename Result::ShaleLane, class... T>
Result call(Op op, CallSite site, const T&... arguments) {
  return Result(operate(op, Result::shale_type, argument_as<S>(arguments, site)...));
}

struct NumberArg {
  template <LiteralOf<float> T>
  NumberArg(T host_number) : number(static_cast<float>(host_number)) {}
  float number;
};

template <class... T>
concept Shaded = (VecOrNumber<T> && ...) && (AnyVec<T> || ...);
template <class... T>
concept Numeric = (VecOrNumber<T> && ...);
template <class A, class... T>
concept SameFloats = AnyVec<A> && Fits<A, float, lanes_of<A>> &&
                     ((Fits<T, float, lanes_of<A>> && lanes_of<T> == lanes_of<A>) && ...);
template <class T>
concept BoolVec = AnyVec<T> && BoolLane<typename T::ShaleLane>;

}  // namespace detail

// Calls on host numbers alone go to the standard library, and so never to C's integer abs.
using std::abs, std::acos, std::acosh, std::asin, std::asinh, std::atan, std::atanh, std::ceil,
    std::cos, std::cosh, std::exp, std::exp2, std::floor, std::isinf, std::isnan, std::log,
    std::log2, std::pow, std::round, std::sin, std::sinh, std::sqrt, std::tan, std::tanh,
    std::trunc;

// clang-format off
// `Accepts` is Shaded where <cmath> has the name, and Numeric where host numbers need us too.
#define SHALE_FUNCTION(name, op, Lane, Accepts, TYPES, NAMES, PARAMETERS, ARGUMENTS)              \
  template <TYPES>                                                                                \
    requires detail::Accepts<NAMES> && detail::Agree<NAMES> && detail::Lane<detail::LaneOf<NAMES>> \
  detail::Common<NAMES> name(PARAMETERS, CallSite site = {}) {                                    \
    return detail::call<detail::Common<NAMES>>(detail::Op::op, site, ARGUMENTS);                  \
  }                                                                                               \
  template <TYPES>                                                                                \
    requires detail::Shaded<NAMES> && (!(detail::Agree<NAMES> && detail::Lane<detail::LaneOf<NAMES>>)) \
  mistake::arguments_need_a_suitable_component_type_and_one_size_or_scalars name(PARAMETERS) = delete;
#define SHALE_LIST(...) __VA_ARGS__
#define SHALE_FUNCTION1(name, op, Lane, Accepts) \
  SHALE_FUNCTION(name, op, Lane, Accepts, class A, A, const A& a, a)
#define SHALE_FUNCTION2(name, op, Lane, Accepts)                                               \
  SHALE_FUNCTION(name, op, Lane, Accepts, SHALE_LIST(class A, class B), SHALE_LIST(A, B),      \
                 SHALE_LIST(const A& a, const B& b), SHALE_LIST(a, b))
#define SHALE_FUNCTION3(name, op, Lane, Accepts)                                               \
  SHALE_FUNCTION(name, op, Lane, Accepts, SHALE_LIST(class A, class B, class C),               \
                 SHALE_LIST(A, B, C), SHALE_LIST(const A& a, const B& b, const C& c),          \
                 SHALE_LIST(a, b, c))

/// The sine of an angle in radians.
SHALE_FUNCTION1(sin, sin, FloatLane, Shaded)
/// The cosine of an angle in radians.
SHALE_FUNCTION1(cos, cos, FloatLane, Shaded)
/// The tangent of an angle in radians.
SHALE_FUNCTION1(tan, tan, FloatLane, Shaded)
/// The angle, from -pi/2 to pi/2, that has this sine. Undefined beyond -1 and 1.
SHALE_FUNCTION1(asin, asin, FloatLane, Shaded)
/// The angle, from 0 to pi, that has this cosine. Undefined beyond -1 and 1.
SHALE_FUNCTION1(acos, acos, FloatLane, Shaded)
/// The angle, from -pi/2 to pi/2, that has this tangent.
SHALE_FUNCTION1(atan, atan, FloatLane, Shaded)
/// `atan(y, x)`: the angle of the point (x, y), from -pi to pi. Undefined at the origin.
SHALE_FUNCTION2(atan, atan2, FloatLane, Numeric)
/// The hyperbolic sine.
SHALE_FUNCTION1(sinh, sinh, FloatLane, Shaded)
/// The hyperbolic cosine.
SHALE_FUNCTION1(cosh, cosh, FloatLane, Shaded)
/// The hyperbolic tangent.
SHALE_FUNCTION1(tanh, tanh, FloatLane, Shaded)
/// The inverse of `sinh`.
SHALE_FUNCTION1(asinh, asinh, FloatLane, Shaded)
/// The inverse of `cosh`. Undefined below 1.
SHALE_FUNCTION1(acosh, acosh, FloatLane, Shaded)
/// The inverse of `tanh`. Undefined beyond -1 and 1.
SHALE_FUNCTION1(atanh, atanh, FloatLane, Shaded)
/// `a` to the power `b`. Undefined for a negative `a`, unless `b` is a constant whole number.
SHALE_FUNCTION2(pow, pow, FloatLane, Shaded)
/// e to the power `a`.
SHALE_FUNCTION1(exp, exp, FloatLane, Shaded)
/// 2 to the power `a`.
SHALE_FUNCTION1(exp2, exp2, FloatLane, Shaded)
/// The natural logarithm. Undefined unless `a` is positive.
SHALE_FUNCTION1(log, log, FloatLane, Shaded)
/// The logarithm to base 2. Undefined unless `a` is positive.
SHALE_FUNCTION1(log2, log2, FloatLane, Shaded)
/// The square root. Undefined below zero.
SHALE_FUNCTION1(sqrt, sqrt, FloatLane, Shaded)
/// `1 / sqrt(a)`. Undefined unless `a` is positive.
SHALE_FUNCTION1(inversesqrt, inversesqrt, FloatLane, Shaded)
/// The size of a float or an `Int`, without its sign.
SHALE_FUNCTION1(abs, abs, SignedLane, Shaded)
/// -1, 0 or 1.
SHALE_FUNCTION1(sign, sign, SignedLane, Shaded)
/// Rounds down to a whole number.
SHALE_FUNCTION1(floor, floor, FloatLane, Shaded)
/// Rounds up to a whole number.
SHALE_FUNCTION1(ceil, ceil, FloatLane, Shaded)
/// Rounds towards zero.
SHALE_FUNCTION1(trunc, trunc, FloatLane, Shaded)
/// The nearest whole number. GLSL lets halves go either way; here they go to the even one.
SHALE_FUNCTION1(round, round_even, FloatLane, Shaded)
/// The nearest whole number, with halves going to the even one.
SHALE_FUNCTION1(roundEven, round_even, FloatLane, Shaded)
/// `a - floor(a)`.
SHALE_FUNCTION1(fract, fract, FloatLane, Shaded)
/// `clamp(a, 0, 1)`.
SHALE_FUNCTION1(saturate, saturate, FloatLane, Shaded)
/// `a - b * floor(a / b)`, which has the sign of `b`. For integers, use `%`.
SHALE_FUNCTION2(mod, mod, FloatLane, Numeric)
/// The smaller, in each component.
SHALE_FUNCTION2(min, min, NumberLane, Shaded)
/// The larger, in each component.
SHALE_FUNCTION2(max, max, NumberLane, Shaded)
/// `a`, kept from `b` up to `c`. Undefined if `b > c`.
SHALE_FUNCTION3(clamp, clamp, NumberLane, Shaded)
/// 0 where `b` is below the edge `a`, and 1 elsewhere.
SHALE_FUNCTION2(step, step, FloatLane, Numeric)
/// Rises smoothly from 0 to 1 as `c` goes from `a` to `b`. Undefined unless `a < b`.
SHALE_FUNCTION3(smoothstep, smoothstep, FloatLane, Numeric)
/// In a fragment shader: how much `a` changes from one pixel to the next along x.
SHALE_FUNCTION1(dFdx, ddx, FloatLane, Shaded)
/// In a fragment shader: how much `a` changes from one pixel to the next along y.
SHALE_FUNCTION1(dFdy, ddy, FloatLane, Shaded)
// On a host number these give a Float. It is converted, so that GLM's is the better match for it.
#define SHALE_ON_HOST_NUMBER(name, op)                                        \
  template <class Result = Float>                                             \
  Result name(detail::NumberArg a, CallSite site = {}) {                      \
    return detail::call<Result>(detail::Op::op, site, a.number);              \
  }
SHALE_ON_HOST_NUMBER(fract, fract)
SHALE_ON_HOST_NUMBER(inversesqrt, inversesqrt)
SHALE_ON_HOST_NUMBER(roundEven, round_even)
SHALE_ON_HOST_NUMBER(saturate, saturate)
SHALE_ON_HOST_NUMBER(sign, sign)
#undef SHALE_ON_HOST_NUMBER
#undef SHALE_FUNCTION
#undef SHALE_FUNCTION1
#undef SHALE_FUNCTION2
#undef SHALE_FUNCTION3

// With arguments of one type, std::min would be the better match. These are better still.
#define SHALE_OUTRANK_STD(TYPES, T)                                                           \
  template <TYPES> requires detail::AnyVec<T>                                                 \
  auto min(const T& a, const T& b, CallSite site = {}) {                                      \
    return detail::call<detail::Common<T>>(detail::Op::min, site, a, b);                      \
  }                                                                                           \
  template <TYPES> requires detail::AnyVec<T>                                                 \
  auto max(const T& a, const T& b, CallSite site = {}) {                                      \
    return detail::call<detail::Common<T>>(detail::Op::max, site, a, b);                      \
  }                                                                                           \
  template <TYPES> requires detail::AnyVec<T>                                                 \
  auto clamp(const T& a, const T& b, const T& c, CallSite site = {}) {                        \
    return detail::call<detail::Common<T>>(detail::Op::clamp, site, a, b, c);                 \
  }
SHALE_OUTRANK_STD(SHALE_LIST(template <class, int> class V, detail::NumberLane S, int N), SHALE_LIST(V<S, N>))
SHALE_OUTRANK_STD(SHALE_LIST(template <class> class Wrapper, class T), Wrapper<T>)
#undef SHALE_OUTRANK_STD
#undef SHALE_LIST

#define SHALE_RELATION(name, op, Lane, first, second)                                          \
  template <class A, class B>                                                                  \
    requires detail::Shaded<A, B> && detail::Agree<A, B> && detail::Lane<detail::LaneOf<A, B>> \
  Vec<bool, detail::widest<A, B>> name(const A& a, const B& b, CallSite site = {}) {           \
    return detail::call<Vec<bool, detail::widest<A, B>>, detail::LaneOf<A, B>>(                \
        detail::Op::op, site, first, second);                                                  \
  }
/// GLSL's spelling of `a < b` on each component.
SHALE_RELATION(lessThan, lt, NumberLane, a, b)
/// GLSL's spelling of `a <= b` on each component.
SHALE_RELATION(lessThanEqual, le, NumberLane, a, b)
/// GLSL's spelling of `a > b` on each component.
SHALE_RELATION(greaterThan, lt, NumberLane, b, a)
/// GLSL's spelling of `a >= b` on each component.
SHALE_RELATION(greaterThanEqual, le, NumberLane, b, a)
/// GLSL's spelling of `a == b` on each component.
SHALE_RELATION(equal, eq, AnyLane, a, b)
/// GLSL's spelling of `a != b` on each component.
SHALE_RELATION(notEqual, ne, AnyLane, a, b)
#undef SHALE_RELATION

#define SHALE_UNARY(name, op, From, To, lanes)                          \
  template <int N>                                                      \
  Vec<To, lanes> name(const Vec<From, N>& a, CallSite site = {}) {      \
    return detail::call<Vec<To, lanes>>(detail::Op::op, site, a);       \
  }
/// Whether each component is not a number.
SHALE_UNARY(isnan, isnan, float, bool, N)
/// Whether each component is infinite.
SHALE_UNARY(isinf, isinf, float, bool, N)
/// Whether some component is true: `SH_IF (any(uv < 0))`.
SHALE_UNARY(any, any, bool, bool, 1)
/// Whether every component is true: `SH_IF (all(a == b))`.
SHALE_UNARY(all, all, bool, bool, 1)
/// The Euclidean length.
SHALE_UNARY(length, length, float, float, 1)
/// The vector of length 1 in the same direction. Undefined for zero.
SHALE_UNARY(normalize, normalize, float, float, N)
/// The same 32 bits, as an `Int`.
SHALE_UNARY(floatBitsToInt, bitcast, float, std::int32_t, N)
/// The same 32 bits, as a `UInt`.
SHALE_UNARY(floatBitsToUint, bitcast, float, std::uint32_t, N)
/// The float that has these bits.
SHALE_UNARY(intBitsToFloat, bitcast, std::int32_t, float, N)
/// The float that has these bits.
SHALE_UNARY(uintBitsToFloat, bitcast, std::uint32_t, float, N)
#undef SHALE_UNARY
#define SHALE_FLOATS_ONLY(name)                                     \
  template <detail::AnyVec A> requires(!detail::SameFloats<A>)      \
  mistake::arguments_need_a_suitable_component_type_and_one_size_or_scalars name(const A&) = delete;
SHALE_FLOATS_ONLY(length) SHALE_FLOATS_ONLY(normalize) SHALE_FLOATS_ONLY(isnan)
SHALE_FLOATS_ONLY(isinf) SHALE_FLOATS_ONLY(radians) SHALE_FLOATS_ONLY(degrees)
#undef SHALE_FLOATS_ONLY

#define SHALE_GEOMETRY(name, Result)                                                   \
  template <class A, class B> requires detail::SameFloats<A, B>                        \
  Result name(const A& a, const B& b, CallSite site = {}) {                            \
    return detail::call<Result>(detail::Op::name, site, a, b);                         \
  }                                                                                    \
  template <detail::AnyVec A, detail::VecOrNumber B> requires(!detail::SameFloats<A, B>) \
  mistake::arguments_must_be_float_vectors_of_the_same_size name(const A&, const B&) = delete;
/// The sum of the products of the components.
SHALE_GEOMETRY(dot, Float)
/// `length(a - b)`.
SHALE_GEOMETRY(distance, Float)
/// The direction `a` after it bounces off a surface whose unit normal is `b`.
SHALE_GEOMETRY(reflect, detail::Common<A>)
#undef SHALE_GEOMETRY
    // clang-format on

    /// std::distance would match two arguments of one type better.
    template <template <class, int> class V, int N>
  requires detail::AnyVec<V<float, N>>
Float distance(const V<float, N>& a, const V<float, N>& b, CallSite site = {}) {
  return detail::call<Float>(detail::Op::distance, site, a, b);
}

/// The vector at right angles to both, by the right-hand rule.
Vec3 cross(const Vec3& a, const Vec3& b, CallSite site = {});
template <detail::AnyVec A, detail::AnyVec B>
  requires(!(detail::SameFloats<A, B> && detail::lanes_of<A> == 3))
mistake::arguments_must_be_Vec3 cross(const A&, const B&) = delete;

/// The unit direction `incident` after it crosses a surface, where `eta` is the refractive index
/// before over the one after. It is zero where all of the light is reflected.
template <int N>
Vec<float, N> refract(const Vec<float, N>& incident, const Vec<float, N>& normal, const Float& eta,
                      CallSite site = {}) {
  return detail::call<Vec<float, N>>(detail::Op::refract, site, incident, normal, eta);
}

/// Only so as to be a better match than GLM's.
Float refract(const Float& incident, const Float& normal, const Float& eta, CallSite site = {});
template <detail::AnyVec A, detail::AnyVec B, class Eta>
  requires(!detail::SameFloats<A, B>)
mistake::arguments_must_be_float_vectors_of_the_same_size refract(const A&, const B&,
                                                                  const Eta&) = delete;

/// GLSL's `condition ? if_true : if_false`, for each component.
/// Both values are evaluated, but a NaN or an infinity in the other never leaks through.
template <detail::BoolVec C, class A, class B>
  requires detail::Shaded<A, B> && detail::Agree<A, B> &&
           (detail::lanes_of<C> == 1 || detail::widest<A, B> == 1 ||
            detail::lanes_of<C> == detail::widest<A, B>)
auto select(const C& condition, const A& if_true, const B& if_false, CallSite site = {}) {
  return detail::call<Vec<detail::LaneOf<A, B>, detail::widest<C, A, B>>>(
      detail::Op::select, site, condition, if_true, if_false);
}

template <class C, class A, class B>
  requires detail::Shaded<C, A, B> && (!(detail::BoolVec<C> && detail::Agree<A, B>)) &&
               (detail::Shaded<A, B> || !detail::BoolVec<C>)
mistake::arguments_need_a_suitable_component_type_and_one_size_or_scalars
    select(const C&, const A&, const B&) = delete;

/// Between two host numbers, the result has their common type.
template <detail::BoolVec C, detail::HostNumber A, detail::HostNumber B>
auto select(const C& condition, A if_true, B if_false, CallSite site = {}) {
  using T = std::common_type_t<A, B>;
  using Integer = std::conditional_t<std::is_unsigned_v<T>, std::uint32_t, std::int32_t>;
  using S = std::conditional_t<std::is_floating_point_v<T>, float,
                               std::conditional_t<std::is_same_v<T, bool>, bool, Integer>>;
  return detail::call<Vec<S, detail::lanes_of<C>>>(detail::Op::select, site, condition, if_true,
                                                   if_false);
}

/// `a` where `t` is 0, `b` where it is 1, and in a straight line between and beyond.
template <class A, class B, class T>
  requires detail::Numeric<A, B, T> && detail::Agree<Float, A, B, T>
detail::Common<A, B, T> mix(const A& a, const B& b, const T& t, CallSite site = {}) {
  return detail::call<detail::Common<A, B, T>>(detail::Op::mix, site, a, b, t);
}
template <class A, class B, detail::BoolVec C>
  requires detail::Numeric<A, B> && detail::Agree<A, B>
auto mix(const A& a, const B& b, const C& choose_b, CallSite site = {}) {
  return select(choose_b, b, a, site);
}
template <class A, class B, class T>
  requires detail::Shaded<A, B, T> && (!detail::BoolVec<T>) && (!detail::Agree<Float, A, B, T>)
mistake::arguments_need_a_suitable_component_type_and_one_size_or_scalars
    mix(const A&, const B&, const T&) = delete;

/// `normal`, turned round if `dot(reference, incident)` is not negative.
template <int N>
Vec<float, N> faceforward(const Vec<float, N>& normal, const Vec<float, N>& incident,
                          const Vec<float, N>& reference, CallSite site = {}) {
  return select(dot(reference, incident, site) < 0, normal, -normal, site);
}

/// `abs(dFdx(a)) + abs(dFdy(a))`: about how much `a` changes across a pixel.
template <int N>
Vec<float, N> fwidth(const Vec<float, N>& a, CallSite site = {}) {
  return abs(dFdx(a, site), site) + abs(dFdy(a, site), site);
}

/// Returns the fraction, and stores the whole part, which may go to a swizzle.
template <int N, class Whole>
Vec<float, N> modf(const Vec<float, N>& a, Whole&& whole, CallSite site = {}) {
  const Vec<float, N> truncated = trunc(a, site);
  Vec<float, N> fraction = select(isinf(a, site), 0, a - truncated, site);
  static_cast<Whole&&>(whole) = truncated;
  return fraction;
}

/// An angle in degrees, as radians.
template <int N>
Vec<float, N> radians(const Vec<float, N>& angle, CallSite site = {}) {
  return angle * detail::Arg<float, N>(0.017453292519943295, site);
}
/// An angle in radians, as degrees.
template <int N>
Vec<float, N> degrees(const Vec<float, N>& angle, CallSite site = {}) {
  return angle * detail::Arg<float, N>(57.29577951308232, site);
}

namespace detail {
/// A call site that no CallSite converts to, so that a function that takes one can call its
/// namesake.
struct RivalSite : CallSite {
  constexpr RivalSite(Here /*tag*/ = {}, const char* file_name = SHALE_CALLER_FILE,
                      int line_number = SHALE_CALLER_LINE)
      : CallSite({}, file_name, line_number) {}
};
template <class T>
const typename T::ShalePlain& plain(const T& value) {
  return value;  // NOLINT(bugprone-return-const-ref-from-parameter): never a temporary
}
}  // namespace detail

// GLM has a template of each of these names that takes any one type. Under `using namespace` for
// both, it would match shader values as well as those above do. These match better.
// clang-format off
#define SHALE_LIST(...) __VA_ARGS__
#define SHALE_OUTRANK_FOR(TYPES, name, PARAMETERS, ...)                     \
  template <TYPES>                                                          \
  auto name(PARAMETERS, detail::RivalSite site = {})                        \
      -> decltype(shale::name(__VA_ARGS__, CallSite(site))) {               \
    return shale::name(__VA_ARGS__, CallSite(site));                        \
  }
#define SHALE_OUTRANK(name, PARAMETERS, ...)                                \
  SHALE_OUTRANK_FOR(SHALE_LIST(template <class, int> class V, class S, int N), name, \
                    PARAMETERS(const V<S, N>&), __VA_ARGS__)                \
  SHALE_OUTRANK_FOR(SHALE_LIST(template <class> class Wrapper, class T), name, \
                    PARAMETERS(const Wrapper<T>&), __VA_ARGS__)
#define SHALE_ONE(...) SHALE_LIST(__VA_ARGS__ a)
#define SHALE_TWO(...) SHALE_LIST(__VA_ARGS__ a, __VA_ARGS__ b)
#define SHALE_THREE(...) SHALE_LIST(__VA_ARGS__ a, __VA_ARGS__ b, __VA_ARGS__ c)
#define SHALE_TWO_AND_ANY(...) SHALE_LIST(__VA_ARGS__ a, __VA_ARGS__ b, const C& c)
#define SHALE_OUTRANK1(name) SHALE_OUTRANK(name, SHALE_ONE, detail::plain(a))
#define SHALE_OUTRANK2(name) SHALE_OUTRANK(name, SHALE_TWO, detail::plain(a), b)
#define SHALE_OUTRANK3(name) SHALE_OUTRANK(name, SHALE_THREE, detail::plain(a), b, c)
SHALE_OUTRANK1(abs) SHALE_OUTRANK1(degrees) SHALE_OUTRANK1(fract) SHALE_OUTRANK1(inversesqrt)
SHALE_OUTRANK1(isinf) SHALE_OUTRANK1(isnan) SHALE_OUTRANK1(length) SHALE_OUTRANK1(normalize)
SHALE_OUTRANK1(radians) SHALE_OUTRANK1(roundEven) SHALE_OUTRANK1(saturate) SHALE_OUTRANK1(sign)
SHALE_OUTRANK2(atan) SHALE_OUTRANK2(dot) SHALE_OUTRANK2(mod) SHALE_OUTRANK2(reflect)
SHALE_OUTRANK2(step) SHALE_OUTRANK3(faceforward) SHALE_OUTRANK1(log2) SHALE_OUTRANK3(smoothstep)
#undef SHALE_OUTRANK1
#undef SHALE_OUTRANK2
#undef SHALE_OUTRANK3
SHALE_OUTRANK_FOR(SHALE_LIST(template <class, int> class V, class S, int N, class C), mix, SHALE_TWO_AND_ANY(const V<S, N>&), a, b, c)
SHALE_OUTRANK_FOR(SHALE_LIST(template <class> class Wrapper, class T, class C), mix, SHALE_TWO_AND_ANY(const Wrapper<T>&), a, b, c)
SHALE_OUTRANK_FOR(SHALE_LIST(detail::HostNumber T, template <class, int> class V, class S, int N), mix, SHALE_LIST(const T& a, const T& b, const V<S, N>& c), a, b, c)
SHALE_OUTRANK_FOR(SHALE_LIST(detail::HostNumber T, template <class> class Wrapper, class C), mix, SHALE_LIST(const T& a, const T& b, const Wrapper<C>& c), a, b, c)
SHALE_OUTRANK_FOR(int N, modf, SHALE_LIST(const Vec<float, N>& a, Vec<float, N>& whole), a, whole)
SHALE_OUTRANK_FOR(SHALE_LIST(template <class> class Wrapper, class T), distance, SHALE_TWO(const Wrapper<T>&), detail::plain(a), b)
#undef SHALE_OUTRANK_FOR
#undef SHALE_OUTRANK
#undef SHALE_ONE
#undef SHALE_TWO
#undef SHALE_THREE
#undef SHALE_TWO_AND_ANY
#undef SHALE_LIST
    // clang-format on

    // On host numbers alone these give host numbers.
    template <detail::HostNumber T>
    constexpr float radians(T angle) {
  return static_cast<float>(static_cast<double>(angle) * 0.017453292519943295);
}
template <detail::HostNumber T>
constexpr float degrees(T angle) {
  return static_cast<float>(static_cast<double>(angle) * 57.29577951308232);
}
template <detail::HostNumber A, detail::HostNumber B, class T = std::common_type_t<A, B>>
constexpr T min(const A& a, const B& b) {
  return static_cast<T>(b) < static_cast<T>(a) ? static_cast<T>(b) : static_cast<T>(a);
}
template <detail::HostNumber A, detail::HostNumber B, class T = std::common_type_t<A, B>>
constexpr T max(const A& a, const B& b) {
  return static_cast<T>(a) < static_cast<T>(b) ? static_cast<T>(b) : static_cast<T>(a);
}
template <detail::HostNumber A, detail::HostNumber B, detail::HostNumber C>
constexpr auto clamp(const A& a, const B& low, const C& high) {
  return shale::min(shale::max(a, low), high);
}

/// In a fragment shader: the pixel's centre in xy, its depth in z, and 1 / clip w in w.
Vec4 frag_coord(CallSite site = {});
/// In a fragment shader: whether its triangle faces the viewer.
Boolean front_facing(CallSite site = {});
/// In a fragment shader: where it is within a point, from 0 to 1.
Vec2 point_coord(CallSite site = {});
/// In a vertex shader: the number of the vertex.
Int vertex_id(CallSite site = {});
/// In a vertex shader: the number of the instance.
Int instance_id(CallSite site = {});
/// Replaces the fragment's depth. Where no call is reached, it stays `frag_coord().z()`.
void set_frag_depth(detail::Arg<float, 1> depth);
/// The size of a point in pixels, in a vertex shader. Where no call is reached, it is 1.
void set_point_size(detail::Arg<float, 1> pixels);

}  // namespace shale

#include "shale/detail/restore_macros.def"
