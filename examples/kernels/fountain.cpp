// Draws the buffer that a kernel has just written, as a mesh. The drops never visit the host.
#include "kernels/fountain.hpp"

#include <cstdio>
#include <numbers>
#include <random>

#include "common/scene.hpp"
#include "kernels/runner.hpp"

using namespace shale;
using fountain::Drop;
using fountain::HostDrop;

namespace {

/// One tall jet, a crown that leans out, and a ring that leans in.
std::vector<HostDrop> make_drops(int count) {
  struct Ring {
    unsigned jets;
    float radius, outward, upward, spread;
  };
  constexpr Ring rings[] = {
      {1, 0, 0, 7.6F, 0.16F}, {10, 0.15F, 1.35F, 5.7F, 0.045F}, {28, 2.7F, -1.3F, 3.5F, 0.028F}};
  std::mt19937 random(1);
  std::normal_distribution<float> jitter;
  std::uniform_real_distribution<float> age(-fountain::lifetime, 0);
  std::vector<HostDrop> drops(static_cast<std::size_t>(count));
  for (HostDrop& drop : drops) {
    const Ring& ring = rings[(random() % 5 + 1) / 2];
    const float turn = static_cast<float>(random() % ring.jets) / static_cast<float>(ring.jets);
    const float angle = 2 * std::numbers::pi_v<float> * turn + 0.2F;
    const glm::vec3 out(std::cos(angle), 0, std::sin(angle));
    const glm::vec3 scatter{jitter(random), jitter(random), jitter(random)};
    drop.position = drop.nozzle = ring.radius * out;
    drop.launch = ring.outward * out + glm::vec3(0, ring.upward, 0) + ring.spread * scatter;
    drop.age = age(random);
  }
  return drops;
}

/// Each drop is a soft point of light. Instance 1 is its reflection in the pool.
gl::Pipeline sprites(int width, int height, int count, Target target) {
  const example::Camera camera{
      .eye = {0, 2.1, 8.2}, .centre = {0, 0.75, 0}, .vertical_degrees = 31};
  const auto rows = static_cast<float>(height);
  const Mat4 view_projection = from_glm(camera.view_projection(static_cast<float>(width) / rows));
  const float size = std::max(rows / 160, 2.0F);
  const float energy = 2.3F * rows * rows / (size * size * static_cast<float>(count));

  const Program vertex = vertex_shader([&](Drop drop) {
    const Boolean reflected = instance_id() == 1;
    Vec3 p = drop.position;
    const Vec3 lamp = mix(Vec3(1.7, 0.62, 0.16), Vec3(0.1, 0.5, 1.5),
                          smoothstep(0.3, 2.0, length(drop.nozzle) + length(p.xz())));
    const Float fade = step(0, drop.age) * (1 - smoothstep(0.55, 1, drop.age / fountain::lifetime));
    Vec3 light = energy * fade * lamp * smoothstep(-0.05, 0.35, p.y());
    SH_IF (reflected) {
      light *= 0.14 * exp(-1.1 * p.y());
      p = Vec3(p.x() + 0.035 * p.y() * sin(34 * p.y() + 5 * p.z()), -p.y(), p.z());
    }
    set_point_size(size);
    return std::tuple{view_projection * Vec4(p, 1), light};
  });
  const Program fragment = fragment_shader([](Vec3 light) {
    return Vec4(light * (1 - smoothstep(0, 0.5, distance(point_coord(), Vec2(0.5)))), 0);
  });
  return {vertex, fragment, target};
}

/// Adds a night sky and a glow, and brings the light into the range of a screen.
Program developed(const Texture2D& light) {
  light.set_sampler({.wrap = Wrap::clamp});
  return fragment_shader([&](Vec2 uv) {
    Vec3 sum = texture(light, uv).rgb() +
               Vec3(0.004, 0.007, 0.02) * exp(-3 * distance(uv, Vec2(0.5, 0.4)));
    const float aspect = static_cast<float>(light.width()) / static_cast<float>(light.height());
    for (int tap = 1; tap <= 48; ++tap) {
      const double radius = 0.0005 * tap, angle = 2.39996 * tap;
      const Vec2 offset = radius * Vec2(std::cos(angle) / aspect, std::sin(angle));
      sum += 0.004 * texture(light, uv + offset).rgb();
    }
    return Vec4(pow(1 - exp(-sum), 1 / 2.2), 1);
  });
}

}  // namespace

int main(int argc, char** argv) {
  int count = 200'000, steps = 105, width = 640, height = 400;
  std::string output = "fountain.png";
  return example::run_kernels(
      argc, argv, "Moves the drops of a fountain in a kernel, and draws them from its buffer.",
      {{"--drops", "How many drops", &count, 1, 2'000'000},
       {"--steps", "How many sixtieths of a second to run for", &steps, 0, 100'000},
       {"--width", "The picture's width", &width, 1, Image::max_size},
       {"--height", "The picture's height", &height, 1, Image::max_size}},
      {{"--output", "The PNG file to write", &output}}, [&](Target target) {
        const gl::Buffer<HostDrop> drops(make_drops(count));
        const gl::Kernel step(fountain::step(), target);
        for (int i = 0; i < steps; ++i) step.run(drops.size(), drops, 1.0F / 60);

        const gl::RenderTarget light(width, height);
        sprites(width, height, count, target)
            .draw(gl::Mesh(gl::Primitive::points).add(drops), light,
                  {.depth_test = false, .blend = gl::Blend::add, .instances = 2});
        gl::render(developed(light.colour()), width, height, target).save(output);
        std::printf("wrote %s\n", output.c_str());
      });
}
