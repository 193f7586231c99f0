// A Vulkan renderer that was written for a GLSL material, and takes Shale's in its place.
#include <CLI/CLI.hpp>
#include <iostream>

#include "renderer/renderer.hpp"

namespace {

using namespace renderer;

/// Every permutation, eight to a row, from the top.
shale::Image draw_sheet(vulkan::Device& device, int width, int height,
                        Material (*material)(Permutation)) {
  constexpr int columns = 8, rows = Permutation::count / columns;
  const Renderer renderer(device,
                          {static_cast<std::uint32_t>(width), static_cast<std::uint32_t>(height)},
                          make_scene(static_cast<float>(width) / static_cast<float>(height)));
  shale::Image sheet(columns * width, rows * height);
  for (int i = 0; i < columns * rows; ++i) {
    const shale::Image picture = renderer.draw(material(Permutation(static_cast<unsigned>(i))));
    const int left = i % columns * width, bottom = (rows - 1 - i / columns) * height;
    for (int y = 0; y < height; ++y)
      std::copy_n(&picture.at(0, y), width, &sheet.at(left, bottom + y));
  }
  return sheet;
}

}  // namespace

int main(int argc, char** argv) {
  CLI::App parser("Draws 32 permutations of a material with one fixed Vulkan pipeline layout.");
  parser.option_defaults()->always_capture_default();
  int width = 240, height = 180;
  std::string shaders = "shale", output = "renderer.png";
  bool validate = false;
  parser.add_option("--shaders", shaders, "Where the material comes from")
      ->check(CLI::IsMember({"shale", "glsl"}));
  parser.add_option("--width", width, "Each picture's width")->check(CLI::Range(1, 1024));
  parser.add_option("--height", height, "Each picture's height")->check(CLI::Range(1, 1024));
  parser.add_option("--output", output, "The PNG file to write");
  parser.add_flag("--validate", validate, "Use the validation layer, and fail if it complains");
  CLI11_PARSE(parser, argc, argv);

  int complaints = 0;
  try {
    vulkan::Device device(validate ? &complaints : nullptr);
    draw_sheet(device, width, height, shaders == "glsl" ? glsl_material : shale_material)
        .save(output);
    std::cout << "wrote " << output << " with " << device.name() << '\n';
  } catch (const std::exception& error) {
    std::cerr << "error: " << error.what() << '\n';
    return 1;
  }
  if (validate) std::cout << complaints << " validation messages\n";
  return complaints == 0 ? 0 : 1;
}
