// Links with pkg-config's `shale-gl` alone.
#include <shale/gl.hpp>

using namespace shale;
using namespace std;

int main() {
  const gl::Context context = gl::Context::headless();
  const Image ramp = gl::render(fragment_shader([](Vec2 uv) { return Vec4(uv, 0, 1); }), 2, 2);
  return abs(ramp.at(1, 0)[0] - 0.75F) < 1e-5F ? 0 : 1;
}
