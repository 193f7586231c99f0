// The shader algebra: three lights and six surfaces make eighteen shaders at run time.
#include <chrono>
#include <iostream>

#include "common/app.hpp"
#include "shale/shading.hpp"

using namespace shale;
using namespace shale::shading;

int main(int argc, char** argv) {
  example::App app("materials",
                   "Every light (point, directional, spot) on every surface (Lambert, Phong, "
                   "Blinn-Phong, Gooch, GGX, Ashikhmin-Shirley).",
                   example::Kind::full_screen);
  return app.run(argc, argv, [&] {
    const auto start = std::chrono::steady_clock::now();

    Uniform<Vec3> lamp{"lamp", Vec3(-1.5, 1.8, 2.4)};
    Uniform<Float> exposure{"exposure", 0.75};
    lamp.range(-4, 4);
    exposure.range(0.1, 3);

    // `<<` binds each part's parameters, which are its first inputs.
    const std::pair<std::string, Program> lights[] = {
        {"point", point_light() << lamp << Vec3(20, 18, 15)},
        {"directional", directional_light() << Vec3(-1, -0.6, -0.7) << Vec3(2.8, 3, 3.3)},
        {"spot",
         spot_light() << Vec3(-0.6, 2.2, 4) << Vec3(0.5, -1.9, -3.2) << 0.13 << 0.2 << Vec3(48)}};
    const std::pair<std::string, Program> surfaces[] = {
        {"lambert", lambert() << Vec3(0.7, 0.3, 0.18)},
        {"phong", phong() << Vec3(0.05, 0.35, 0.12) << Vec3(0.12) << 30},
        {"blinn_phong", blinn_phong() << Vec3(0.55, 0.02, 0.03) << Vec3(0.08) << 200},
        {"gooch", gooch() << Vec3(0.005, 0.02, 0.1) << Vec3(0.7, 0.36, 0.01)},
        {"ggx", ggx() << Vec3(1, 0.7, 0.28) << 0.5 << 1},
        {"ashikhmin_shirley", ashikhmin_shirley() << Vec3(0.08, 0.14, 0.3) << Vec3(0.3, 0.35, 0.42)
                                                  << Vec2(200, 6) << Vec3(0.25, 1, 0)}};
    const Program fill = directional_light() << Vec3(0.3, 1, -0.3) << Vec3(0.14, 0.16, 0.22);

    // (uv) -> (position, normal, view, coverage)
    Uniform<Vec2> extent{"extent"};
    const Program ball = record([&](Vec2 uv) {
      const Vec2 p = (uv - 0.5) * extent;
      const Vec3 normal(p, sqrt(max(1 - dot(p, p), 0)));
      return std::tuple{normal, normal, Vec3(0, 0, 1), 1 - smoothstep(0.985, 1, length(p))};
    });
    // Lighting takes three of those outputs, and the coverage passes it by.
    const Program display = record([&](Vec3 colour, Float coverage) {
      return Vec4(mix(Vec3(0.13, 0.14, 0.17), to_srgb(aces(exposure * colour)), coverage), 1);
    });

    std::vector<std::pair<std::string, Program>> shaders;
    for (const auto& [light_name, light] : lights) {
      for (const auto& [surface_name, surface] : surfaces) {
        const Program whole = display << illuminate(surface, {light, fill}) << ball;
        shaders.emplace_back(light_name + '-' + surface_name, optimize(fragment_shader(whole)));
      }
    }
    const std::chrono::duration<double, std::milli> time = std::chrono::steady_clock::now() - start;
    std::cout << "recorded, composed and optimized " << shaders.size() << " shaders in "
              << time.count() << " ms\n";

    return app.grid(6, 3, [&](std::size_t index, example::Size cell) {
      extent = 2.25 * max(Vec2(cell.aspect(), 1 / cell.aspect()), 1);
      return app.pass(shaders[index].first, shaders[index].second, cell);
    });
  });
}
