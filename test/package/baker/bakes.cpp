// Uses shale::cpu.
#include <shale/executor.hpp>
#include <shale/shale.hpp>

using namespace shale;

int main() {
  const Image picture =
      cpu::Executor{fragment_shader([](Vec2 uv) { return Vec4(uv, 0, 1); })}.render(64, 2);
  return picture.at(0, 1)[1] == 0.75F ? 0 : 1;
}
