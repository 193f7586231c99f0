// A vertex shader, a fragment shader and a mesh. The lighting is written out, with no library.
#include "common/app.hpp"
#include "common/scene.hpp"

using namespace shale;

struct Lamp {
  Vec3 position, colour;
};
SH_STRUCT(Lamp, position, colour);

int main(int argc, char** argv) {
  example::App app("blinn_phong", "A mesh under three Blinn-Phong lamps.", example::Kind::meshes);
  return app.run(argc, argv, [&] {
    const example::Camera camera{.eye = {0.7, 0.3, 3.6}, .centre = {0, 0.12, 0}};
    const Uniform<Mat4> view_projection{"view_projection", camera.view_projection(app.aspect())};
    const Uniform<Vec3> eye{"eye", camera.eye};
    const Uniform<Vec3> paint{"paint", Vec3(0.75, 0.08, 0.03)};
    const Uniform<Float> shininess{"shininess", 90};
    const Uniform<Array<Lamp, 3>> lamps{"lamps",
                                        {{Vec3(-3, 5, 5), Vec3(1, 0.92, 0.8)},
                                         {Vec3(6, -2, 2), Vec3(0.12, 0.2, 0.4)},
                                         {Vec3(3, 4, -4), Vec3(0.9, 0.8, 0.7)}}};

    const Program vertex = vertex_shader([&](Vec3 position, Vec3 normal, Vec2 /*uv*/) {
      return std::tuple{view_projection * Vec4(position, 1), position, normal};
    });

    const Program fragment = fragment_shader([&](Vec3 position, Vec3 interpolated_normal) {
      const Vec3 normal = normalize(interpolated_normal), view = normalize(eye - position);
      Vec3 colour = paint * 0.03;
      // A C++ loop runs while recording, so the shader gets three copies of its body.
      for (const Lamp& lamp : lamps) {
        const Vec3 light = normalize(lamp.position - position);
        const Float highlight = pow(max(dot(normal, normalize(light + view)), 0), shininess);
        colour += lamp.colour * max(dot(normal, light), 0) * (paint + highlight);
      }
      return Vec4(pow(saturate(colour), 1 / 2.2), 1);
    });

    const gl::RenderTarget picture(app.width(), app.height());
    picture.clear({0.09F, 0.1F, 0.13F, 1});
    app.pipeline("lit", vertex, fragment).draw(example::knot().mesh(), picture);
    return picture.read();
  });
}
