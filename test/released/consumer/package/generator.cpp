// Writes a shader of each kind for product.cpp. It links shale::shale alone.
#include <fstream>
#include <shale/generate.hpp>
#include <shale/shale.hpp>

using namespace shale;
using namespace std;

int main(int argc, char** argv) {
  return generate(argc, argv, [](ShaderBundle& shaders) {
    string name;
    getline(ifstream(NAME_FILE), name);
    const Uniform<Vec3> tint{name, Vec3(1, 0.5, 0.25)};
    const Program tinted = fragment_shader([&] { return Vec4(tint, 1); });
    shaders.add("tinted", compile(tinted, Target::glsl330));
    shaders.add("assembly", compile(tinted, Target::arb));

    const Uniform<Array<Float, 3>> weights{"weights"};
    const Texture2D albedo{"albedo", Image(1, 1)};
    const Program vertex = vertex_shader([](Vec2 p) { return tuple{Vec4(p, 0, 1), p}; });
    const Program fragment = fragment_shader(
        [&](Vec2 uv) { output("colour", texture(albedo, uv) * weights[Int(uv.x())]); });
    shaders.add("mesh", compile(name_inputs(vertex, {"position"}), fragment, Target::glsl430,
                                {.uniform_block = true,
                                 .placements = {{"position", 3}, {"albedo", 2}, {"uniforms", 4}}}));

    const Program scale =
        compute_shader({32, 2, 1}, [](Float factor, Ptr<Vec3> x) { x[global_id().x()] *= factor; });
    const Program named = name_inputs(scale, {"factor", "x"});
    shaders.add("scale", compile(named, Target::spirv_vulkan, {.placements = {{"x", 5, 1}}}));
    shaders.add("scale_text", compile(named, Target::glsl430));
  });
}
