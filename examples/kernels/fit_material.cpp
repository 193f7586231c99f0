// Recovers a material from pictures of a ball under four lights. Only the renderer is written here:
// diff::reverse makes the kernel that says how each parameter should change.
#include <algorithm>
#include <cstdio>
#include <filesystem>
#include <glm/glm.hpp>
#include <numeric>

#include "common/progress.hpp"
#include "kernels/plot.hpp"
#include "kernels/runner.hpp"
#include "shale/diff.hpp"
#include "shale/shading.hpp"

using namespace shale;

namespace {

/// A material is the colour of its sheen, its roughness, and then the texels of its paint.
constexpr int roughness_at = 3, texels_at = 4, texels_across = 24;
constexpr int parameter_count = texels_at + 3 * texels_across * texels_across;
constexpr int ball_size = 96, light_count = 4, picture_width = ball_size * light_count;
constexpr std::size_t pixel_count = std::size_t{picture_width} * ball_size;

Vec3 colour_at(const Ptr<Float>& material, const Int& first) {
  return {material[first], material[first + 1], material[first + 2]};
}

/// A texture is a constant to a derivative, so what is fitted is filtered here, from a buffer.
Vec3 paint_at(const Ptr<Float>& material, const Vec2& uv) {
  const Vec2 position = uv * (texels_across - 1), share = fract(position);
  const IVec2 corner(position);
  const auto texel = [&](int x, int y) {
    return colour_at(material, texels_at + 3 * ((corner.y() + y) * texels_across + corner.x() + x));
  };
  return mix(mix(texel(0, 0), texel(1, 0), share.x()), mix(texel(0, 1), texel(1, 1), share.x()),
             share.y());
}

Program renderer() {
  return compute_shader({64, 1, 1}, [](Ptr<Float> material, Ptr<Vec3> picture) {
    const Int pixel(global_id().x()), x = pixel % picture_width;
    const Vec2 uv = (Vec2(IVec2(x % ball_size, pixel / picture_width)) + 0.5) / ball_size,
               p = (uv - 0.5) * 2.1;
    Vec3 colour(0.02);
    SH_IF (length(p) < 1) {
      const Float turn = Float(x / ball_size) * 1.57 + 0.8;
      const Vec3 normal(p, sqrt(1 - dot(p, p))), light = normalize(Vec3(cos(turn), sin(turn), 1.3));
      const Vec3 sheen = shading::ggx_brdf(colour_at(material, 0), material[roughness_at], 1,
                                           {light, normal, Vec3(0, 0, 1)});
      colour = (shading::lambert_brdf(paint_at(material, uv)) + 0.3 * sheen) * 3 *
               max(dot(normal, light), 0);
    }
    picture[pixel] = shading::reinhard(colour);
  });
}

/// The loss is half the sum of the squared differences, so its slope by a pixel is the difference.
Program comparison() {
  return compute_shader({64, 1, 1}, [](Ptr<Vec3> picture, Ptr<Vec3> target, Ptr<Vec3> difference) {
    const UInt pixel = global_id().x();
    difference[pixel] = picture[pixel] - target[pixel];
  });
}

/// Kingma and Ba's Adam, which steps by the mean slope over the root of its mean square.
Program descent() {
  return compute_shader({64, 1, 1}, [](Ptr<Float> material, Ptr<Float> slopes, Ptr<Vec2> means,
                                       Float step, Float rate) {
    const UInt i = global_id().x();
    const Float slope = slopes[i];
    const Vec2 memory(0.8, 0.99), mean = mix(Vec2(slope, slope * slope), means[i], memory);
    const Vec2 unbiased = mean / (1 - pow(memory, Vec2(step)));
    material[i] = clamp(material[i] - rate * unbiased.x() / (sqrt(unbiased.y()) + 1e-6), 0.02, 1);
    means[i] = mean;
    slopes[i] = 0;
  });
}

std::vector<float> material_to_find() {
  std::vector<float> material{0.9F, 0.6F, 0.2F, 0.3F};
  for (int y = 0; y < texels_across; ++y) {
    for (int x = 0; x < texels_across; ++x) {
      const float height = static_cast<float>(y) / texels_across;
      const glm::vec3 paint = (x / 4 + y / 4) % 2 == 0 ? glm::vec3(0.8, 0.1 + 0.6 * height, 0.05)
                                                       : glm::vec3(0.05, 0.2, 0.7);
      material.insert(material.end(), {paint.r, paint.g, paint.b});
    }
  }
  return material;
}

void save(const gl::Buffer<glm::vec3>& picture, const std::filesystem::path& path) {
  Image image(picture_width, ball_size);
  std::ranges::transform(picture.read(), image.data(), [](glm::vec3 linear) {
    const glm::vec3 encoded = glm::pow(linear, glm::vec3(1 / 2.2F));
    return Image::Pixel{encoded.r, encoded.g, encoded.b, 1};
  });
  image.save(path.string());
}

float loss_of(const std::vector<glm::vec3>& differences) {
  return std::accumulate(differences.begin(), differences.end(), 0.0F,
                         [](float sum, glm::vec3 d) { return sum + glm::dot(d, d) / 2; });
}

void report(const char* name, const std::vector<float>& material) {
  std::printf("%s: colour %.2f %.2f %.2f, roughness %.2f\n", name, material[0], material[1],
              material[2], material[roughness_at]);
}

void fit(Target target, int steps, const std::filesystem::path& folder) {
  std::filesystem::create_directories(folder);
  const gl::Kernel render(renderer(), target), render_backwards(diff::reverse(renderer()), target),
      compare(comparison(), target), descend(descent(), target);
  const gl::Buffer<float> material(std::vector(parameter_count, 0.6F)), slopes(parameter_count);
  const gl::Buffer<glm::vec2> means(parameter_count);
  const gl::Buffer<glm::vec3> wanted(pixel_count), picture(pixel_count), difference(pixel_count);
  render.run(pixel_count, gl::Buffer(material_to_find()), wanted);
  save(wanted, folder / "target.png");

  example::Curve losses{{}, "steelblue"};
  for (int step = 0;; ++step) {
    render.run(pixel_count, material, picture);
    compare.run(pixel_count, picture, wanted, difference);
    losses.points.emplace_back(step, std::log10(loss_of(difference.read())));
    example::show_progress(step, steps);
    if (step == 0) save(picture, folder / "start.png");
    if (step == steps) break;
    render_backwards.run(pixel_count, material, picture, slopes, difference);
    descend.run(parameter_count, material, slopes, means, step + 1, 0.05 * (steps - step) / steps);
  }
  save(picture, folder / "result.png");
  example::write_plot((folder / "loss.svg").string(), "step", "log10 of the loss", {losses});
  report("wanted", material_to_find());
  report("found", material.read());
  std::printf("the loss fell by a factor of %.0f\n",
              std::pow(10, losses.points.front().y - losses.points.back().y));
}

}  // namespace

int main(int argc, char** argv) {
  int steps = 150;
  std::string folder = "fit-material";
  return example::run_kernels(argc, argv, "Recovers a material from pictures, by gradient descent.",
                              {{"--steps", "How many steps of descent", &steps, 1, 100'000}},
                              {{"--output", "The folder for the pictures and the plot", &folder}},
                              [&](Target target) { fit(target, steps, folder); });
}
