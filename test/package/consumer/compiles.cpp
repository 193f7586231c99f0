// Uses shale::shale alone.
#include <shale/shale.hpp>

int main() {
  using namespace shale;
  const Program ramp = fragment_shader([](Vec2 uv) { return Vec4(uv, 0, 1); });
  const bool compiled = compile(ramp, Target::glsl330).text().starts_with("#version 330");
  const bool interpreted = cpu::render(ramp, 2, 2).at(1, 0)[0] == 0.75F;
  return compiled && interpreted ? 0 : 1;
}
