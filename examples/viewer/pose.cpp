#include "viewer/pose.hpp"

#include <algorithm>
#include <glm/gtc/quaternion.hpp>

#include "shale/error.hpp"

namespace viewer {
namespace {

glm::dquat quaternion_of(glm::dvec4 q) { return glm::normalize(glm::dquat(q.w, q.x, q.y, q.z)); }

/// Holds the first value before the first time, and the last after the last.
glm::dvec4 value_at(const Channel& channel, double seconds) {
  const auto& [node, property, interpolation, times, values] = channel;
  const auto key = [&](std::size_t i) {
    return channel.values[channel.interpolation == Interpolation::cubic ? 3 * i + 1 : i];
  };
  const auto next =
      static_cast<std::size_t>(std::ranges::upper_bound(times, seconds) - times.begin());
  if (next == 0) return key(0);
  const glm::dvec4 from = key(next - 1);
  if (next == times.size() || interpolation == Interpolation::step) return from;
  const glm::dvec4 to = key(next);
  const double span = times[next] - times[next - 1], t = (seconds - times[next - 1]) / span;
  if (interpolation == Interpolation::cubic) {
    const glm::dvec4 slopes = (1 - t) * values[3 * next - 1] - t * values[3 * next];
    return glm::mix(from, to, t * t * (3 - 2 * t)) + span * t * (1 - t) * slopes;
  }
  if (property != &Node::rotation) return glm::mix(from, to, t);
  const glm::dquat turned = glm::slerp(quaternion_of(from), quaternion_of(to), t);
  return {turned.x, turned.y, turned.z, turned.w};
}

}  // namespace

double Animation::duration() const {
  double end = 0;
  for (const Channel& channel : channels) end = std::max(end, channel.times.back());
  return end;
}

std::vector<glm::dmat4> Rig::matrices(const Pose& pose) const {
  std::vector<Node> posed = nodes;
  if (pose.animation) {
    if (*pose.animation >= animations.size()) {
      throw shale::Error("there is no animation " + std::to_string(*pose.animation) +
                         " among the " + std::to_string(animations.size()) +
                         " given, which are numbered from 0");
    }
    for (const Channel& channel : animations[*pose.animation].channels) {
      posed[channel.node].*channel.property = value_at(channel, pose.seconds);
    }
  }
  std::vector<glm::dmat4> result;
  for (const Node& node : posed) {
    const glm::dmat4 local =
        glm::translate(node.matrix, glm::dvec3(node.translation)) *
        glm::scale(glm::mat4_cast(quaternion_of(node.rotation)), glm::dvec3(node.scale));
    result.push_back(node.parent ? result[*node.parent] * local : local);
  }
  return result;
}

}  // namespace viewer
