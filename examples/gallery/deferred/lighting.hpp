// The full-screen passes: lighting the G-buffer, and developing that light into the picture.
#pragma once

#include "gallery/deferred/culling.hpp"
#include "shale/noise.hpp"
#include "shale/shading.hpp"

namespace deferred {

inline Vec3 sunlight() { return {6, 2.7, 1}; }

/// The sky with no clouds, hills or sun.
inline Vec3 dusk(const Resources& r, const Vec3& way) {
  const Float height = max(way.y(), 0), sunward = 0.5 + 0.5 * dot(way, r.sun.direction);
  const Vec3 horizon = mix(Vec3(0.2, 0.13, 0.22), Vec3(1.5, 0.48, 0.14), pow(sunward, 5));
  return Vec3(0.008, 0.028, 0.09) + Vec3(0.035, 0.05, 0.1) * exp(-3 * height) +
         horizon * exp(-7 * height);
}

inline Vec3 sky(const Resources& r, const Vec3& way) {
  const Vec2 overhead = way.xz() / (abs(way.y()) + 0.12) * Vec2(0.55, 1.1);
  const Float cloud = smoothstep(0.0, 0.55, noise::fbm(noise::simplex, overhead + 3, 5, 2.2, 0.55));
  const Float sunward = max(dot(way, r.sun.direction), 0);
  const Vec3 lit = mix(Vec3(0.12, 0.07, 0.12), Vec3(1.3, 0.42, 0.2), pow(sunward, 6));
  const Float ridge = noise::fbm(noise::simplex, 4 * way.xz(), 4, 2.3);
  const Float hills =
      0.3 * step(way.y(), 0.06 + 0.05 * ridge) + 0.3 * step(way.y(), 0.025 - 0.025 * ridge);
  return mix(mix(dusk(r, way), lit, 0.8 * cloud), Vec3(0.03, 0.03, 0.08), sqrt(hills)) +
         0.1 * pow(sunward, 150) * sunlight();
}

/// The coordinate of `position` in the finest cascade that holds it: x, y, the layer and the depth.
inline Vec4 in_shadow_map(const Resources& r, const Vec3& position) {
  const Vec4 seen = r.sun.to_sun * Vec4(position, 1);
  // Beyond the last one, a depth of 0 is never in shadow.
  Vec4 at(0);
  for (int layer = cascade_count - 1; layer >= 0; --layer) {
    const Vec2 p = (seen.xy() - r.sun.cascades[layer].centre) / r.sun.cascades[layer].radius;
    at = select(max(abs(p.x()), abs(p.y())) < 0.97, Vec4(0.5 + 0.5 * p, layer, seen.z()), at);
  }
  return at;
}

/// The `i`th of `count` points that spiral out evenly over the unit disc.
inline Vec2 spiral(int i, int count, const Float& dither) {
  const Float angle = 2.4 * i + 6.2832 * dither;
  return sqrt((i + dither) / count) * Vec2(cos(angle), sin(angle));
}

inline Float sun_share(const Resources& r, const Vec3& position, const Vec3& normal,
                       const Float& dither) {
  // Starting two texels above the surface keeps it from shadowing itself.
  const Float texel = 1 / Float(textureSize(r.shadows, 0).x());
  const Float radius = r.sun.cascades[Int(in_shadow_map(r, position).z())].radius;
  const Vec4 at = in_shadow_map(r, position + 4 * radius * texel * normal);
  constexpr int taps = 6;
  Float share;
  for (int i = 0; i < taps; ++i)
    share += texture(r.shadows, at + Vec4(1.5 * texel * spiral(i, taps, dither), 0, 0));
  return share / taps;
}

inline Vec3 position_at(const Resources& r, const Vec2& pixel, const Float& depth) {
  const Vec2 slope = (2 * pixel / r.view.pixels - 1) * r.view.spread;
  return Vec3(r.view.to_world * Vec4(depth * slope, -depth, 1));
}

/// The share of the sky that what is seen within a metre or so leaves open.
inline Float openness(const Resources& r, const Vec2& pixel, const Surface& s,
                      const Float& dither) {
  const Vec3 position = position_at(r, pixel, s.depth);
  const Float pixels_per_metre = r.view.pixels.y() / (2 * r.view.spread.y() * s.depth);
  constexpr int taps = 10;
  Float hidden;
  for (int i = 0; i < taps; ++i) {
    const Vec2 other = floor(pixel + 0.8 * pixels_per_metre * spiral(i, taps, dither)) + 0.5;
    const Vec3 to = position_at(r, other, surface_at(r, IVec2(other)).depth) - position;
    hidden += max(dot(to, s.normal) / (length(to) + 0.02) - 0.1, 0) / (1 + dot(to, to));
  }
  return max(1 - 2.6 * hidden / taps, 0);
}

/// The light that leaves a surface along `view`. `mirrored` is what water reflects.
inline Vec3 radiance(const Resources& r, const Texture2D& mirrored, int words, const Vec2& pixel,
                     const Surface& s, const Vec3& view, const Float& dither) {
  const Vec3 position = position_at(r, pixel, s.depth);
  const auto reflected = [&](const Vec3& light) {
    return shading::ggx_brdf(s.colour, max(s.roughness, 0.15), s.metallic,
                             {light, s.normal, view}) *
           max(dot(s.normal, light), 0);
  };
  Vec3 sum = s.glow * s.colour;
  const Vec3 head_on = mix(Vec3(0.04), s.colour, s.metallic);
  const Vec3 fresnel = shading::fresnel(head_on, max(dot(s.normal, view), 0));
  SH_IF (s.roughness == 0) {
    const Vec2 ripple = s.normal.xz() * Vec2(1, 2.5) / sqrt(s.depth);
    sum += s.colour +
           (0.3 + 0.7 * fresnel) * textureLod(mirrored, pixel / r.view.pixels + ripple, 0).rgb();
  } else {
    sum += sun_share(r, position, s.normal, dither) * sunlight() * reflected(r.sun.direction);
    const Vec3 around = dusk(r, normalize(s.normal + Vec3(0, 1.3, 0))) * (1.1 + 0.5 * s.normal.y());
    sum += openness(r, pixel, s, dither) *
           ((1 - s.metallic) * s.colour * around +
            mix(fresnel, head_on, sqrt(s.roughness)) * dusk(r, reflect(-view, s.normal)));
    for_each_light(r, IVec2(pixel), words, [&](const Light& light) {
      const Vec3 to_light = light.position - position;
      const Float reach = light.reach, squared = dot(to_light, to_light);
      const Float fade = 1 - squared / (reach * reach);
      SH_IF (fade > 0) {
        const Float power = light.power;
        const UInt look = light.look;
        const Float strength = 0.2 * power * reach * reach * fade * fade / (squared + 0.3);
        sum += strength * unpackUnorm4x8(look).rgb() * reflected(normalize(to_light));
      }
    });
  }
  return sum;
}

/// Adds the haze along a ray, which shows the sun's shafts between the columns.
inline Vec3 through_haze(const Resources& r, const Vec3& light, const Vec3& eye, const Vec3& way,
                         const Float& distance, const Float& dither) {
  constexpr int steps = 20;
  const Float reach = min(distance, 50);
  Float lit;
  SH_FOR (Int i = 0, i < steps, ++i) {
    const Vec3 at = eye + way * reach * (Float(i) + dither) / steps;
    lit += step(0, at.y()) * exp(-0.22 * abs(at.y())) * texture(r.shadows, in_shadow_map(r, at));
  }
  const Float forward = 0.12 / pow(1.3 - 1.1 * dot(way, r.sun.direction), 1.5);
  return mix(dusk(r, way), light, exp(-0.002 * distance)) +
         0.0028 * reach * lit / steps * forward * sunlight();
}

inline Program lighting(const Resources& r, const Texture2D& mirrored, int words) {
  return fragment_shader([&] {
    const Vec2 pixel = frag_coord().xy();
    const Float dither = fract(52.9829189 * fract(dot(pixel, Vec2(0.06711056, 0.00583715))));
    const Surface s = surface_at(r, IVec2(pixel));
    const Vec3 eye = position_at(r, pixel, 0), ray = position_at(r, pixel, 1) - eye,
               way = normalize(ray);
    Vec3 light;
    SH_IF (s.depth > 0) {
      light = radiance(r, mirrored, words, pixel, s, -way, dither);
    } else {
      light = sky(r, way);
    }
    return Vec4(through_haze(r, light, eye, way,
                             select(s.depth > 0, s.depth * length(ray), Float(50)), dither),
                1);
  });
}

/// Blooms by blurring the smaller levels of `light`, and maps the result to the screen.
inline Program developing(const Texture2D& light) {
  return fragment_shader([&](Vec2 uv) {
    const Vec2 pixels(textureSize(light, 0));
    Vec3 bloom;
    for (const double width : {0.006, 0.015, 0.04, 0.1}) {
      constexpr int taps = 12;
      for (int i = 0; i < taps; ++i) {
        const Vec2 step = width * pixels.y() * spiral(i, taps, 0.5) / pixels;
        bloom += textureLod(light, uv + step, log2(0.7 * width * pixels.y())).rgb() / (4 * taps);
      }
    }
    const Float vignette = 1 - 0.8 * dot(uv - 0.5, uv - 0.5);
    const Vec3 sum = mix(textureLod(light, uv, 0).rgb(), bloom, 0.13);
    return Vec4(shading::to_srgb(shading::aces(vignette * sum)), 1);
  });
}

}  // namespace deferred
