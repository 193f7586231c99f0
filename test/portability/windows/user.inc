// Code that must compile and link beside <windows.h>.
using namespace shale;

namespace {
struct Lamp {
  Vec3 position;
  Float power;
};
}  // namespace
SH_STRUCT(Lamp, position, power);

void SHALE_USER(const gl::RenderTarget& target) {
  const Uniform<Lamp> lamp{"lamp"};
  const Program shader = fragment_shader([&](Vec2 uv) {
    Float sum = (shale::max)(uv.x(), lamp.power);
    SH_FOR (Int i = 0, i < 3, ++i) {
      SH_IF (sum > 2) SH_BREAK;
      SH_SWITCH (i) {
        SH_CASE (0, 1) sum += clamp(uv.y(), 0, 1);
        SH_DEFAULT SH_CONTINUE;
      }
    }
    SH_ASSERT(sum >= 0);
    return Vec4(lamp.position, sum);
  });
  gl::Pipeline(shader).draw(gl::Mesh(), target, gl::DrawState{.cull_back_faces = true});
}
