// Ships HLSL and Metal, and neither Shale nor SPIRV-Cross.
#include "shaders.hpp"

using shaders::direct3d;
using shaders::metal;

static_assert(direct3d.bindings["albedo"].type == "t" && direct3d.bindings["albedo"].binding == 2 &&
              direct3d.bindings["albedo"].set == 1 &&
              direct3d.sampler_bindings["albedo"].type == "s");
static_assert(metal.bindings["albedo"].binding == 34 &&
              metal.sampler_bindings["albedo"].binding == 6);
static_assert(std::string_view(metal.entry_point) == "main0");

int main() {
  const std::string_view text = direct3d.text;
  return text.find("register(t2, space1)") == std::string_view::npos ? 1 : 0;
}
