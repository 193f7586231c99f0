// The shaders that draw meshes: into the cascades, and into the G-buffer.
#pragma once

#include "gallery/deferred/courtyard.hpp"
#include "gallery/deferred/resources.hpp"

namespace deferred {

inline Program shadow_vertex(const Resources& r) {
  return vertex_shader([&](Vec3 position, Vec3 /*normal*/, Int /*finish*/) {
    const Vec4 seen = r.sun.to_sun * Vec4(position, 1);
    const Cascade square = r.sun.cascades[r.layer];
    return Vec4((seen.xy() - square.centre) / square.radius, 2 * seen.z() - 1, 1);
  });
}

inline Program courtyard_vertex(const Resources& r) {
  return vertex_shader([&](Vec3 position, Vec3 normal, Int finish) {
    const Vec4 clip = r.view.projection * (r.view.to_view * Vec4(position, 1));
    return std::tuple{clip, position, normal, finish, Float(clip.w())};
  });
}

/// Staggered blocks of unit size: a number from 0 to 1 for each, and 0 in the joints between them.
inline Vec2 blocks(const Vec2& p) {
  const Vec2 shifted(p.x() + 0.5 * floor(p.y()), p.y());
  const Vec2 to_joint = 0.5 - abs(fract(shifted) - 0.5);
  return {noise::cell(shifted), smoothstep(0.01, 0.04, min(2 * to_joint.x(), to_joint.y()))};
}

inline Program courtyard_fragment() {
  return fragment_shader([](Vec3 p, Vec3 normal, Int finish, Float depth) {
    const auto is = [&](Finish kind) { return finish == static_cast<int>(kind); };
    const Float mottle = noise::fbm(noise::value, 2.5 * p, 2, 3.1);
    const Vec2 block = blocks(select(is(Finish::paving), p.xz() / Vec2(1.2, 0.8),
                                     Vec2(p.x() + p.z(), p.y()) / Vec2(0.7, 0.33)));
    const Float shade = (0.8 + 0.3 * block.x() + 0.15 * mottle) * (0.5 + 0.5 * block.y());
    Surface s{Vec3(0.72, 0.66, 0.58) * (1 + 0.15 * mottle), normalize(normal), 0.35, 0, 0, depth};
    SH_IF (is(Finish::masonry)) {
      s.colour = Vec3(0.62, 0.44, 0.3) * shade;
      s.roughness = 0.8;
    }
    SH_IF (is(Finish::paving)) {
      s.colour = Vec3(0.5, 0.42, 0.35) * shade;
      s.roughness = 0.5 + 0.2 * block.x() + 0.3 * (1 - block.y());
    }
    SH_IF (is(Finish::gold)) {
      s.colour = Vec3(1, 0.68, 0.26);
      s.roughness = 0.36 + 0.06 * mottle;
      s.metallic = 0.85;
    }
    SH_IF (is(Finish::leaves)) {
      s.colour = Vec3(0.03, 0.1, 0.03) * (1 + 0.9 * mottle);
      s.roughness = 1;
    }
    SH_IF (is(Finish::water)) {
      const Vec2 wave = p.xz() * Vec2(1.3, 3.2);
      s.colour = Vec3(0.002, 0.012, 0.014);
      s.normal = normalize(Vec3(noise::simplex(wave), 110, noise::simplex(1.7 * wave + 9)));
      s.roughness = 0;
    }
    return packed(s);
  });
}

/// Each instance is one of the lights.
inline Program lantern_vertex(const Resources& r) {
  return vertex_shader([&](Vec3 position, Vec3 normal, Int /*finish*/) {
    const Light light = r.lights[instance_id()];
    const Vec4 look = unpackUnorm4x8(light.look);
    const Vec4 clip =
        r.view.projection * (r.view.to_view * Vec4(light.position + look.a() * position, 1));
    return std::tuple{clip, normal, Vec4(look.rgb(), light.power), Float(position.y()),
                      Float(clip.w())};
  });
}

inline Program lantern_fragment() {
  return fragment_shader([](Vec3 normal, Vec4 paper, Float height, Float depth) {
    const Float flame = 2.2 * exp(-1.3 * height);
    return packed({paper.rgb(), normalize(normal), 1, 0, flame * paper.a(), depth});
  });
}

}  // namespace deferred
