// A kernel over a buffer of structs, whose layout is that of a plain C++ struct.
#pragma once

#include <glm/glm.hpp>

#include "shale/shale.hpp"

namespace fountain {

using namespace shale;

inline constexpr float gravity = 9.81F, drag = 0.35F, bounce = 0.28F, lifetime = 1.7F;

/// A drop waits until its age reaches zero, flies, and returns to its nozzle when it is too old.
template <class Vector, class Number>
struct DropOf {
  Vector position, velocity;
  Number age;
  Vector nozzle, launch;
};
using Drop = DropOf<Vec3, Float>;
using HostDrop = DropOf<glm::vec3, float>;

}  // namespace fountain

SH_STRUCT(fountain::Drop, position, velocity, age, nozzle, launch);

namespace fountain {

inline Program step() {
  return compute_shader({64, 1, 1}, [](Ptr<Drop> drops, Float dt) {
    const UInt i = global_id().x();
    SH_IF (i >= drops.size()) {
      SH_RETURN();
    }
    Drop& drop = drops[i];
    const Boolean waiting = drop.age < 0;
    drop.age += dt;
    const Boolean spent = drop.age >= lifetime;
    SH_IF (waiting || spent) {
      SH_IF (spent) {
        drop.age -= lifetime;
      }
      // It left part of the way through this step, which keeps a jet from forming bands.
      drop.position = drop.nozzle + drop.launch * max(drop.age, 0);
      drop.velocity = drop.launch - Vec3(0, gravity * max(drop.age, 0), 0);
      SH_RETURN();
    }
    drop.velocity -= (Vec3(0, gravity, 0) + drag * drop.velocity) * dt;
    drop.position += drop.velocity * dt;
    SH_IF (drop.position.y() < 0) {
      drop.position.y() *= -bounce;
      drop.velocity *= Vec3(0.5, -bounce, 0.5);
    }
  });
}

}  // namespace fountain
