// Ridges that recede into haze under a low sun.
#pragma once

#include "shale/noise.hpp"
#include "shale/shale.hpp"

namespace landscape {

using namespace shale;

inline Program shader(float aspect) {
  Uniform<Vec2> sun{"sun", Vec2(0.68, 0.72)};
  Uniform<Int> ridges{"ridges", 7};
  Uniform<Float> haze{"haze", 0.6}, roughness{"roughness", 0.45}, travel{"travel", 0};
  Uniform<Boolean> night{"night", false};
  sun.range(0, 1);
  ridges.range(1, 10);
  haze.range(0, 1);
  roughness.range(0.2, 0.65);
  travel.range(0, 10);

  return fragment_shader([&](Vec2 uv) {
    const Vec3 horizon = select(night, Vec3(0.05, 0.1, 0.2), Vec3(1.5, 0.5, 0.2));
    const Vec3 zenith = select(night, Vec3(0.002, 0.004, 0.02), Vec3(0.1, 0.1, 0.28));
    const Vec3 sunlight = select(night, Vec3(0.25, 0.3, 0.4), Vec3(2, 1.1, 0.4));
    const Float from_sun = length((uv - sun) * Vec2(aspect, 1));
    const Vec3 glow = sunlight * exp(-5 * from_sun);
    Vec3 colour = mix(horizon, zenith, smoothstep(0.4, 1.05, uv.y())) + glow +
                  6 * sunlight * (1 - smoothstep(0.042, 0.048, from_sun));

    SH_FOR (Int ridge = 0, ridge < ridges, ++ridge) {
      const Float nearness = Float(ridge + 1) / Float(ridges);
      const Vec2 along((uv.x() * aspect + travel * nearness) * (4 - 2.6 * nearness), 17 * ridge);
      const Float crest =
          0.68 - 0.54 * nearness +
          (0.07 + 0.12 * nearness) * noise::fbm(noise::value, along, 6, 2.1, roughness);
      const Float depth = crest - uv.y();
      // Mist lies in the valleys, and there is more air in front of the far ridges.
      const Float clear =
          exp(-haze * (1 - 0.96 * nearness) * (1 - 0.96 * nearness) * (1.3 + 5 * max(depth, 0)));
      const Vec3 air = mix(0.6 * horizon, zenith, 0.9 * nearness) + 0.7 * glow;
      colour = mix(colour, mix(air, 0.03 * zenith, clear), smoothstep(-0.002, 0.002, depth));
    }
    return Vec4(pow(1 - exp(-colour), 1 / 2.2), 1);
  });
}

}  // namespace landscape
