// A Vulkan application that takes its SPIR-V from Shale. It does not link the OpenGL runtime.
#include <CLI/CLI.hpp>
#include <iostream>

#include "vulkan/passes.hpp"
#include "vulkan/scene.hpp"

using namespace shale;

namespace {

vulkan::Buffer build_vertices(vulkan::Device& device, double whorls) {
  const Shader kernel = compile(seashell::kernel(), Target::spirv_vulkan);
  const Layout& layout = kernel.layout();
  // A kernel's value arguments are uniforms.
  for (const Layout::UniformEntry& uniform : layout.uniforms) {
    if (uniform.name == "whorls") uniform.source.set({whorls});
  }
  const vulkan::Buffer vertices =
      device.make_buffer(seashell::vertex_count * layout.buffers[0].element_size);
  vulkan::dispatch(device, kernel, seashell::vertex_count, {{"vertices", vertices}});
  return vertices;
}

Image render(vulkan::Device& device, VkExtent2D size, double whorls) {
  seashell::Shaders shaders;
  // Shale never rewrites the clip position, so the projection is Vulkan's: y down, z from 0 to w.
  const float aspect = static_cast<float>(size.width) / static_cast<float>(size.height);
  glm::mat4 projection = glm::perspectiveRH_ZO(glm::radians(30.0F), aspect, 1.0F, 10.0F);
  projection[1][1] *= -1;
  shaders.view_projection = projection * shaders.view();

  const std::vector<std::uint32_t> indices = seashell::indices();
  const vulkan::Mesh mesh{shaders.vertex.inputs(), build_vertices(device, whorls),
                          device.make_buffer(std::as_bytes(std::span(indices)))};
  // Engines like a material's textures in a set of their own.
  const ShaderPair compiled = compile(shaders.vertex, shaders.fragment, Target::spirv_vulkan,
                                      {.placements = {{.name = "paint", .slot = 0, .set = 1}}});
  return vulkan::draw(device, compiled, mesh, size, seashell::background);
}

}  // namespace

int main(int argc, char** argv) {
  CLI::App parser("Builds a seashell in a kernel and draws it, textured, with Vulkan 1.1.");
  parser.option_defaults()->always_capture_default();
  VkExtent2D size{640, 400};
  int whorls = 6;
  std::string output = "vulkan.png";
  bool validate = false;
  // Every device can draw 4096 pixels each way.
  parser.add_option("--width", size.width, "The picture's width")->check(CLI::Range(1, 4096));
  parser.add_option("--height", size.height, "The picture's height")->check(CLI::Range(1, 4096));
  parser.add_option("--whorls", whorls, "How often the shell winds")->check(CLI::Range(1, 10));
  parser.add_option("--output", output, "The PNG file to write");
  parser.add_flag("--validate", validate, "Use the validation layer, and fail if it complains");
  CLI11_PARSE(parser, argc, argv);

  int complaints = 0;
  try {
    vulkan::Device device(validate ? &complaints : nullptr);
    render(device, size, whorls).save(output);
    std::cout << "wrote " << output << " with " << device.name() << '\n';
  } catch (const std::exception& error) {
    std::cerr << "error: " << error.what() << '\n';
    return 1;
  }
  if (validate) std::cout << complaints << " validation messages\n";
  return complaints == 0 ? 0 : 1;
}
