#include "viewer/model.hpp"

#include <glm/gtc/matrix_transform.hpp>

namespace viewer {

std::vector<glm::dmat4> Model::joint_matrices(const Part& part,
                                              const std::vector<glm::dmat4>& nodes) const {
  std::vector<glm::dmat4> matrices;
  for (const Joint& joint : part.joints) {
    matrices.push_back(fit * nodes[joint.node] * joint.inverse_bind);
  }
  return matrices;
}

std::vector<glm::dvec3> Model::positions(const Part& part,
                                         const std::vector<glm::dmat4>& joints) const {
  const Shape& shape = shapes[part.shape];
  std::vector<glm::dvec3> points(shape.corners.size(), glm::dvec3(0));
  for (std::size_t i = 0; i < points.size(); ++i) {
    const Influence by = part.is_skinned ? shape.influences[i] : Influence{.weights = {1, 0, 0, 0}};
    for (int k = 0; k < 4 && by.weights[k] > 0; ++k) {
      const glm::dmat4& joint = joints[static_cast<std::size_t>(by.joints[k])];
      points[i] +=
          double{by.weights[k]} * glm::dvec3(joint * glm::dvec4(shape.corners[i].position, 1));
    }
  }
  return points;
}

glm::dmat4 fit_of(const std::vector<glm::dvec3>& points) {
  glm::dvec3 low = points.at(0), high = low;
  for (const glm::dvec3& p : points) {
    if (!std::isfinite(p.x + p.y + p.z)) throw shale::Error("a position is not a finite number");
    low = glm::min(low, p);
    high = glm::max(high, p);
  }
  const glm::dvec3 centre = low / 2.0 + high / 2.0;
  double radius = 0;
  for (const glm::dvec3& p : points) {
    radius = std::max(radius, std::hypot(p.x - centre.x, p.y - centre.y, p.z - centre.z));
  }
  if (radius == 0) throw shale::Error("all its corners are at one point");
  return glm::translate(glm::scale(glm::dmat4(1), glm::dvec3(1 / radius)), -centre);
}

glm::dvec2 box_projection(glm::dvec3 position, glm::dvec3 face) {
  const glm::dvec3 n = glm::abs(face), p = position;
  const glm::dvec2 across = n.z >= std::max(n.x, n.y) ? glm::dvec2(p.x, p.y)
                            : n.x >= n.y              ? glm::dvec2(-p.z, p.y)
                                                      : glm::dvec2(p.x, -p.z);
  return 0.5 + 0.5 * across;
}

Model model_of(const example::Geometry& geometry) {
  Model model;
  model.surfaces.emplace_back();
  model.rig.nodes.emplace_back();
  model.parts.push_back({0, {Joint{0}}});
  std::vector<Corner>& corners = model.shapes.emplace_back().corners;
  for (std::size_t first = 0; first < geometry.indices.size(); first += 3) {
    const auto vertex = [&](std::size_t i) {
      return geometry.vertices[geometry.indices[first + i]];
    };
    const glm::vec3 face = glm::cross(vertex(1).position - vertex(0).position,
                                      vertex(2).position - vertex(0).position);
    for (const auto& [position, normal, uv] : {vertex(0), vertex(1), vertex(2)}) {
      corners.push_back({.position = position,
                         .normal = glm::dot(normal, face) < 0 ? -normal : normal,
                         .uvs = {uv, uv},
                         .face = face});
    }
  }
  return model;
}

}  // namespace viewer
