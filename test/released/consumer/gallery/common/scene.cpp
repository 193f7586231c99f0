#include "common/scene.hpp"

#include <glm/gtc/constants.hpp>
#include <glm/gtc/matrix_transform.hpp>

namespace example {

namespace {

constexpr float turn = glm::two_pi<float>();

/// Samples a surface over the unit square. Its u direction crossed with its v must point outwards.
template <class Surface>
Geometry tessellate(std::uint32_t columns, std::uint32_t rows, const Surface& surface) {
  Geometry geometry;
  for (std::uint32_t row = 0; row <= rows; ++row) {
    for (std::uint32_t column = 0; column <= columns; ++column) {
      geometry.vertices.push_back(surface(glm::vec2(column, row) / glm::vec2(columns, rows)));
      if (row == rows || column == columns) continue;
      const std::uint32_t here = row * (columns + 1) + column, above = here + columns + 1;
      geometry.indices.insert(geometry.indices.end(),
                              {here, here + 1, above + 1, here, above + 1, above});
    }
  }
  return geometry;
}

/// Sweeps a circle along a closed curve that never runs along `axis`.
template <class Curve>
Geometry tube(std::uint32_t segments, float radius, glm::vec3 axis, const Curve& curve) {
  return tessellate(segments, 32, [&](glm::vec2 uv) {
    const float along = uv.x * turn, around = uv.y * turn;
    const glm::vec3 tangent = glm::normalize(curve(along + 0.01F) - curve(along - 0.01F));
    const glm::vec3 side = glm::normalize(glm::cross(tangent, axis));
    const glm::vec3 normal = std::cos(around) * side + std::sin(around) * glm::cross(side, tangent);
    return Vertex{curve(along) + radius * normal, normal, uv};
  });
}

}  // namespace

glm::mat4 Camera::view() const { return glm::lookAt(eye, centre, glm::vec3(0, 1, 0)); }

glm::mat4 Camera::projection(float aspect) const {
  return glm::perspective(glm::radians(vertical_degrees), aspect, near_plane, far_plane);
}

glm::mat4 Camera::view_projection(float aspect) const { return projection(aspect) * view(); }

Geometry& Geometry::add(const Geometry& other, const glm::mat4& transform) {
  const auto first = static_cast<std::uint32_t>(vertices.size());
  const glm::mat3 for_normals = glm::transpose(glm::inverse(glm::mat3(transform)));
  for (const Vertex& vertex : other.vertices) {
    vertices.push_back({transform * glm::vec4(vertex.position, 1),
                        glm::normalize(for_normals * vertex.normal), vertex.uv});
  }
  for (const std::uint32_t index : other.indices) indices.push_back(first + index);
  return *this;
}

shale::gl::Mesh Geometry::mesh() const {
  return shale::gl::Mesh().add(vertices).set_indices(indices);
}

Geometry sphere() {
  return tessellate(64, 32, [](glm::vec2 uv) {
    const float longitude = uv.x * turn, latitude = (uv.y - 0.5F) * turn / 2;
    const glm::vec3 point(std::cos(latitude) * std::sin(longitude), std::sin(latitude),
                          std::cos(latitude) * std::cos(longitude));
    return Vertex{point, point, uv};
  });
}

Geometry torus(float tube_radius) {
  return tube(96, tube_radius, {0, 1, 0},
              [&](float t) { return (1 - tube_radius) * glm::vec3(std::sin(t), 0, std::cos(t)); });
}

Geometry knot(float tube_radius) {
  return tube(256, tube_radius, {0, 0, 1}, [](float t) {
    return 0.29F * glm::vec3(std::sin(t) + 2 * std::sin(2 * t), 2 * std::cos(2 * t) - std::cos(t),
                             -1.1F * std::sin(3 * t));
  });
}

Geometry square() {
  return tessellate(
      1, 1, [](glm::vec2 uv) { return Vertex{{2 * uv.x - 1, 0, 1 - 2 * uv.y}, {0, 1, 0}, uv}; });
}

glm::mat4 placed(glm::vec3 position, float scale, float degrees_about_y) {
  const glm::mat4 moved = glm::translate(glm::mat4(1), position);
  return glm::scale(glm::rotate(moved, glm::radians(degrees_about_y), {0, 1, 0}), glm::vec3(scale));
}

}  // namespace example
