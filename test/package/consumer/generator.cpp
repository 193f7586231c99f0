#include <fstream>
#include <shale/generate.hpp>
#include <shale/shale.hpp>

using namespace shale;

int main(int argc, char** argv) {
  return generate(argc, argv, [](ShaderBundle& shaders) {
    std::string name;
    std::getline(std::ifstream(NAME_FILE), name);
    const Uniform<Vec3> tint{name, Vec3(1, 0.5, 0.25)};
    shaders.add("tinted", compile(fragment_shader([&] { return Vec4(tint, 1); }), Target::glsl330));

    const Program scale = compute_shader(
        {32, 2, 1}, [](Ptr<Float> x, Float factor) { x[global_id().x()] *= factor; });
    shaders.add("scale", compile(name_inputs(scale, {"x", "factor"}), Target::spirv_vulkan,
                                 {.placements = {{"x", 5, 1}}}));
  });
}
