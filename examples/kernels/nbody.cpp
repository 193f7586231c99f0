// Lets a cloud of bodies fall together, passing positions back and forth between two buffers.
#include "kernels/nbody.hpp"

#include <cstdio>
#include <glm/glm.hpp>
#include <random>

#include "kernels/runner.hpp"

using namespace shale;

namespace {

void report(int step, const std::vector<glm::vec4>& bodies,
            const std::vector<glm::vec3>& velocities) {
  float radius = 0;
  glm::vec3 momentum(0);
  for (std::size_t i = 0; i < bodies.size(); ++i) {
    radius += bodies[i].w * glm::length(glm::vec3(bodies[i]));
    momentum += bodies[i].w * velocities[i];
  }
  std::printf("step %d: mean radius %.4f, momentum %.1e\n", step, radius, glm::length(momentum));
}

}  // namespace

int main(int argc, char** argv) {
  int count = 2000, steps = 50;
  return example::run_kernels(
      argc, argv, "Lets a cloud of bodies collapse. Its radius shrinks; its momentum stays zero.",
      {{"--bodies", "How many bodies", &count, 1, 32'768},
       {"--steps", "How many steps of 0.02", &steps, 1, 100'000}},
      {}, [&](Target target) {
        std::mt19937 random(1);
        std::uniform_real_distribution<float> place(-1, 1);
        std::vector<glm::vec4> cloud(static_cast<std::size_t>(count));
        for (glm::vec4& body : cloud) {
          body = {place(random), place(random), place(random), 1 / static_cast<float>(count)};
        }
        gl::Buffer<glm::vec4> bodies(cloud), moved(cloud.size());
        const gl::Buffer<glm::vec3> velocities(cloud.size());
        const gl::Kernel step(nbody::step(), target);
        report(0, cloud, velocities.read());
        for (int done = 1; done <= steps; ++done) {
          step.run(cloud.size(), bodies, moved, velocities, 0.02F);
          std::swap(bodies, moved);
          if (done % 10 == 0 || done == steps) report(done, bodies.read(), velocities.read());
        }
      });
}
