// The kernel that finds the lights that can reach each tile of the picture.
#pragma once

#include "gallery/deferred/resources.hpp"

namespace deferred {

inline constexpr int most_lights = 2048;

/// Where a tile's bits start, at `words` for each tile.
inline Int first_word(const Resources& r, const IVec2& tile, int words) {
  const Int across = (Int(r.view.pixels.x()) + tile_size - 1) / tile_size;
  return (tile.y() * across + tile.x()) * words;
}

/// A group is a tile. Its invocations first read a pixel each, and then share out the lights.
inline Program culling_kernel(const Resources& r, int words) {
  return compute_shader({tile_size, tile_size, 1}, [&] {
    // Positive floats order as their bits do. The nearest is inverted, so that both start at zero.
    SharedArray<UInt, 2> extremes;
    SharedArray<UInt, most_lights / 32> bits;
    const Float depth = surface_at(r, IVec2(global_id().xy())).depth;
    SH_IF (depth > 0) {
      atomicMax(extremes[0], ~floatBitsToUint(depth));
      atomicMax(extremes[1], floatBitsToUint(depth));
    }
    barrier();

    // The tile is a frustum, whose sides have these slopes.
    const auto slopes = [&](int corner) {
      return (2 * (Vec2(group_id().xy()) + corner) * tile_size / r.view.pixels - 1) * r.view.spread;
    };
    const Vec2 low = slopes(0), high = slopes(1);
    const Float nearest = uintBitsToFloat(~extremes[0]), furthest = uintBitsToFloat(extremes[1]);
    SH_FOR (UInt i = local_index(), i < r.lights.size() && furthest > 0,
            i += tile_size * tile_size) {
      const Light light = r.lights[i];
      const Vec4 seen = r.view.to_view * Vec4(light.position, 1);
      const Float ahead = -seen.z();
      const Vec2 outside = max((low * ahead - seen.xy()) / sqrt(1 + low * low),
                               (seen.xy() - high * ahead) / sqrt(1 + high * high));
      SH_IF (max(max(outside.x(), outside.y()), max(nearest - ahead, ahead - furthest)) <
             light.reach) {
        atomicOr(bits[i / 32], UInt(1) << (i % 32));
      }
    }
    barrier();

    const Int word(local_index());
    SH_IF (word < words) {
      r.tiles[first_word(r, IVec2(group_id().xy()), words) + word] = bits[word];
    }
  });
}

/// Calls `shade` with each Light whose bit is set in the pixel's tile.
template <class Shade>
void for_each_light(const Resources& r, const IVec2& pixel, int words, const Shade& shade) {
  const Int first = first_word(r, pixel / tile_size, words);
  SH_FOR (Int word = 0, word < words, ++word) {
    SH_FOR (UInt bits = r.tiles[first + word], bits != 0, bits &= bits - 1) {
      shade(r.lights[32 * word + Int(findLSB(bits))]);
    }
  }
}

}  // namespace deferred
