// A user's file with one shader. The benchmark times its compilation.
#include <shale/shale.hpp>
using namespace shale;

Shader rings() {
  const Uniform<Vec3> tint{"tint", Vec3(1, 0.5, 0.2)};
  const Program program = fragment_shader([&](Vec2 uv) {
    Float r = length(uv - 0.5);
    Vec3 colour = tint * (0.5 + 0.5 * cos(60 * r));
    SH_IF (r > 0.45) colour = Vec3(0);
    return Vec4(colour, 1);
  });
  return compile(program, Target::glsl330);
}
