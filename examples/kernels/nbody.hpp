// Gravity between every pair of bodies. A group fetches a tile of them once, into shared memory.
#pragma once

#include "shale/shale.hpp"

namespace nbody {

using namespace shale;

/// Added to each squared distance, so that a close pass, or a body and itself, stays finite.
inline constexpr float softening = 0.01F;
inline constexpr unsigned tile_size = 64;

/// A body is a position and, in w, a mass. The new positions go to a second buffer, because other
/// groups have yet to read the old ones.
inline Program step() {
  return compute_shader(
      {tile_size, 1, 1}, [](Ptr<Vec4> bodies, Ptr<Vec4> moved, Ptr<Vec3> velocities, Float dt) {
        SharedArray<Vec4, tile_size> tile{Uninitialized{}};
        // No early return: every invocation must reach the barriers. Past the end of a buffer, a
        // read gives a body with no mass and a write is dropped.
        const UInt i = global_id().x();
        const Vec4 self = bodies[i];
        Vec3 acceleration;
        SH_FOR (UInt first = 0, first < bodies.size(), first += tile_size) {
          tile[local_index()] = bodies[first + local_index()];
          barrier();
          SH_FOR (UInt j = 0, j < tile_size, ++j) {
            const Vec4 other = tile[j];
            const Vec3 towards = other.xyz() - self.xyz();
            const Float nearness = inversesqrt(dot(towards, towards) + softening);
            acceleration += towards * (other.w() * nearness * nearness * nearness);
          }
          barrier();
        }
        const Vec3 velocity = velocities[i] + acceleration * dt;
        velocities[i] = velocity;
        moved[i] = Vec4(self.xyz() + velocity * dt, self.w());
      });
}

}  // namespace nbody
