// Two galaxies under the n-body kernel. Other kernels add up their light with atomics, as on a
// photograph with a long exposure.
#pragma once

#include <cmath>
#include <numbers>
#include <random>

#include "kernels/nbody.hpp"
#include "shale/resources.hpp"
#include "shale/shading.hpp"

namespace galaxy {

using namespace shale;

class Encounter {
 public:
  Encounter(int stars, int width, int height) : width_(width), height_(height) {
    time_step_.range(0, 0.02);
    zoom_.range(0.3, 3);
    tilt_.range(0, 1.57);
    trails_.range(0, 0.98);
    exposure_.range(0.1, 10);
    light_.resize(2 * static_cast<std::size_t>(width) * static_cast<std::size_t>(height));
    for (int star = 0; star < stars; ++star) add_star(star, stars);
    moved_.resize(bodies_.size());
  }

  /// One frame. `run` takes a name, and then what `cpu::run` takes.
  template <class Run>
  void advance(const Run& run) {
    const Program gravity = reorder_inputs(nbody::step(), {3}) << time_step_;
    run("gravity", gravity, Extent(bodies_.size()), bodies_, moved_, velocities_);
    run("gravity", gravity, Extent(bodies_.size()), moved_, bodies_, velocities_);
    run("fade", fade(),
        Extent(static_cast<std::size_t>(width_), static_cast<std::size_t>(height_)));
    run("shine", shine(), Extent(bodies_.size()), bodies_);
  }

  [[nodiscard]] const StorageBuffer<UInt>& light() const { return light_; }

  [[nodiscard]] Program develop() const {
    return fragment_shader([&] {
      const Int first = texel(IVec2(frag_coord().xy()));
      const Vec3 starlight =
          Float(light_[first]) * Vec3(1, 0.5, 0.2) + Float(light_[first + 1]) * Vec3(0.25, 0.5, 1);
      const Vec3 colour = Vec3(0.001, 0.0012, 0.003) + starlight * exposure_ / full_light;
      return Vec4(shading::to_srgb(1 - exp(-colour)), 1);
    });
  }

 private:
  /// Atomics add whole numbers, and this one is white.
  static constexpr float full_light = 65536;

  /// Even stars belong to one galaxy, and odd ones to its mirror image. The first two are the
  /// cores.
  void add_star(int star, int stars) {
    constexpr float core_mass = 1, disc_mass = 0.1F;
    const float side = star % 2 == 0 ? 1 : -1;
    const auto random = [&] { return static_cast<float>(random_() >> 8U) / (1 << 24); };
    const float spread = random(), scatter = random() + random() + random() - 1.5F;
    const float radius = star < 2 ? 0 : 0.01F + spread * std::sqrt(spread);
    const float arm = star % 4 < 2 ? 0 : std::numbers::pi_v<float>;
    const float angle = arm - 4 * radius + 0.7F * scatter;
    const float speed = radius * std::sqrt((core_mass + disc_mass * spread) /
                                           std::pow(radius * radius + nbody::softening, 1.5F));
    const float c = std::cos(angle), s = std::sin(angle), lean = 0.3F * side;
    const float mass = star < 2 ? core_mass : 2 * disc_mass / static_cast<float>(stars);
    bodies_.push_back({1.6F * side + radius * c, -0.35F * side + radius * s * std::cos(lean),
                       radius * s * std::sin(lean), mass});
    velocities_.push_back({-0.2F * side - speed * s, 0.3F * side + speed * c * std::cos(lean),
                           speed * c * std::sin(lean)});
  }

  /// Each pixel has two numbers: the light of warm stars, and of cool ones.
  [[nodiscard]] Int texel(const IVec2& pixel) const { return 2 * (pixel.y() * width_ + pixel.x()); }
  [[nodiscard]] Bool is_inside(const IVec2& pixel) const {
    return all(pixel >= 0) && all(pixel < IVec2(width_, height_));
  }

  [[nodiscard]] Program fade() const {
    return compute_shader({8, 8, 1}, [&] {
      const IVec2 pixel(global_id().xy());
      SH_IF (is_inside(pixel)) {
        for (const int hue : {0, 1})
          light_[texel(pixel) + hue] = UInt(Float(light_[texel(pixel) + hue]) * trails_);
      }
    });
  }

  [[nodiscard]] Program shine() const {
    const int reach = std::max(2, height_ / 60);
    const float brightness = 0.5F * full_light;
    return compute_shader({64, 1, 1}, [&](Ptr<Vec4> bodies) {
      const UInt star = global_id().x();
      SH_IF (star >= bodies.size()) {
        SH_RETURN();
      }
      const Vec3 p = Vec4(bodies[star]).xyz();
      const Vec2 seen(p.x(), p.y() * cos(tilt_) + p.z() * sin(tilt_));
      const Vec2 centre = (seen * (zoom_ * height_ / 4) + Vec2(width_, height_) / 2);
      const Int hue = Int((star % 2 == 0) == (star % 7 != 0));
      const Float magnitude = fract(0.618F * Float(star));
      const Float flux = brightness * (0.15 + pow(magnitude, 6));
      SH_FOR (Int y = -reach, y <= reach, ++y) {
        SH_FOR (Int x = -reach, x <= reach, ++x) {
          const IVec2 pixel = IVec2(floor(centre)) + IVec2(x, y);
          const Float gap = distance(Vec2(pixel) + 0.5, centre);
          const Float halo = max(1 - gap / reach, 0);
          SH_IF (is_inside(pixel)) {
            atomicAdd(light_[texel(pixel) + hue],
                      UInt(flux * (exp(-1.5 * gap * gap) + 0.02 * halo * halo)));
          }
        }
      }
    });
  }

  int width_, height_;
  std::mt19937 random_{1};
  std::vector<std::array<float, 4>> bodies_, moved_;
  std::vector<std::array<float, 3>> velocities_;
  StorageBuffer<UInt> light_{"light"};
  Uniform<Float> time_step_{"time_step", 0.0025}, zoom_{"zoom", 1}, tilt_{"tilt", 0.5},
      trails_{"trails", 0.7}, exposure_{"exposure", 2};
};

}  // namespace galaxy
