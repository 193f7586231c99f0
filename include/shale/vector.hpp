// Scalars and vectors.
#pragma once
#include "shale/detail/hide_macros.def"

#include <array>
#include <cstddef>

#include "shale/detail/operands.hpp"

namespace shale {

namespace detail {
template <class S>
class Component;
}

/// `N` lanes of `S`. Use the names below: `Float`, `Vec3`, `IVec2` and so on.
template <class S, int N>
class Vec : public detail::SwizzlesOf<S, N> {
  using Base = detail::SwizzlesOf<S, N>;
  using Arg = detail::Arg<S, N>;
  using Op = detail::Op;
  using Mask = Vec<bool, N>;

  template <class... T>
  static constexpr bool fill = (detail::VecOrNumber<T> && ...) && (detail::lanes_of<T> + ...) == N;

 public:
  using ShaleLane = S;
  using ShalePlain = Vec;
  static constexpr int shale_lanes = N;
  static constexpr ValueType shale_type{detail::scalar_type<S>, N, 1};

  Vec(CallSite site = {}) : Base(detail::zero(shale_type, site)) {}
  Vec(const Vec& other, CallSite site = {})
      : Base(detail::construct(shale_type, detail::argument(other.shale_handle, site))) {}
  ~Vec() = default;

  /// A host number, in every lane.
  template <detail::HostNumber T>
  explicit(N > 1 || !detail::LiteralOf<T, S>) Vec(T number, CallSite site = {})
      : Base(detail::construct(shale_type, detail::argument_as<S>(number, site))) {}

  /// Converts each lane, repeats a scalar, or drops the last lanes of a longer vector.
  template <class From, int M>
    requires(M == 1 || M >= N) && (M != N || !std::is_same_v<From, S>)
  explicit Vec(const Vec<From, M>& other, CallSite site = {})
      : Base(detail::construct(shale_type, detail::argument(other.shale_handle, site))) {}

  // By value, so that in `Vec2{s, ++s}` each part is read where it stands.
  template <class A, class B>
    requires fill<A, B>
  Vec(A a, B b, CallSite site = {}) : Base(join(site, a, b)) {}
  template <class A, class B, class C>
    requires fill<A, B, C>
  Vec(A a, B b, C c, CallSite site = {}) : Base(join(site, a, b, c)) {}
  template <class A, class B, class C, class D>
    requires fill<A, B, C, D>
  Vec(A a, B b, C c, D d, CallSite site = {}) : Base(join(site, a, b, c, d)) {}

  /// The components of a Mat2, column after column.
  template <int C>
    requires(C* C == N)
  explicit Vec(const Mat<C, C>& m, CallSite site = {}) : Vec(m[0], m[1], site) {}

  template <detail::ForeignFor<Vec> T>
  Vec(const T& other, CallSite site = {}) : Vec(detail::Foreign<T>::convert(other, site)) {}

  explicit Vec(const detail::Handle& handle) : Base(handle) {}
  Vec(const detail::Value* source, detail::LaneDigits lanes, CallSite site)
      : Base(detail::read_lanes(source->shale_handle, lanes, site)) {}

  // By value, because making the parameter is what learns the user's line.
  Vec& operator=(Vec value) & {
    detail::store_temporary(this->shale_handle, value.shale_handle);
    return *this;
  }

  /// The number, or an array of them. Only on the host.
  [[nodiscard]] auto value(CallSite site = {}) const {
    std::uint32_t bits[4];
    detail::host_bits(this->shale_handle, bits, site);
    std::array<S, static_cast<std::size_t>(N)> numbers{};
    for (std::size_t i = 0; i < numbers.size(); ++i) numbers[i] = detail::from_bits<S>(bits[i]);
    if constexpr (N == 1) {
      return numbers[0];
    } else {
      return numbers;
    }
  }

  // clang-format off
  template <detail::VecOrNumber... T> requires(sizeof...(T) == 1 ? ((detail::lanes_of<T> > 1 && detail::lanes_of<T> < N) && ...) : sizeof...(T) > 1 && (detail::lanes_of<T> + ... + 0) != N)
  explicit Vec(const T&...) = delete;  // the components must add up to the size of the vector
  template <detail::BadIndex T> mistake::an_index_must_be_one_integer operator[](const T&) const& = delete;
  explicit operator bool() const requires detail::BoolLane<S> = delete;  // a shader condition needs SH_IF or select(), not if

  Vec<S, 1> operator[](detail::HostIndex i) const& requires(N > 1) {
    return {this, lane(i), i.site};
  }
  detail::Swizzled<S, 1> operator[](detail::HostIndex i) & requires(N > 1) {
    return {this, lane(i), i.site, false};
  }
  detail::Swizzled<S, 1> operator[](detail::HostIndex i) && requires(N > 1) {
    return {this, lane(i), i.site, true};
  }
  Vec<S, 1> operator[](detail::ShaderIndex i) const& requires(N > 1) {
    return Vec<S, 1>(detail::read_lane(this->shale_handle, i));
  }
  detail::Component<S> operator[](detail::ShaderIndex i) & requires(N > 1) {
    return {*this, i, false};
  }
  detail::Component<S> operator[](detail::ShaderIndex i) && requires(N > 1) {
    return {*this, i, true};
  }

#define SHALE_BINARY(symbol, op, Lane, Right)                                    \
  friend Vec operator symbol(Arg a, Right b) requires detail::Lane<S> {          \
    return Vec(detail::operate(Op::op, shale_type, a, b));                       \
  }
#define SHALE_ARITHMETIC(symbol, op, Lane, Right)                                \
  SHALE_BINARY(symbol, op, Lane, Right)                                          \
  Vec& operator symbol##=(Right b) & requires detail::Lane<S> {                  \
    detail::update(this->shale_handle, Op::op, b);                               \
    return *this;                                                                \
  }
#define SHALE_COMPARISON(symbol, op, Lane, first, second)                        \
  friend Mask operator symbol(Arg a, Arg b) requires detail::Lane<S> {           \
    return Mask(detail::operate(Op::op, Mask::shale_type, first, second));       \
  }
  SHALE_ARITHMETIC(+, add, NumberLane, Arg)
  SHALE_ARITHMETIC(*, mul, NumberLane, Arg)
  SHALE_ARITHMETIC(/, div, NumberLane, Arg)
  SHALE_ARITHMETIC(%, rem, IntegerLane, Arg)
  SHALE_ARITHMETIC(&, bit_and, IntegerLane, Arg)
  SHALE_ARITHMETIC(|, bit_or, IntegerLane, Arg)
  SHALE_ARITHMETIC(^, bit_xor, IntegerLane, Arg)
  // One operand matches exactly, or the deleted conversion to bool would be as good a match.
#define SHALE_LOGICAL(symbol, op)                                                               \
  friend Vec operator symbol(Vec a, Arg b) requires detail::BoolLane<S> {                       \
    return Vec(detail::operate(Op::op, shale_type, Arg(a, b.site), b));                         \
  }                                                                                             \
  template <detail::BoolLane T> requires detail::BoolLane<S>                                    \
  friend Vec operator symbol(const Vec& a, T b) { return a symbol Arg(b, detail::latest_site); } \
  template <detail::Fits<S, 1> T> requires detail::BoolLane<S> && (N > 1 || !detail::AnyVec<T>) \
  friend Vec operator symbol(const T& a, const Vec& b) {                                        \
    return b symbol Arg(a, detail::latest_site);                                                \
  }
  SHALE_LOGICAL(&&, both)
  SHALE_LOGICAL(||, either)
#undef SHALE_LOGICAL
  SHALE_COMPARISON(<, lt, NumberLane, a, b)
  SHALE_COMPARISON(>, lt, NumberLane, b, a)
  SHALE_COMPARISON(<=, le, NumberLane, a, b)
  SHALE_COMPARISON(>=, le, NumberLane, b, a)
  SHALE_COMPARISON(==, eq, AnyLane, a, b)
  SHALE_COMPARISON(!=, ne, AnyLane, a, b)
#undef SHALE_BINARY
#undef SHALE_ARITHMETIC
#undef SHALE_COMPARISON

  // A shift has the type of its left operand, whatever the count's.
#define SHALE_SHIFT(symbol, op)                                                                  \
  friend Vec operator symbol(Vec a, detail::IntegerArg<N> b)                                     \
    requires detail::IntegerLane<S> {                                                            \
    return Vec(detail::operate(Op::op, shale_type, detail::argument(a.shale_handle, b.site), b)); \
  }                                                                                              \
  template <detail::HostInteger T> requires detail::IntegerLane<S>                               \
  friend auto operator symbol(T a, Arg b) {                                                      \
    using Left = std::conditional_t<std::is_unsigned_v<T>, std::uint32_t, std::int32_t>;         \
    return Vec<Left, N>(detail::operate(Op::op, Vec<Left, N>::shale_type,                        \
                                        detail::argument_as<Left>(a, b.site), b));               \
  }                                                                                              \
  Vec& operator symbol##=(detail::IntegerArg<N> b) & requires detail::IntegerLane<S> {           \
    detail::update(this->shale_handle, Op::op, b);                                               \
    return *this;                                                                                \
  }
  SHALE_SHIFT(<<, shl)
  SHALE_SHIFT(>>, shr)
#undef SHALE_SHIFT

  friend Vec operator-(Arg a, Arg b) requires detail::NumberLane<S> {
    return Vec(detail::subtract(shale_type, a, b));
  }
  Vec& operator-=(Arg b) & requires detail::NumberLane<S> {
    const detail::Argument a = detail::argument(this->shale_handle, b.site);
    return *this = Vec(detail::subtract(shale_type, a, b));
  }
  friend Vec operator+(Arg a) requires detail::NumberLane<S> {
    return Vec(detail::construct(shale_type, a));
  }
  friend Vec operator-(Arg a) requires detail::NumberLane<S> { return Vec(detail::negate(a)); }
  friend Vec operator!(Vec a) requires detail::BoolLane<S> {
    return Vec(detail::negate(Arg(a, detail::latest_site)));
  }
  friend Vec operator~(Arg a) requires detail::IntegerLane<S> {
    return Vec(detail::operate(Op::bit_not, shale_type, a));
  }

 private:
  /// The operand of `++` and `--`.
  struct Counter {
    Counter(Vec& variable, CallSite where = {}) : target(variable), site(where) {}
    Vec& target;
    CallSite site;
  };
  friend Vec& operator++(Counter c) requires detail::NumberLane<S> { return c.target += {1, c.site}; }
  friend Vec& operator--(Counter c) requires detail::NumberLane<S> { return c.target -= {1, c.site}; }
  friend Vec operator++(Counter c, int) requires detail::NumberLane<S> {
    Vec before(c.target, c.site);
    c.target += {1, c.site};
    return before;
  }
  friend Vec operator--(Counter c, int) requires detail::NumberLane<S> {
    Vec before(c.target, c.site);
    c.target -= {1, c.site};
    return before;
  }
  // clang-format on

  template <class... T>
  static detail::Handle join(CallSite site, const T&... parts) {
    return detail::concatenate(shale_type, {detail::argument_as<S>(parts, site)...});
  }
  static detail::LaneDigits lane(detail::HostIndex index) {
    detail::check_index(index.value, N, "vector", index.site);
    return static_cast<int>(index.value) + 1;
  }
};

namespace detail {

/// A snapshot of some lanes. While it is still a temporary, assigning to it stores to its source.
template <class Derived, class S, int N>
class WriteThrough : public Vec<S, N> {
  using Plain = Vec<S, N>;
  friend Derived;

  explicit WriteThrough(const Handle& snapshot) : Plain(snapshot) {}
  WriteThrough(const Plain& other, CallSite site) : Plain(other, site) {}

 public:
  // clang-format off
#define SHALE_COMPOUND(symbol, Right)                                                        \
  using Plain::operator symbol##=;                                                           \
  Plain operator symbol##=(Right b) && requires requires(Plain a) { a symbol##= b; } {       \
    plain() symbol##= b;                                                                     \
    return written();                                                                        \
  }
  using Operand = Arg<S, N>;
  SHALE_COMPOUND(+, Operand) SHALE_COMPOUND(-, Operand) SHALE_COMPOUND(*, Operand)
  SHALE_COMPOUND(/, Operand) SHALE_COMPOUND(%, Operand) SHALE_COMPOUND(&, Operand)
  SHALE_COMPOUND(|, Operand) SHALE_COMPOUND(^, Operand)
  SHALE_COMPOUND(<<, IntegerArg<N>) SHALE_COMPOUND(>>, IntegerArg<N>)
#undef SHALE_COMPOUND
  friend Plain operator++(Derived&& v) requires NumberLane<S> { return static_cast<Derived&&>(v) += 1; }
  friend Plain operator--(Derived&& v) requires NumberLane<S> { return static_cast<Derived&&>(v) -= 1; }
  friend Plain operator++(Derived&& v, int) requires NumberLane<S> {
    Plain before = v;
    static_cast<Derived&&>(v) += 1;
    return before;
  }
  friend Plain operator--(Derived&& v, int) requires NumberLane<S> {
    Plain before = v;
    static_cast<Derived&&>(v) -= 1;
    return before;
  }
  // clang-format on

 protected:
  Plain& plain() { return *this; }

 private:
  Plain written() { return static_cast<Derived&&>(*this) = plain(); }
};

// Assignment is never inherited, so each kind of snapshot spells it out.
#define SHALE_SNAPSHOT_ASSIGNMENT(Class, Plain)                            \
  ~Class() = default;                                                      \
  Class& operator=(Plain value)& {                                         \
    store_temporary(this->shale_handle, value.shale_handle);               \
    return *this;                                                          \
  }                                                                        \
  Class& operator=(const Class& other)& { return *this = Plain(other); }   \
  Plain operator=(const Class& other)&& {                                  \
    return static_cast<Class&&>(*this) = static_cast<const Plain&>(other); \
  }

/// What `v.xy()` and `v[2]` give.
template <class S, int N>
class Swizzled : public WriteThrough<Swizzled<S, N>, S, N> {
  using Base = WriteThrough<Swizzled, S, N>;
  using Plain = Vec<S, N>;

 public:
  Swizzled(Value* source, LaneDigits lanes, CallSite site, bool source_is_temporary)
      : Base(read_lanes(source->shale_handle, lanes, site)),
        origin_(source_is_temporary ? source->shale_origin_through(lanes, site)
                                    : Origin{&source->shale_handle, lanes, site}) {
    this->shale_origin = &origin_;
  }
  Swizzled(const Swizzled& other, CallSite site = {}) : Swizzled(Plain(other, site), site) {}
  /// Lets `auto t = v.xy();` be returned, passed and chosen wherever a plain vector is.
  explicit Swizzled(const Plain& other, CallSite site = {})
      : Base(other, site), origin_{&this->shale_handle, {0xE4, N}, site} {}

  SHALE_SNAPSHOT_ASSIGNMENT(Swizzled, Plain)
  Plain operator=(const Plain& value) && {
    store_lanes(*origin_.source, origin_.selection, value.shale_handle, origin_.site);
    return Plain(value, origin_.site);
  }

 private:
  Origin origin_;
};

/// What `v[i]` gives when `i` is a shader integer.
template <class S>
class Component : public WriteThrough<Component<S>, S, 1> {
  using Base = WriteThrough<Component, S, 1>;
  using Plain = Vec<S, 1>;

 public:
  Component(Value& source, const Argument& index, bool source_is_temporary)
      : Base(read_lane(source.shale_handle, index)),
        origin_{&source.shale_handle, {0xE4, source.shale_handle.type.rows}, index.site},
        index_(construct({ScalarType::i32}, index)) {
    if (source_is_temporary) origin_ = source.shale_origin_through(origin_.selection, index.site);
  }
  Component(const Component& other, CallSite site = {})
      : Base(other, site),
        origin_{&this->shale_handle, {0, 1}, site},
        index_(zero({ScalarType::i32}, site)) {}

  SHALE_SNAPSHOT_ASSIGNMENT(Component, Plain)
  Plain operator=(const Plain& value) && {
    store_lane(*origin_.source, origin_.selection, index_, value.shale_handle, origin_.site);
    return Plain(value, origin_.site);
  }

 private:
  Origin origin_;
  Handle index_;
};
#undef SHALE_SNAPSHOT_ASSIGNMENT

template <class A, class B>
concept VecPair = VecOrNumber<A> && VecOrNumber<B> && (AnyVec<A> || AnyVec<B>);

}  // namespace detail

// clang-format off
#define SHALE_REFUSE(symbol)                                                                    \
  template <class A, class B> requires detail::VecPair<A, B> && (!detail::Agree<A, B>)          \
  mistake::operands_need_the_same_component_type_and_size_or_one_must_be_a_scalar               \
  operator symbol(const A&, const B&) = delete;
#define SHALE_REFUSE_COMPOUND(symbol)                                                           \
  template <detail::AnyVec A, detail::VecOrNumber B>                                            \
    requires(!detail::Fits<B, typename A::ShaleLane, A::shale_lanes>)                           \
  mistake::operands_need_the_same_component_type_and_size_or_one_must_be_a_scalar               \
  operator symbol(const A&, const B&) = delete;
#define SHALE_REFUSE_SHIFT(symbol)                                                              \
  template <class A, class B>                                                                   \
    requires detail::VecPair<A, B> &&                                                           \
             (!(detail::Integers<A, detail::lanes_of<A>> && detail::Integers<B, detail::lanes_of<B>>)) \
  mistake::operator_is_not_defined_for_this_component_type operator symbol(const A&, const B&) = delete;
#define SHALE_REFUSE_UNLESS(symbol, Lane)                                                       \
  SHALE_REFUSE(symbol)                                                                          \
  template <class A, class B>                                                                   \
    requires detail::VecPair<A, B> && detail::Agree<A, B> && (!detail::Lane<detail::LaneOf<A, B>>) \
  mistake::operator_is_not_defined_for_this_component_type operator symbol(const A&, const B&) = delete;
SHALE_REFUSE_UNLESS(+, NumberLane) SHALE_REFUSE_UNLESS(-, NumberLane)
SHALE_REFUSE_UNLESS(*, NumberLane) SHALE_REFUSE_UNLESS(/, NumberLane)
SHALE_REFUSE_UNLESS(<, NumberLane) SHALE_REFUSE_UNLESS(<=, NumberLane)
SHALE_REFUSE_UNLESS(>, NumberLane) SHALE_REFUSE_UNLESS(>=, NumberLane)
SHALE_REFUSE_UNLESS(%, IntegerLane) SHALE_REFUSE_UNLESS(&, IntegerLane)
SHALE_REFUSE_UNLESS(|, IntegerLane) SHALE_REFUSE_UNLESS(^, IntegerLane)
SHALE_REFUSE_UNLESS(&&, BoolLane) SHALE_REFUSE_UNLESS(||, BoolLane)
SHALE_REFUSE(==) SHALE_REFUSE(!=)
SHALE_REFUSE_COMPOUND(+=) SHALE_REFUSE_COMPOUND(-=) SHALE_REFUSE_COMPOUND(*=) SHALE_REFUSE_COMPOUND(/=)
SHALE_REFUSE_SHIFT(<<) SHALE_REFUSE_SHIFT(>>)
#undef SHALE_REFUSE
#undef SHALE_REFUSE_COMPOUND
#undef SHALE_REFUSE_SHIFT
#undef SHALE_REFUSE_UNLESS
/// A 32-bit float in a shader. Outside a recording it holds a number, which `value()` gives.
using Float = Vec<float, 1>;
// clang-format on
/// GLSL's vec2. Swizzles are calls: `v.x()`, `v.yx() = w`.
using Vec2 = Vec<float, 2>;
/// GLSL's vec3. Swizzles are calls: `v.x()`, `v.rgb()`, `v.xz() = w`.
using Vec3 = Vec<float, 3>;
/// GLSL's vec4. Swizzles are calls: `v.x()`, `v.rgb()`, `v.xz() = w`.
using Vec4 = Vec<float, 4>;
/// A 32-bit signed integer, which wraps on overflow. Convert it explicitly: `x * Float(i)`.
using Int = Vec<std::int32_t, 1>;
/// Two `Int`s.
using IVec2 = Vec<std::int32_t, 2>;
/// Three `Int`s.
using IVec3 = Vec<std::int32_t, 3>;
/// Four `Int`s.
using IVec4 = Vec<std::int32_t, 4>;
/// A 32-bit unsigned integer.
using UInt = Vec<std::uint32_t, 1>;
/// Two `UInt`s.
using UVec2 = Vec<std::uint32_t, 2>;
/// Three `UInt`s.
using UVec3 = Vec<std::uint32_t, 3>;
/// Four `UInt`s.
using UVec4 = Vec<std::uint32_t, 4>;
/// The same type as `Bool`, for files in which Xlib has taken that name.
using Boolean = Vec<bool, 1>;
/// Two `Bool`s, as comparing vectors gives. `any` and `all` make one of them.
using BVec2 = Vec<bool, 2>;
/// Three `Bool`s, as comparing vectors gives. `any` and `all` make one of them.
using BVec3 = Vec<bool, 3>;
/// Four `Bool`s, as comparing vectors gives. `any` and `all` make one of them.
using BVec4 = Vec<bool, 4>;

// Xlib defines Bool as a macro.
#pragma push_macro("Bool")
#undef Bool
/// A condition in a shader. Test it with `SH_IF` or `select`; a C++ `if` does not compile.
using Bool = Boolean;
#pragma pop_macro("Bool")

}  // namespace shale

#include "shale/detail/restore_macros.def"
