// The named swizzles, as a chain of base classes: each adds those that need one more lane.
// Those that repeat a lane are read-only.
#pragma once

#include "shale/detail/handle.hpp"

namespace shale {

template <class S, int N>
class Vec;

namespace detail {

template <class S, int N>
class Swizzled;

/// Where the lanes of a swizzle came from.
struct Origin {
  Handle* source;
  Selection selection;
  CallSite site;
};

/// A swizzle spelled as decimal digits, with 1 for x: 321 is zyx.
struct LaneDigits : Selection {
  constexpr LaneDigits(int digits) : Selection{0, 0} {
    for (; digits != 0; digits /= 10, ++count) {
      lanes = static_cast<std::uint8_t>(4 * lanes + digits % 10 - 1);
    }
  }
};

/// The state of every scalar and vector.
struct Value {
  explicit Value(const Handle& handle) : shale_handle(handle) {}
  /// The origin of `selection` of this temporary, which may itself be a swizzle.
  [[nodiscard]] Origin shale_origin_through(Selection selection, CallSite site);

  Handle shale_handle;
  const Origin* shale_origin = nullptr;
};

// clang-format off
#define SHALE_RGBA_x r
#define SHALE_RGBA_y g
#define SHALE_RGBA_z b
#define SHALE_RGBA_w a
#define SHALE_STPQ_x s
#define SHALE_STPQ_y t
#define SHALE_STPQ_z p
#define SHALE_STPQ_w q
#define SHALE_RGBA_
#define SHALE_STPQ_
#define SHALE_LANE_x 1
#define SHALE_LANE_y 2
#define SHALE_LANE_z 3
#define SHALE_LANE_w 4
#define SHALE_LANE_
#define SHALE_PASTE(a, b, c, d) a##b##c##d
#define SHALE_JOIN(...) SHALE_PASTE(__VA_ARGS__)
// Every user's file parses some 1,400 of these, so each body is as few tokens as it can be.
#define SHALE_READABLE(name, count, digits) \
  Vec<S, count> name(CallSite site = {}) const& { return {this, digits, site}; }
#define SHALE_WRITABLE(name, count, digits)                                                 \
  SHALE_READABLE(name, count, digits)                                                       \
  Swizzled<S, count> name(CallSite site = {}) & { return {this, digits, site, false}; }     \
  Swizzled<S, count> name(CallSite site = {}) && { return {this, digits, site, true}; }
#define SHALE_NAMES(DECLARE, xyzw, rgba, stpq, count, digits) \
  DECLARE(xyzw, count, digits) DECLARE(rgba, count, digits) DECLARE(stpq, count, digits)
#define SHALE_FIFTH(a, b, c, d, e, ...) e
#define SHALE_COUNT(...) SHALE_FIFTH(__VA_ARGS__ 4, 3, 2, 1, )
#define SHALE_ONE(...) __VA_OPT__(,)
#define SHALE_SWIZZLE(DECLARE, a, b, c, d)                                                   \
  SHALE_NAMES(DECLARE, a##b##c##d,                                                           \
              SHALE_JOIN(SHALE_RGBA_##a, SHALE_RGBA_##b, SHALE_RGBA_##c, SHALE_RGBA_##d),    \
              SHALE_JOIN(SHALE_STPQ_##a, SHALE_STPQ_##b, SHALE_STPQ_##c, SHALE_STPQ_##d),    \
              SHALE_COUNT(SHALE_ONE(a) SHALE_ONE(b) SHALE_ONE(c) SHALE_ONE(d)),              \
              SHALE_JOIN(SHALE_LANE_##a, SHALE_LANE_##b, SHALE_LANE_##c, SHALE_LANE_##d))
#define SHALE_R(a, b, c, d) SHALE_SWIZZLE(SHALE_READABLE, a, b, c, d)
#define SHALE_W(a, b, c, d) SHALE_SWIZZLE(SHALE_WRITABLE, a, b, c, d)

template <class S>
struct Swizzles2 : Value {
  using Value::Value;
  SHALE_W(x,,,) SHALE_W(y,,,) SHALE_W(x,y,,) SHALE_W(y,x,,)
  SHALE_R(x,x,,) SHALE_R(y,y,,) SHALE_R(x,x,x,) SHALE_R(x,x,y,) SHALE_R(x,y,x,)
  SHALE_R(x,y,y,) SHALE_R(y,x,x,) SHALE_R(y,x,y,) SHALE_R(y,y,x,) SHALE_R(y,y,y,)
  SHALE_R(x,x,x,x) SHALE_R(x,x,x,y) SHALE_R(x,x,y,x) SHALE_R(x,x,y,y) SHALE_R(x,y,x,x)
  SHALE_R(x,y,x,y) SHALE_R(x,y,y,x) SHALE_R(x,y,y,y) SHALE_R(y,x,x,x) SHALE_R(y,x,x,y)
  SHALE_R(y,x,y,x) SHALE_R(y,x,y,y) SHALE_R(y,y,x,x) SHALE_R(y,y,x,y) SHALE_R(y,y,y,x)
  SHALE_R(y,y,y,y)
};

template <class S>
struct Swizzles3 : Swizzles2<S> {
  using Swizzles2<S>::Swizzles2;
  SHALE_W(z,,,) SHALE_W(x,z,,) SHALE_W(y,z,,) SHALE_W(z,x,,) SHALE_W(z,y,,)
  SHALE_W(x,y,z,) SHALE_W(x,z,y,) SHALE_W(y,x,z,) SHALE_W(y,z,x,) SHALE_W(z,x,y,)
  SHALE_W(z,y,x,)
  SHALE_R(z,z,,) SHALE_R(x,x,z,) SHALE_R(x,z,x,) SHALE_R(x,z,z,) SHALE_R(y,y,z,)
  SHALE_R(y,z,y,) SHALE_R(y,z,z,) SHALE_R(z,x,x,) SHALE_R(z,x,z,) SHALE_R(z,y,y,)
  SHALE_R(z,y,z,) SHALE_R(z,z,x,) SHALE_R(z,z,y,) SHALE_R(z,z,z,) SHALE_R(x,x,x,z)
  SHALE_R(x,x,y,z) SHALE_R(x,x,z,x) SHALE_R(x,x,z,y) SHALE_R(x,x,z,z) SHALE_R(x,y,x,z)
  SHALE_R(x,y,y,z) SHALE_R(x,y,z,x) SHALE_R(x,y,z,y) SHALE_R(x,y,z,z) SHALE_R(x,z,x,x)
  SHALE_R(x,z,x,y) SHALE_R(x,z,x,z) SHALE_R(x,z,y,x) SHALE_R(x,z,y,y) SHALE_R(x,z,y,z)
  SHALE_R(x,z,z,x) SHALE_R(x,z,z,y) SHALE_R(x,z,z,z) SHALE_R(y,x,x,z) SHALE_R(y,x,y,z)
  SHALE_R(y,x,z,x) SHALE_R(y,x,z,y) SHALE_R(y,x,z,z) SHALE_R(y,y,x,z) SHALE_R(y,y,y,z)
  SHALE_R(y,y,z,x) SHALE_R(y,y,z,y) SHALE_R(y,y,z,z) SHALE_R(y,z,x,x) SHALE_R(y,z,x,y)
  SHALE_R(y,z,x,z) SHALE_R(y,z,y,x) SHALE_R(y,z,y,y) SHALE_R(y,z,y,z) SHALE_R(y,z,z,x)
  SHALE_R(y,z,z,y) SHALE_R(y,z,z,z) SHALE_R(z,x,x,x) SHALE_R(z,x,x,y) SHALE_R(z,x,x,z)
  SHALE_R(z,x,y,x) SHALE_R(z,x,y,y) SHALE_R(z,x,y,z) SHALE_R(z,x,z,x) SHALE_R(z,x,z,y)
  SHALE_R(z,x,z,z) SHALE_R(z,y,x,x) SHALE_R(z,y,x,y) SHALE_R(z,y,x,z) SHALE_R(z,y,y,x)
  SHALE_R(z,y,y,y) SHALE_R(z,y,y,z) SHALE_R(z,y,z,x) SHALE_R(z,y,z,y) SHALE_R(z,y,z,z)
  SHALE_R(z,z,x,x) SHALE_R(z,z,x,y) SHALE_R(z,z,x,z) SHALE_R(z,z,y,x) SHALE_R(z,z,y,y)
  SHALE_R(z,z,y,z) SHALE_R(z,z,z,x) SHALE_R(z,z,z,y) SHALE_R(z,z,z,z)
};

template <class S>
struct Swizzles4 : Swizzles3<S> {
  using Swizzles3<S>::Swizzles3;
  SHALE_W(w,,,) SHALE_W(x,w,,) SHALE_W(y,w,,) SHALE_W(z,w,,) SHALE_W(w,x,,)
  SHALE_W(w,y,,) SHALE_W(w,z,,) SHALE_W(x,y,w,) SHALE_W(x,z,w,) SHALE_W(x,w,y,)
  SHALE_W(x,w,z,) SHALE_W(y,x,w,) SHALE_W(y,z,w,) SHALE_W(y,w,x,) SHALE_W(y,w,z,)
  SHALE_W(z,x,w,) SHALE_W(z,y,w,) SHALE_W(z,w,x,) SHALE_W(z,w,y,) SHALE_W(w,x,y,)
  SHALE_W(w,x,z,) SHALE_W(w,y,x,) SHALE_W(w,y,z,) SHALE_W(w,z,x,) SHALE_W(w,z,y,)
  SHALE_W(x,y,z,w) SHALE_W(x,y,w,z) SHALE_W(x,z,y,w) SHALE_W(x,z,w,y) SHALE_W(x,w,y,z)
  SHALE_W(x,w,z,y) SHALE_W(y,x,z,w) SHALE_W(y,x,w,z) SHALE_W(y,z,x,w) SHALE_W(y,z,w,x)
  SHALE_W(y,w,x,z) SHALE_W(y,w,z,x) SHALE_W(z,x,y,w) SHALE_W(z,x,w,y) SHALE_W(z,y,x,w)
  SHALE_W(z,y,w,x) SHALE_W(z,w,x,y) SHALE_W(z,w,y,x) SHALE_W(w,x,y,z) SHALE_W(w,x,z,y)
  SHALE_W(w,y,x,z) SHALE_W(w,y,z,x) SHALE_W(w,z,x,y) SHALE_W(w,z,y,x)
  SHALE_R(w,w,,) SHALE_R(x,x,w,) SHALE_R(x,w,x,) SHALE_R(x,w,w,) SHALE_R(y,y,w,)
  SHALE_R(y,w,y,) SHALE_R(y,w,w,) SHALE_R(z,z,w,) SHALE_R(z,w,z,) SHALE_R(z,w,w,)
  SHALE_R(w,x,x,) SHALE_R(w,x,w,) SHALE_R(w,y,y,) SHALE_R(w,y,w,) SHALE_R(w,z,z,)
  SHALE_R(w,z,w,) SHALE_R(w,w,x,) SHALE_R(w,w,y,) SHALE_R(w,w,z,) SHALE_R(w,w,w,)
  SHALE_R(x,x,x,w) SHALE_R(x,x,y,w) SHALE_R(x,x,z,w) SHALE_R(x,x,w,x) SHALE_R(x,x,w,y)
  SHALE_R(x,x,w,z) SHALE_R(x,x,w,w) SHALE_R(x,y,x,w) SHALE_R(x,y,y,w) SHALE_R(x,y,w,x)
  SHALE_R(x,y,w,y) SHALE_R(x,y,w,w) SHALE_R(x,z,x,w) SHALE_R(x,z,z,w) SHALE_R(x,z,w,x)
  SHALE_R(x,z,w,z) SHALE_R(x,z,w,w) SHALE_R(x,w,x,x) SHALE_R(x,w,x,y) SHALE_R(x,w,x,z)
  SHALE_R(x,w,x,w) SHALE_R(x,w,y,x) SHALE_R(x,w,y,y) SHALE_R(x,w,y,w) SHALE_R(x,w,z,x)
  SHALE_R(x,w,z,z) SHALE_R(x,w,z,w) SHALE_R(x,w,w,x) SHALE_R(x,w,w,y) SHALE_R(x,w,w,z)
  SHALE_R(x,w,w,w) SHALE_R(y,x,x,w) SHALE_R(y,x,y,w) SHALE_R(y,x,w,x) SHALE_R(y,x,w,y)
  SHALE_R(y,x,w,w) SHALE_R(y,y,x,w) SHALE_R(y,y,y,w) SHALE_R(y,y,z,w) SHALE_R(y,y,w,x)
  SHALE_R(y,y,w,y) SHALE_R(y,y,w,z) SHALE_R(y,y,w,w) SHALE_R(y,z,y,w) SHALE_R(y,z,z,w)
  SHALE_R(y,z,w,y) SHALE_R(y,z,w,z) SHALE_R(y,z,w,w) SHALE_R(y,w,x,x) SHALE_R(y,w,x,y)
  SHALE_R(y,w,x,w) SHALE_R(y,w,y,x) SHALE_R(y,w,y,y) SHALE_R(y,w,y,z) SHALE_R(y,w,y,w)
  SHALE_R(y,w,z,y) SHALE_R(y,w,z,z) SHALE_R(y,w,z,w) SHALE_R(y,w,w,x) SHALE_R(y,w,w,y)
  SHALE_R(y,w,w,z) SHALE_R(y,w,w,w) SHALE_R(z,x,x,w) SHALE_R(z,x,z,w) SHALE_R(z,x,w,x)
  SHALE_R(z,x,w,z) SHALE_R(z,x,w,w) SHALE_R(z,y,y,w) SHALE_R(z,y,z,w) SHALE_R(z,y,w,y)
  SHALE_R(z,y,w,z) SHALE_R(z,y,w,w) SHALE_R(z,z,x,w) SHALE_R(z,z,y,w) SHALE_R(z,z,z,w)
  SHALE_R(z,z,w,x) SHALE_R(z,z,w,y) SHALE_R(z,z,w,z) SHALE_R(z,z,w,w) SHALE_R(z,w,x,x)
  SHALE_R(z,w,x,z) SHALE_R(z,w,x,w) SHALE_R(z,w,y,y) SHALE_R(z,w,y,z) SHALE_R(z,w,y,w)
  SHALE_R(z,w,z,x) SHALE_R(z,w,z,y) SHALE_R(z,w,z,z) SHALE_R(z,w,z,w) SHALE_R(z,w,w,x)
  SHALE_R(z,w,w,y) SHALE_R(z,w,w,z) SHALE_R(z,w,w,w) SHALE_R(w,x,x,x) SHALE_R(w,x,x,y)
  SHALE_R(w,x,x,z) SHALE_R(w,x,x,w) SHALE_R(w,x,y,x) SHALE_R(w,x,y,y) SHALE_R(w,x,y,w)
  SHALE_R(w,x,z,x) SHALE_R(w,x,z,z) SHALE_R(w,x,z,w) SHALE_R(w,x,w,x) SHALE_R(w,x,w,y)
  SHALE_R(w,x,w,z) SHALE_R(w,x,w,w) SHALE_R(w,y,x,x) SHALE_R(w,y,x,y) SHALE_R(w,y,x,w)
  SHALE_R(w,y,y,x) SHALE_R(w,y,y,y) SHALE_R(w,y,y,z) SHALE_R(w,y,y,w) SHALE_R(w,y,z,y)
  SHALE_R(w,y,z,z) SHALE_R(w,y,z,w) SHALE_R(w,y,w,x) SHALE_R(w,y,w,y) SHALE_R(w,y,w,z)
  SHALE_R(w,y,w,w) SHALE_R(w,z,x,x) SHALE_R(w,z,x,z) SHALE_R(w,z,x,w) SHALE_R(w,z,y,y)
  SHALE_R(w,z,y,z) SHALE_R(w,z,y,w) SHALE_R(w,z,z,x) SHALE_R(w,z,z,y) SHALE_R(w,z,z,z)
  SHALE_R(w,z,z,w) SHALE_R(w,z,w,x) SHALE_R(w,z,w,y) SHALE_R(w,z,w,z) SHALE_R(w,z,w,w)
  SHALE_R(w,w,x,x) SHALE_R(w,w,x,y) SHALE_R(w,w,x,z) SHALE_R(w,w,x,w) SHALE_R(w,w,y,x)
  SHALE_R(w,w,y,y) SHALE_R(w,w,y,z) SHALE_R(w,w,y,w) SHALE_R(w,w,z,x) SHALE_R(w,w,z,y)
  SHALE_R(w,w,z,z) SHALE_R(w,w,z,w) SHALE_R(w,w,w,x) SHALE_R(w,w,w,y) SHALE_R(w,w,w,z)
  SHALE_R(w,w,w,w)
};

// clang-format on

#undef SHALE_RGBA_x
#undef SHALE_RGBA_y
#undef SHALE_RGBA_z
#undef SHALE_RGBA_w
#undef SHALE_RGBA_
#undef SHALE_STPQ_x
#undef SHALE_STPQ_y
#undef SHALE_STPQ_z
#undef SHALE_STPQ_w
#undef SHALE_STPQ_
#undef SHALE_LANE_x
#undef SHALE_LANE_y
#undef SHALE_LANE_z
#undef SHALE_LANE_w
#undef SHALE_LANE_
#undef SHALE_PASTE
#undef SHALE_JOIN
#undef SHALE_READABLE
#undef SHALE_WRITABLE
#undef SHALE_NAMES
#undef SHALE_FIFTH
#undef SHALE_COUNT
#undef SHALE_ONE
#undef SHALE_SWIZZLE
#undef SHALE_R
#undef SHALE_W

template <class S, int N>
using SwizzlesOf =
    std::conditional_t<N == 1, Value,
                       std::conditional_t<N == 2, Swizzles2<S>,
                                          std::conditional_t<N == 3, Swizzles3<S>, Swizzles4<S>>>>;

}  // namespace detail
}  // namespace shale
