// The lighting that the shaders share: a key light that the user moves, a rim light and a sky.
#pragma once

#include "shale/shading.hpp"
#include "shale/shale.hpp"

namespace viewer {

inline shale::Uniform<shale::Float> slider(const char* name, double initial, double low,
                                           double high) {
  shale::Uniform<shale::Float> uniform{name, initial};
  uniform.range(low, high);
  return uniform;
}

/// Where a surface is shaded.
struct Point {
  shale::Vec3 position, normal, view;
  shale::Vec2 uv;
};

class Studio {
  using Vec3 = shale::Vec3;

 public:
  Studio() { position_.range(-6, 6); }

  /// One of the library's surfaces, with its parameters, under the key light alone.
  template <class... Parameters>
  Vec3 under_key(const Point& at, const shale::Program& surface,
                 const Parameters&... parameters) const {
    const auto [light, irradiance] = shale::shading::point_light().call<std::tuple<Vec3, Vec3>>(
        position_, 90 * colour_, at.position);
    return surface.call<Vec3>(parameters..., light, irradiance, at.normal, at.view);
  }

  /// The same, under both lights.
  template <class... Parameters>
  Vec3 under_lamps(const Point& at, const shale::Program& surface,
                   const Parameters&... parameters) const {
    const Vec3 rim = surface.call<Vec3>(parameters..., normalize(Vec3(1, 0.1, -0.6)),
                                        Vec3(0.9, 1.3, 2), at.normal, at.view);
    return under_key(at, surface, parameters...) + rim;
  }

  /// What a white matt surface reflects of the sky.
  static Vec3 sky(const Vec3& normal) {
    return mix(Vec3(0.03, 0.025, 0.02), Vec3(0.16, 0.2, 0.27), 0.5 + 0.5 * normal.y());
  }

  template <class... Parameters>
  Vec3 lit(const Point& at, const shale::Program& surface, const Vec3& albedo,
           const Parameters&... parameters) const {
    return under_lamps(at, surface, albedo, parameters...) + sky(at.normal) * albedo;
  }

  /// Light, as the screen should show it.
  [[nodiscard]] Vec3 developed(const Vec3& light) const {
    return shale::shading::to_srgb(shale::shading::aces(exposure_ * light));
  }

 private:
  shale::Uniform<Vec3> position_{"light", Vec3(-2, 3.5, 3.5)},
      colour_{"light_colour", Vec3(1, 0.93, 0.82)};
  shale::Uniform<shale::Float> exposure_ = slider("exposure", 0.8, 0, 3);
};

}  // namespace viewer
