// Hashes and noise. Everything runs on the host and on every target, except where it says not.
#pragma once

#include "shale/functions.hpp"

namespace shale::noise {

/// Four numbers in [0, 1) from whole numbers of up to 2^22. They are multiples of 1/4096 and repeat
/// every 4096 along each axis. Only exact float arithmetic is used, so all targets agree.
Vec4 hash(const Float& whole);
Vec4 hash(const Vec2& whole);
Vec4 hash(const Vec3& whole);

/// The PCG hashes, of 32 bits a lane. They need bit operations, which arb and glsl120 lack.
UInt pcg(const UInt& seed);
UVec3 pcg(const UVec3& seed);
/// Advances a PCG generator, and gives a number in [0, 1). Start `state` with a hash.
Float next_random(UInt& state);

/// Constant in each unit square or cube, in [0, 1).
Float cell(const Vec2& p);
Float cell(const Vec3& p);

/// Blends smoothly between a random value at each whole point, from -1 to 1.
Float value(const Vec2& p);
Float value(const Vec3& p);

/// Perlin's improved noise with his permutation, from about -1 to 1, repeating every 256.
/// It reads a texture named "perlin_table", which an ARB vertex program cannot do.
Float perlin(const Vec2& p);
Float perlin(const Vec3& p);

/// Gradient noise on triangles or tetrahedra, from -1 to 1.
Float simplex(const Vec2& p);
Float simplex(const Vec3& p);

/// What `worley` finds around a point.
struct Worley {
  /// The distances to the two nearest points.
  Float nearest, second;
  /// A number in [0, 1) that belongs to the nearest point.
  Float id;
};
/// Scatters one point in each unit square or cube, and searches those that touch `p`'s.
Worley worley(const Vec2& p);
Worley worley(const Vec3& p);

/// The weighted mean of `octaves` copies of `basis`, each `lacunarity` times finer and `gain` times
/// weaker than the last: `fbm(noise::perlin, p, 5)`. It keeps the range of `basis`.
template <int N, class Basis = Float (*)(const Vec<float, N>&)>
Float fbm(Basis basis, const Vec<float, N>& p, int octaves, const Float& lacunarity = 2,
          const Float& gain = 0.5, CallSite site = {}) {
  if (octaves < 1) shale::detail::fail_at(site, "fractal noise needs at least 1 octave");
  Vec<float, N> point = p;
  Float sum, total, weight = 1;
  for (int octave = 0; octave < octaves; ++octave) {
    sum += weight * basis(point);
    total += weight;
    weight *= gain;
    point *= lacunarity;
  }
  return sum / total;
}

/// `fbm` of the absolute value of `basis`.
template <int N, class Basis = Float (*)(const Vec<float, N>&)>
Float turbulence(Basis basis, const Vec<float, N>& p, int octaves, const Float& lacunarity = 2,
                 const Float& gain = 0.5, CallSite site = {}) {
  const auto folded = [&](const Vec<float, N>& point) { return abs(basis(point)); };
  return fbm(folded, p, octaves, lacunarity, gain, site);
}

}  // namespace shale::noise
