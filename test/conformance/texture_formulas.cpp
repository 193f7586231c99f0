#include "texture_formulas.hpp"

#include <algorithm>
#include <cmath>

namespace shale::test {
namespace {

struct OnFace {
  std::size_t face;
  Triple point;
};

OnFace select_face(Triple r) {
  const auto [x, y, z] = r;
  const auto on = [](std::size_t face, double sc, double tc, double ma) {
    return OnFace{face, {(sc / std::fabs(ma) + 1) / 2, (tc / std::fabs(ma) + 1) / 2, 0}};
  };
  if (std::fabs(x) > std::fmax(std::fabs(y), std::fabs(z)))
    return x > 0 ? on(0, -z, -y, x) : on(1, z, -y, x);
  if (std::fabs(y) > std::fabs(z)) return y > 0 ? on(2, x, z, y) : on(3, x, -z, y);
  return z > 0 ? on(4, x, -y, z) : on(5, -x, -y, z);
}

int wrap_texel(int coordinate, int size, Wrap mode) {
  const auto floored = [](int a, int b) {
    return a - b * static_cast<int>(std::floor(1.0 * a / b));
  };
  const auto mirror = [](int a) { return a >= 0 ? a : -(1 + a); };
  if (mode == Wrap::repeat) return floored(coordinate, size);
  if (mode == Wrap::clamp) return std::clamp(coordinate, 0, size - 1);
  return size - 1 - mirror(floored(coordinate, 2 * size) - size);
}

/// Which texels, or levels, a filter takes around `x`, and their weights. Texel n is at n.
std::vector<std::pair<int, double>> taps(double x, Filter filter) {
  const int below = static_cast<int>(std::floor(x));
  if (filter == Filter::nearest || x == below) return {{static_cast<int>(std::floor(x + 0.5)), 1}};
  return {{below, 1 - (x - below)}, {below + 1, x - below}};
}

}  // namespace

std::array<int, 3> ExactTexture::size(int level) const {
  const int depth = is_cube ? 1 : static_cast<int>(layers.size());
  return {std::max(1, layers[0].width() >> level), std::max(1, layers[0].height() >> level),
          std::max(1, depth >> level)};
}

Colour ExactTexture::texel(std::array<int, 3> position, int level, std::size_t face) const {
  // The mean of the box of texels that it covers in level 0.
  std::array<int, 3> box = size(0);
  for (std::size_t axis = 0; axis < 3; ++axis) box[axis] /= size(level)[axis];
  const int count = box[0] * box[1] * box[2];
  Colour mean{};
  for (int n = 0; n < count; ++n) {
    const int slice = position[2] * box[2] + n / box[0] / box[1];
    const Image::Pixel& pixel = layers[face + static_cast<std::size_t>(slice)].at(
        position[0] * box[0] + n % box[0], position[1] * box[1] + n / box[0] % box[1]);
    for (std::size_t c = 0; c < 4; ++c) mean[c] += 1.0 * pixel[c] / count;
  }
  return mean;
}

double ExactTexture::level_of(Triple p, Triple dx, Triple dy) const {
  const auto texels = [&](Triple step) {
    Triple from = p;
    Triple to{p[0] + step[0], p[1] + step[1], p[2] + step[2]};
    if (is_cube) from = select_face(from).point, to = select_face(to).point;
    const auto [width, height, depth] = size(0);
    return std::hypot((to[0] - from[0]) * width, (to[1] - from[1]) * height,
                      (to[2] - from[2]) * depth);
  };
  return std::log2(std::fmax(texels(dx), texels(dy)));
}

std::optional<Colour> ExactTexture::sample(Triple p, double reference, double level,
                                           std::array<int, 3> offset) const {
  auto [face, point] = is_cube ? select_face(p) : OnFace{0, p};
  const double last_level = sampler.mipmaps ? std::log2(std::ranges::max(size(0))) : 0;
  Colour sum{};
  for (const auto& [d, level_weight] : taps(std::clamp(level, 0.0, last_level), sampler.filter)) {
    const std::array<int, 3> extent = size(d);
    std::vector<std::pair<int, double>> along[3];
    for (std::size_t axis = 0; axis < 3; ++axis) {
      along[axis] = taps(point[axis] * extent[axis] + offset[axis] - 0.5, sampler.filter);
      for (auto& [index, weight] : along[axis]) {
        if (is_cube && axis < 2 && (index < 0 || index >= extent[axis])) return std::nullopt;
        index = wrap_texel(index, extent[axis], sampler.wrap);
      }
    }
    for (const auto& [i, alpha] : along[0]) {
      for (const auto& [j, beta] : along[1]) {
        for (const auto& [k, gamma] : along[2]) {
          Colour tau = texel({i, j, k}, d, face);
          if (is_shadow) tau.fill(reference <= tau[0] ? 1 : 0);
          for (std::size_t c = 0; c < 4; ++c)
            sum[c] += level_weight * alpha * beta * gamma * tau[c];
        }
      }
    }
    for (std::size_t axis = 0; repeats_offset && axis < 3; ++axis)
      point[axis] += 1.0 * offset[axis] / extent[axis];
  }
  return sum;
}

}  // namespace shale::test
