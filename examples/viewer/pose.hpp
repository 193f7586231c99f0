// A hierarchy of nodes, and the animations that move it.
#pragma once

#include <glm/glm.hpp>
#include <optional>
#include <string>
#include <vector>

namespace viewer {

/// Scales, rotates, translates, and then applies `matrix`. Each `w` but the rotation's is unused.
struct Node {
  std::optional<std::size_t> parent;
  glm::dvec4 translation{0}, rotation{0, 0, 0, 1}, scale{1};
  glm::dmat4 matrix{1};
};

enum class Interpolation : std::uint8_t { step, linear, cubic };

/// The key frames of one property of one node.
struct Channel {
  std::size_t node;
  glm::dvec4 Node::* property;
  Interpolation interpolation;
  /// In order, and not empty.
  std::vector<double> times;
  /// One for each time. A cubic has three: the slope going in, the value, and the slope going out.
  std::vector<glm::dvec4> values;
};

struct Animation {
  std::string name;
  std::vector<Channel> channels;

  [[nodiscard]] double duration() const;
};

/// A moment of an animation. With no animation, the nodes are at rest.
struct Pose {
  std::optional<std::size_t> animation;
  double seconds = 0;
};

struct Rig {
  /// A parent comes before its children.
  std::vector<Node> nodes;
  std::vector<Animation> animations;

  /// From each node's space to the scene's.
  [[nodiscard]] std::vector<glm::dmat4> matrices(const Pose& pose = {}) const;
};

}  // namespace viewer
