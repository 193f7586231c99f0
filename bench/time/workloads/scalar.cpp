#include "time/workloads/scalar.hpp"

#include <bit>
#include <glm/glm.hpp>

#define SH_FOR(start, condition, step) for (start; condition; step)
#define SH_IF if
#define SH_BREAK break

namespace plain {

using namespace glm;
using Float = float;
using Int = int;
using UInt = unsigned;
using Vec2 = vec2;
using Vec3 = vec3;
using Vec4 = vec4;

struct Texture {
  const shale::Image::Pixel* texels;
  ivec2 size;
};
struct Bodies {
  const shale::bench::Body* first;
  vec4 operator[](int i) const { return std::bit_cast<vec4>(first[i]); }
};

/// Linear, and clamped to the edge.
inline vec4 texture(const Texture& source, vec2 uv) {
  const vec2 position = uv * vec2(source.size) - 0.5F, share = position - floor(position);
  const ivec2 first(floor(position)), low = clamp(first, ivec2(0), source.size - 1),
                                      high = clamp(first + 1, ivec2(0), source.size - 1);
  const auto at = [&](int x, int y) {
    return std::bit_cast<vec4>(source.texels[y * source.size.x + x]);
  };
  return mix(mix(at(low.x, low.y), at(high.x, low.y), share.x),
             mix(at(low.x, high.y), at(high.x, high.y), share.x), share.y);
}

#include "time/workloads/workloads.inc"

}  // namespace plain

namespace shale::bench {

Image draw_in_cpp(Picture picture, const SettingNumbers& numbers, const Image& source, int side) {
  const auto settings = std::bit_cast<plain::Settings>(numbers);
  const plain::Texture texture{source.data(), {source.width(), source.height()}};
  Image image(side, side);
  const auto fill = [&](const auto& shade) {
    for (int y = 0; y < side; ++y) {
      for (int x = 0; x < side; ++x)
        image.data()[y * side + x] =
            std::bit_cast<Image::Pixel>(shade((glm::vec2(x, y) + 0.5F) / static_cast<float>(side)));
    }
  };
  switch (picture) {
    case Picture::march: fill([&](glm::vec2 uv) { return plain::march(settings, uv); }); break;
    case Picture::ggx: fill([&](glm::vec2 uv) { return plain::ggx(settings, uv); }); break;
    case Picture::perlin: fill([&](glm::vec2 uv) { return plain::perlin(settings, uv); }); break;
    case Picture::blur:
      fill([&](glm::vec2 uv) { return plain::blur(texture, settings, uv); });
      break;
  }
  return image;
}

void pull_in_cpp(const std::vector<Body>& bodies, std::vector<Body>& moved) {
  for (std::size_t i = 0; i < bodies.size(); ++i)
    moved[i] = std::bit_cast<Body>(plain::pulled({bodies.data()}, static_cast<int>(bodies.size()),
                                                 std::bit_cast<glm::vec4>(bodies[i])));
}

}  // namespace shale::bench
