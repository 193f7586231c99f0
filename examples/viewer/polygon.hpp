// Cuts polygons into triangles. tinyobjloader's own way covers the notch of a concave quad.
#pragma once

#include <glm/glm.hpp>
#include <vector>

namespace viewer {

/// Three indices into `corners` for each triangle. The polygon must be roughly flat.
std::vector<std::size_t> triangulate(const std::vector<glm::dvec3>& corners);

}  // namespace viewer
