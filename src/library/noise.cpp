// The hashes, and the noise that is built on them.
//
// ARB has no integers, and a hash such as fract(sin(x) * 43758) differs between drivers. So the
// state here is a 12-bit number held as a fraction, k / 4096. The product of two such numbers fits
// a float's 24 bits, and fract() then reduces it modulo 4096 with no rounding at all.
#include "shale/noise.hpp"

#include "library/lattice.hpp"
#include "library/named_call.hpp"
#include "shale/control.hpp"

namespace shale::noise {

/// A Worley that a shader function can return. Users may reflect Worley itself in their own way.
struct Search {
  Float nearest, second, id;
};

}  // namespace shale::noise

SH_STRUCT(shale::noise::Search, nearest, second, id);

namespace shale::noise {

namespace {

constexpr float period = 4096;

/// k * (a k + b), which is a permutation modulo a power of two when a is even and b is odd.
/// Its high bits are well mixed, but its low bits depend only on the low bits of k.
template <int N>
Vec<float, N> permute(const Vec<float, N>& sum) {
  const Vec<float, N> k = fract(sum);
  return fract(fract(k * 1594 + 2531 / period) * (k * period));
}

/// Mixes a whole number into each lane's state, and swaps the weak half for the strong one.
template <int N, class Whole>
Vec<float, N> absorb(const Vec<float, N>& state, const Whole& whole) {
  const Vec<float, N> mixed = permute(state + whole * (1 / period)) * 64;
  const Vec<float, N> low_half = fract(mixed);
  return low_half + (mixed - low_half) * (1 / period);
}

constexpr float first_state = 1237 / period;
/// Added before the last permutation, to make unrelated numbers from one state.
/// Most offsets leave a pattern between two channels; every pair of these is evenly spread.
constexpr float channels[] = {0, 709 / period, 1504 / period, 2248 / period};

Vec4 finish(const Float& state) {
  return permute(state + Vec4(channels[0], channels[1], channels[2], channels[3]));
}

/// The states of four points, one in each lane.
Vec4 states_of(const Vec4& x, const Vec4& y) { return absorb(absorb(Vec4(first_state), x), y); }

/// Those of a square's corners, with x changing first.
Vec4 corner_states(const Vec2& corner) {
  return states_of(corner.x() + Vec4(0, 1, 0, 1), corner.y() + Vec4(0, 0, 1, 1));
}

/// One component of a gradient for each lane. It is never zero, so the gradient has a direction.
Vec4 gradient_component(const Vec4& states, int axis) {
  return permute(states + channels[axis]) - (0.5 - 0.5 / period);
}

/// How much a simplex's corner counts, at this squared distance.
Vec4 falloff(const Vec4& squared_distance) {
  const Vec4 t = max(0.5 - squared_distance, 0);
  const Vec4 squared = t * t;
  return squared * squared;
}

Worley as_worley(const Search& found) { return {found.nearest, found.second, found.id}; }

/// Works on squared distances.
void consider(Search& found, const Float& distance, const Float& id) {
  found.id = select(distance < found.nearest, id, found.id);
  found.second = min(found.second, max(found.nearest, distance));
  found.nearest = min(found.nearest, distance);
}

UInt advance(const UInt& state) { return state * 747796405U + 2891336453U; }

/// PCG's output function "RXS M XS".
UInt scramble(const UInt& state) {
  const UInt word = ((state >> ((state >> 28U) + 4U)) ^ state) * 277803737U;
  return (word >> 22U) ^ word;
}

void mix_lanes(UVec3& v) {
  v.x() += v.y() * v.z();
  v.y() += v.z() * v.x();
  v.z() += v.x() * v.y();
}

Float value_2d(const Vec2& p) {
  SH_NAME(p);
  const Vec2 corner = floor(p);
  SH_NAME(corner);
  return 2 * blend_corners(permute(corner_states(corner)), fade(p - corner)) - 1;
}

Float value_3d(const Vec3& p) {
  SH_NAME(p);
  const Vec3 corner = floor(p), weight = fade(p - corner);
  const Vec4 states = corner_states(corner.xy());
  const Vec4 back = permute(absorb(states, corner.z()));
  const Vec4 front = permute(absorb(states, corner.z() + 1));
  SH_NAME(corner);
  SH_NAME(weight);
  SH_NAME(back);
  SH_NAME(front);
  return 2 * blend_corners(mix(back, front, weight.z()), weight.xy()) - 1;
}

// In both of these each lane is one corner of the simplex.
Float simplex_2d(const Vec2& p) {
  SH_NAME(p);
  constexpr double skew = 0.36602540378443865, unskew = 0.21132486540518712;
  const Vec2 base = floor(p + (p.x() + p.y()) * skew);
  const Vec2 inside = p - base + (base.x() + base.y()) * unskew;
  const Float x_first = step(inside.y(), inside.x());
  const Vec4 i(0, x_first, 1, 0), j(0, 1 - x_first, 1, 0), shift = Vec4(0, 1, 2, 0) * unskew;
  const Vec4 x = inside.x() - i + shift, y = inside.y() - j + shift;

  const Vec4 states = states_of(base.x() + i, base.y() + j);
  const Vec4 gx = gradient_component(states, 0), gy = gradient_component(states, 1);
  const Vec4 ramp = (gx * x + gy * y) * inversesqrt(gx * gx + gy * gy);
  SH_NAME(base);
  SH_NAME(inside);
  SH_NAME(x);
  SH_NAME(y);
  SH_NAME(states);
  SH_NAME(gx);
  SH_NAME(gy);
  SH_NAME(ramp);
  return 99 * dot(falloff(x * x + y * y).xyz(), ramp.xyz());
}

Float simplex_3d(const Vec3& p) {
  SH_NAME(p);
  const Vec3 base = floor(p + dot(p, Vec3(1.0 / 3)));
  const Vec3 inside = p - base + dot(base, Vec3(1.0 / 6));
  // The path to the far corner takes the axes from largest to smallest. Ranks never tie.
  const Vec3 wins = step(inside.yzz(), inside.xyx());
  const Vec3 rank(wins.x() + wins.z(), 1 - wins.x() + wins.y(), 2 - wins.y() - wins.z());
  const Vec4 needed(2.5, 1.5, 0.5, -0.5), shift = Vec4(0, 1, 2, 3) * (1.0 / 6);
  const Vec4 i = step(needed, rank.x()), j = step(needed, rank.y()), k = step(needed, rank.z());
  const Vec4 x = inside.x() - i + shift, y = inside.y() - j + shift, z = inside.z() - k + shift;

  const Vec4 states = absorb(states_of(base.x() + i, base.y() + j), base.z() + k);
  const Vec4 gx = gradient_component(states, 0), gy = gradient_component(states, 1),
             gz = gradient_component(states, 2);
  const Vec4 ramp = (gx * x + gy * y + gz * z) * inversesqrt(gx * gx + gy * gy + gz * gz);
  SH_NAME(base);
  SH_NAME(inside);
  SH_NAME(rank);
  SH_NAME(x);
  SH_NAME(y);
  SH_NAME(z);
  SH_NAME(states);
  SH_NAME(gx);
  SH_NAME(gy);
  SH_NAME(gz);
  SH_NAME(ramp);
  return 107 * dot(falloff(x * x + y * y + z * z), ramp);
}

Search worley_2d(const Vec2& p) {
  SH_NAME(p);
  const Vec2 corner = floor(p), inside = p - corner;
  Search found{100, 100, 0};
  SH_NAME(corner);
  SH_NAME(inside);
  SH_NAME(found);
  SH_FOR (Int i = -1, i <= 1, ++i) {
    const Float column = absorb(Float(first_state), corner.x() + Float(i));
    SH_FOR (Int j = -1, j <= 1, ++j) {
      const Vec4 random = finish(absorb(column, corner.y() + Float(j)));
      const Vec2 offset = Vec2(i, j) + random.xy() - inside;
      SH_NAME(random);
      SH_NAME(offset);
      consider(found, dot(offset, offset), random.w());
    }
  }
  return {sqrt(found.nearest), sqrt(found.second), found.id};
}

Search worley_3d(const Vec3& p) {
  SH_NAME(p);
  const Vec3 corner = floor(p), inside = p - corner;
  Search found{100, 100, 0};
  SH_NAME(corner);
  SH_NAME(inside);
  SH_NAME(found);
  SH_FOR (Int i = -1, i <= 1, ++i) {
    const Float slab = absorb(Float(first_state), corner.x() + Float(i));
    SH_FOR (Int j = -1, j <= 1, ++j) {
      const Float column = absorb(slab, corner.y() + Float(j));
      SH_FOR (Int k = -1, k <= 1, ++k) {
        const Vec4 random = finish(absorb(column, corner.z() + Float(k)));
        const Vec3 offset = Vec3(i, j, k) + random.xyz() - inside;
        SH_NAME(random);
        SH_NAME(offset);
        consider(found, dot(offset, offset), random.w());
      }
    }
  }
  return {sqrt(found.nearest), sqrt(found.second), found.id};
}

}  // namespace

Vec4 hash(const Float& whole) { return finish(absorb(Float(first_state), whole)); }

Vec4 hash(const Vec2& whole) {
  return finish(absorb(absorb(Float(first_state), whole.x()), whole.y()));
}

Vec4 hash(const Vec3& whole) {
  return finish(absorb(absorb(absorb(Float(first_state), whole.x()), whole.y()), whole.z()));
}

UInt pcg(const UInt& seed) { return scramble(advance(seed)); }

UVec3 pcg(const UVec3& seed) {
  UVec3 v = seed * 1664525U + 1013904223U;
  mix_lanes(v);
  v ^= v >> 16U;
  mix_lanes(v);
  return v;
}

Float next_random(UInt& state) {
  state = advance(state);
  // More than 24 bits could round up to 1.
  return Float(scramble(state) >> 8U) * 0x1p-24;
}

Float cell(const Vec2& p) { return hash(floor(p)).x(); }
Float cell(const Vec3& p) { return hash(floor(p)).x(); }

Float value(const Vec2& p) { return detail::named_call<value_2d>("value_noise_2d", p); }
Float value(const Vec3& p) { return detail::named_call<value_3d>("value_noise_3d", p); }

Float simplex(const Vec2& p) { return detail::named_call<simplex_2d>("simplex_noise_2d", p); }
Float simplex(const Vec3& p) { return detail::named_call<simplex_3d>("simplex_noise_3d", p); }

Worley worley(const Vec2& p) {
  return as_worley(detail::named_call<worley_2d>("worley_noise_2d", p));
}
Worley worley(const Vec3& p) {
  return as_worley(detail::named_call<worley_3d>("worley_noise_3d", p));
}

}  // namespace shale::noise
