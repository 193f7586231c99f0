// Uses shale::cross.
#include <shale/cross.hpp>
#include <shale/generate.hpp>
#include <shale/shale.hpp>

using namespace shale;

int main(int argc, char** argv) {
  return generate(argc, argv, [](ShaderBundle& shaders) {
    const Texture2D albedo{"albedo", Image(1, 1)};
    const Shader shader = compile(fragment_shader([&](Vec2 uv) { return texture(albedo, uv); }),
                                  Target::spirv_vulkan, {.placements = {{"albedo", 2, 1}}});
    shaders.add("direct3d", to_hlsl(shader));
    shaders.add("metal", to_msl(shader));
  });
}
