// Finds how to throw a ball through drag and a gusty wind, so that it is at a target after four
// seconds. The derivative goes back through every step of the flight, with no bound on their
// number.
#include <cstdio>
#include <glm/glm.hpp>

#include "kernels/plot.hpp"
#include "kernels/runner.hpp"
#include "shale/diff.hpp"

using namespace shale;

namespace {

constexpr float flight_time = 4;

/// Where the ball is after `steps` steps of `dt`.
const auto fly = record("fly", [](Vec2 launch, Int steps, Float dt) {
  Vec2 position, velocity = launch;
  SH_FOR (Int i = 0, i < steps, ++i) {
    const Vec2 wind(-0.3 * position.y(), 3 * sin(0.4 * position.x())),
        through_air = velocity - wind;
    velocity += dt * (Vec2(0, -9.8) - 0.02 * length(through_air) * through_air);
    position += dt * velocity;
  }
  return position;
});

/// One step of gradient descent, for each launch and its target.
Program improver(int steps) {
  const Program slope = diff::gradient(record([&](Vec2 launch, Vec2 target) {
    const Vec2 miss = fly(launch, steps, flight_time / static_cast<float>(steps)) - target;
    return dot(miss, miss);
  }));
  return compute_shader({8, 1, 1}, [&](Ptr<Vec2> launches, Ptr<Vec2> targets) {
    const UInt i = global_id().x();
    launches[i] -= 0.08 * std::get<0>(slope.call<std::tuple<Vec2, Vec2>>(launches[i], targets[i]));
  });
}

std::vector<glm::vec2> path_of(glm::vec2 launch, int steps, const gl::Kernel& trace) {
  const gl::Buffer<glm::vec2> path(static_cast<std::size_t>(steps) + 1);
  trace.run(path.size(), path, Vec2(launch.x, launch.y), flight_time / static_cast<float>(steps));
  return path.read();
}

void fit(Target target, int steps, const std::string& output) {
  const glm::vec2 guess(8, 24);
  const std::vector<glm::vec2> goals{{22, 12}, {35, 4}, {45, 15}};
  const gl::Buffer<glm::vec2> targets(goals), launches(std::vector(goals.size(), guess));
  const gl::Kernel improve(improver(steps), target);
  for (int round = 0; round < 200; ++round) improve.run(goals.size(), launches, targets);

  const gl::Kernel trace(compute_shader({64, 1, 1},
                                        [](Ptr<Vec2> path, Vec2 launch, Float dt) {
                                          path[global_id().x()] =
                                              fly(launch, Int(global_id().x()), dt);
                                        }),
                         target);
  std::vector<example::Curve> curves{{path_of(guess, steps, trace), "silver"}};
  for (std::size_t i = 0; i < goals.size(); ++i) {
    const glm::vec2 launch = launches.read()[i];
    curves.push_back({path_of(launch, steps, trace), "steelblue"});
    std::printf("a launch at (%.2f, %.2f) misses by %.3f\n", launch.x, launch.y,
                glm::distance(curves.back().points.back(), goals[i]));
    curves.push_back({{goals[i]}, "crimson"});
  }
  example::write_plot(output, "distance", "height", curves);
}

}  // namespace

int main(int argc, char** argv) {
  int steps = 400;
  std::string output = "fit-launch.svg";
  return example::run_kernels(argc, argv, "Aims a ball at three targets, by gradient descent.",
                              {{"--steps", "How many steps a flight has", &steps, 20, 5'000}},
                              {{"--output", "The plot of the first guess and the throws", &output}},
                              [&](Target target) { fit(target, steps, output); });
}
