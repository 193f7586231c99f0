// Uses shale::gl.
#include <shale/gl.hpp>
#include <shale/shale.hpp>

int main() {
  using namespace shale;
  const gl::Context context = gl::Context::headless();
  const Image image = gl::render(fragment_shader([](Vec2 uv) { return Vec4(uv, 0, 1); }), 2, 2);
  return abs(image.at(1, 0)[0] - 0.75F) < 1e-5F ? 0 : 1;
}
