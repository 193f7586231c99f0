// A kernel that builds a seashell's vertices, and the shaders that draw it. Nothing here is
// particular to Vulkan.
#pragma once

#include <glm/gtc/matrix_transform.hpp>

#include "shale/glm.hpp"
#include "shale/shale.hpp"

namespace seashell {

using namespace shale;

struct Vertex {
  Vec3 position, normal;
  Vec2 uv;
};

}  // namespace seashell

SH_STRUCT(seashell::Vertex, position, normal, uv);

namespace seashell {

inline constexpr unsigned along = 512, around = 64, vertex_count = along * around;
inline constexpr Image::Pixel background{0.09F, 0.11F, 0.15F, 1};

inline std::vector<std::uint32_t> indices() {
  std::vector<std::uint32_t> list;
  for (unsigned i = 0; i + around < vertex_count; ++i) {
    if (i % around + 1 == around) continue;
    list.insert(list.end(), {i, i + 1, i + around, i + 1, i + around + 1, i + around});
  }
  return list;
}

/// Brown flames on cream. They lean one way, so a flipped texture shows.
inline Image pattern() {
  Image image(128, 128);
  for (int y = 0; y < 128; ++y) {
    for (int x = 0; x < 128; ++x) {
      const double u = radians(x * 360.0 / 128), v = radians(y * 360.0 / 128);
      const double wave = std::sin(u + v + 1.3 * std::sin(3 * v) + 0.5 * std::sin(8 * v + u));
      const auto t = static_cast<float>(clamp(0.4 + 1.5 * wave, 0.0, 1.0));
      image.at(x, y) = {0.85F - 0.5F * t, 0.7F - 0.6F * t, 0.5F - 0.47F * t, 1};
    }
  }
  return image;
}

/// An opening that grows as it winds around the x axis.
inline Vec3 surface(const Vec2& uv, const Float& whorls) {
  const Float angle = radians(360) * whorls * (uv.x() - 1), lip = radians(360) * uv.y();
  const Float opening = 0.52 + 0.014 * cos(14 * lip) + 0.012 * cos(12 * angle);
  const Float radius = 0.42 + opening * cos(lip);
  const Vec3 p(2.15 + 1.35 * opening * sin(lip), -radius * cos(angle + 0.2),
               radius * sin(angle + 0.2));
  return exp(0.075 * angle) * p - Vec3(1.6, 0, 0);
}

inline Program kernel() {
  const Program build = compute_shader({around, 1, 1}, [](Ptr<Vertex> vertices, Float whorls) {
    const Vec2 uv = Vec2(group_id().x(), local_index()) / Vec2(along - 1, around - 1);
    const Vec2 du(0.0005, 0), dv(0, 0.004);
    const Vec3 normal = -cross(surface(uv + du, whorls) - surface(uv - du, whorls),
                               surface(uv + dv, whorls) - surface(uv - dv, whorls));
    vertices[global_id().x()] = {surface(uv, whorls), normalize(normal), uv * Vec2(10 * whorls, 2)};
  });
  return name_inputs(build, {"vertices", "whorls"});
}

struct Shaders {
  Uniform<Mat4> view_projection{"view_projection"};
  Uniform<Vec3> eye{"eye", Vec3(0.5, 0.7, 4.3)}, sun{"sun", normalize(Vec3(-1, 2, 2))};
  Uniform<Float> gloss{"gloss", 60};
  Texture2D paint{"paint", pattern()};

  [[nodiscard]] glm::mat4 view() const {
    return glm::lookAt(to_glm(eye), glm::vec3(0, -0.08, 0), glm::vec3(0.25, 1, 0));
  }

  Program vertex = vertex_shader([this](Vertex v) {
    return std::tuple{view_projection * Vec4(v.position, 1), v.normal, eye - v.position, v.uv};
  });
  Program fragment = fragment_shader([this](Vec3 normal, Vec3 to_eye, Vec2 uv) {
    const Vec3 v = normalize(to_eye), n = normalize(select(front_facing(), normal, -normal));
    const Vec3 albedo = select(front_facing(), texture(paint, uv).rgb(), Vec3(0.6, 0.3, 0.22));
    const Vec3 light = Vec3(0.1, 0.12, 0.16) * (1.2 + n.y()) + saturate(dot(n, sun));
    const Float highlight = 0.4 * pow(saturate(dot(n, normalize(sun + v))), gloss);
    return Vec4(pow(albedo * light + highlight, 1 / 2.2), 1);
  });
};

}  // namespace seashell
