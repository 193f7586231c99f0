// Two passes over one mesh. The first draws depth from the lamp, and the second samples it.
#include "common/app.hpp"
#include "common/scene.hpp"
#include "shale/shading.hpp"

using namespace shale;
using example::placed;

int main(int argc, char** argv) {
  example::App app("shadows", "Shadow mapping under a spot light.", example::Kind::meshes);
  return app.run(argc, argv, [&] {
    const std::pair<gl::Mesh, Vec3> objects[] = {
        {example::Geometry().add(example::square(), placed({0, 0, 0}, 50)).mesh(),
         Vec3(0.5, 0.48, 0.45)},
        {example::Geometry().add(example::knot(), placed({-0.1, 0.86, -0.2}, 1.15F, -15)).mesh(),
         Vec3(0.85, 0.42, 0.04)},
        {example::Geometry().add(example::sphere(), placed({-1.75, 0.5, 0.6}, 0.5F)).mesh(),
         Vec3(0.03, 0.2, 0.55)},
        {example::Geometry().add(example::torus(), placed({1.45, 0.21, 1.3}, 0.7F)).mesh(),
         Vec3(0.55, 0.03, 0.05)}};
    const example::Camera camera{.eye = {0.6, 3.2, 6}, .centre = {0.15, 0.5, 0}};
    const example::Camera lamp{.eye = {-3.8, 4.4, 3.6},
                               .centre = {0.2, 0, 0},
                               .vertical_degrees = 60,
                               .near_plane = 2,
                               .far_plane = 20};

    Uniform<Mat4> view_projection{"view_projection"};
    Uniform<Vec3> paint{"paint"};
    const Program vertex = vertex_shader([&](Vec3 position, Vec3 normal, Vec2 /*uv*/) {
      return std::tuple{view_projection * Vec4(position, 1), position, normal};
    });
    const auto draw_objects = [&](const gl::Pipeline& pipeline, const gl::RenderTarget& target) {
      for (const auto& [mesh, colour] : objects) {
        paint = colour;
        pipeline.draw(mesh, target);
      }
    };

    constexpr int map_size = 1024;
    const gl::RenderTarget map(map_size, map_size);
    const Program depth_only =
        fragment_shader([](Vec3 /*position*/, Vec3 /*normal*/) { return Vec4(1); });
    view_projection = lamp.view_projection(1);
    draw_objects(app.pipeline("depth", vertex, depth_only), map);

    const Uniform<Mat4> to_lamp{"to_lamp", lamp.view_projection(1)};
    const Program spot = shading::spot_light() << Vec3(lamp.eye) << Vec3(lamp.centre - lamp.eye)
                                               << 0.3 << 0.5 << Vec3(170, 150, 125);
    const Program lighting = shading::ggx() << paint << 0.35 << 0 << spot;
    const Program lit = fragment_shader([&](Vec3 position, Vec3 normal) {
      // Starting a little above the surface keeps it from shadowing itself.
      const Vec4 clip = to_lamp * Vec4(position + 0.035 * normal, 1);
      const Vec3 at = 0.5 + 0.5 * clip.xyz() / clip.w();
      Float visible;
      for (const double y : {-1.5, -0.5, 0.5, 1.5}) {
        for (const double x : {-1.5, -0.5, 0.5, 1.5}) {
          visible += texture(map.depth(), at + Vec3(x, y, 0) / map_size) / 16;
        }
      }
      const Vec3 direct = lighting.call<Vec3>(position, normal, Vec3(camera.eye) - position);
      const Vec3 ambient =
          paint * mix(Vec3(0.12, 0.1, 0.08), Vec3(0.035, 0.05, 0.09), 0.5 + 0.5 * normal.y());
      return Vec4(shading::to_srgb(shading::aces(visible * direct + ambient)), 1);
    });

    const gl::RenderTarget picture(app.width(), app.height());
    picture.clear({0, 0, 0, 1});
    view_projection = camera.view_projection(app.aspect());
    draw_objects(app.pipeline("lit", vertex, lit), picture);
    return picture.read();
  });
}
