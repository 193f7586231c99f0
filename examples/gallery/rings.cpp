// A fragment shader is a C++ lambda.
#include "common/app.hpp"

using namespace shale;

int main(int argc, char** argv) {
  example::App app("rings", "The smallest shader: a uniform, some maths and a branch.",
                   example::Kind::full_screen);
  return app.run(argc, argv, [&] {
    Uniform<Vec3> tint{"tint", Vec3(1, 0.5, 0.2)};
    tint.range(0, 1);

    Program rings = fragment_shader([&](Vec2 uv) {
      Float r = length(uv - 0.5);
      Vec3 colour = tint * (0.5 + 0.5 * cos(60 * r));
      SH_IF (r > 0.45) {
        colour = Vec3(0);
      }
      return Vec4(colour, 1);
    });

    return app.render("rings", rings);
  });
}
