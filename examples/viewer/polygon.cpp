#include "viewer/polygon.hpp"

#include <algorithm>
#include <numeric>

namespace viewer {

std::vector<std::size_t> triangulate(const std::vector<glm::dvec3>& corners) {
  glm::dvec3 normal(0);
  for (std::size_t i = 2; i < corners.size(); ++i) {
    normal += glm::cross(corners[i - 1] - corners[0], corners[i] - corners[0]);
  }
  const auto turn = [&](std::size_t a, std::size_t b, std::size_t c) {
    return glm::dot(normal, glm::cross(corners[b] - corners[a], corners[c] - corners[a]));
  };

  std::vector<std::size_t> ring(corners.size()), reflex, triangles;
  std::iota(ring.begin(), ring.end(), 0);
  for (const std::size_t i : ring) {
    if (turn((i + ring.size() - 1) % ring.size(), i, (i + 1) % ring.size()) <= 0)
      reflex.push_back(i);
  }
  // An ear is a convex corner whose triangle holds no other corner; only a reflex one can be first.
  const auto is_ear = [&](std::size_t a, std::size_t b, std::size_t c) {
    return turn(a, b, c) > 0 && std::none_of(reflex.begin(), reflex.end(), [&](std::size_t i) {
             const bool is_own =
                 corners[i] == corners[a] || corners[i] == corners[b] || corners[i] == corners[c];
             return !is_own && turn(a, b, i) >= 0 && turn(b, c, i) >= 0 && turn(c, a, i) >= 0;
           });
  };

  // A polygon that crosses itself may run out of ears. What is left is then cut up regardless.
  for (std::size_t at = 0, misses = 0; ring.size() >= 3; at = (at + 1) % ring.size()) {
    const std::size_t count = ring.size();
    const std::size_t a = ring[(at + count - 1) % count], b = ring[at], c = ring[(at + 1) % count];
    if (misses < count) {
      misses = is_ear(a, b, c) ? 0 : misses + 1;
      if (misses != 0) continue;
    }
    triangles.insert(triangles.end(), {a, b, c});
    ring.erase(ring.begin() + static_cast<std::ptrdiff_t>(at));
    std::erase(reflex, b);
  }
  return triangles;
}

}  // namespace viewer
