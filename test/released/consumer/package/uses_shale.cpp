// Links with pkg-config's `shale` alone, and leans on its -lstb for a call of its own.
#include <stb/stb_image.h>

#include <shale/shale.hpp>

using namespace shale;
using namespace std;

int main() {
  const Image ramp = cpu::render(fragment_shader([](Vec2 uv) { return Vec4(uv, 0, 1); }), 2, 3);
  ramp.save("ramp.png");
  int width = 0, height = 0, channels = 0;
  stbi_info("ramp.png", &width, &height, &channels);
  return width == 2 && height == 3 && abs(ramp.at(1, 0)[0] - 0.75F) < 1e-5F ? 0 : 1;
}
