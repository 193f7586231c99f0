// A camera and a few meshes, so that the examples need no files.
#pragma once

#include <cstdint>
#include <glm/glm.hpp>
#include <vector>

#include "shale/gl.hpp"
#include "shale/glm.hpp"

namespace example {

/// Looks from `eye` at `centre`, with y up.
struct Camera {
  glm::vec3 eye{0, 0, 4}, centre{0};
  float vertical_degrees = 35;
  float near_plane = 0.1F, far_plane = 100;

  [[nodiscard]] glm::mat4 view() const;
  [[nodiscard]] glm::mat4 projection(float aspect) const;
  [[nodiscard]] glm::mat4 view_projection(float aspect) const;
};

struct Vertex {
  glm::vec3 position, normal;
  glm::vec2 uv;
};

/// Indexed triangles, anticlockwise from outside.
struct Geometry {
  std::vector<Vertex> vertices;
  std::vector<std::uint32_t> indices;

  /// Appends `other`, moved by `transform`.
  Geometry& add(const Geometry& other, const glm::mat4& transform);
  /// For a vertex shader that takes a position, a normal and a uv. Needs a context.
  [[nodiscard]] shale::gl::Mesh mesh() const;
};

/// Each of these is centred on the origin and reaches about 1 from it.
Geometry sphere();
/// Lies in the xz plane.
Geometry torus(float tube_radius = 0.3F);
/// A trefoil that faces along z.
Geometry knot(float tube_radius = 0.15F);
/// The square from -1 to 1 in x and z, facing up.
Geometry square();

/// Scales, then turns about y, then moves.
glm::mat4 placed(glm::vec3 position, float scale = 1, float degrees_about_y = 0);

}  // namespace example
