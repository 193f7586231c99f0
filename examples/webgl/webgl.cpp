// Exports a shader as one WebGL 2 page, with a slider for each number in its uniforms.
#include <CLI/CLI.hpp>
#include <fstream>
#include <iostream>
#include <nlohmann/json.hpp>

#include "webgl/landscape.hpp"

using namespace shale;
using nlohmann::json;

namespace {

constexpr std::string_view page_template =
#include "page.inc"
    ;

/// One triangle that covers the canvas, with no vertex data.
Program whole_canvas() {
  return vertex_shader([] {
    const Vec2 uv = 2 * Vec2(vertex_id() & 1, vertex_id() >> 1);
    return std::tuple{Vec4(2 * uv - 1, 0, 1), uv};
  });
}

json describe(const Layout::UniformEntry& uniform) {
  // The layout has the type that the shader declares, which decides between uniform1fv and so on.
  const ScalarType scalar = uniform.type.scalar;
  return {{"name", uniform.name},
          {"identifier", uniform.identifier},
          {"suffix", scalar == ScalarType::f32   ? "f"
                     : scalar == ScalarType::i32 ? "i"
                                                 : "ui"},
          {"value", uniform.source.get()},
          {"low", uniform.source.has_range() ? uniform.source.low() : 0},
          {"high", uniform.source.has_range() ? uniform.source.high() : 1}};
}

std::string page_for(const Program& fragment, const std::string& title, int width, int height) {
  const ShaderPair shaders = compile(whole_canvas(), fragment, Target::glsl_es300);
  json data{{"title", title},
            {"size", {{"width", width}, {"height", height}}},
            {"vertex", shaders.vertex.text()},
            {"fragment", shaders.fragment.text()},
            {"uniforms", json::array()}};
  for (const Layout::UniformEntry& uniform : shaders.fragment.layout().uniforms) {
    data["uniforms"].push_back(describe(uniform));
  }
  // With no "<" in it, nothing in the JSON can end its script element.
  std::string text;
  for (const char c : data.dump()) text += c == '<' ? "\\u003c" : std::string(1, c);
  constexpr std::string_view slot = "SHADER_JSON";
  return std::string(page_template).replace(page_template.find(slot), slot.size(), text);
}

}  // namespace

int main(int argc, char** argv) {
  CLI::App parser("Exports a shader as one WebGL 2 page, with sliders.");
  parser.option_defaults()->always_capture_default();
  std::string output = "landscape.html", title = "Ridges at dusk";
  int width = 960, height = 480;
  parser.add_option("--output", output, "The HTML file to write");
  parser.add_option("--title", title, "The page's heading");
  parser.add_option("--width", width, "The canvas's width")->check(CLI::Range(1, 4096));
  parser.add_option("--height", height, "The canvas's height")->check(CLI::Range(1, 4096));
  CLI11_PARSE(parser, argc, argv);
  try {
    const Program shader =
        landscape::shader(static_cast<float>(width) / static_cast<float>(height));
    const std::string page = page_for(shader, title, width, height);
    if (!(std::ofstream(output) << page << std::flush)) throw Error("cannot write " + output);
    std::cout << "wrote " << output << '\n';
    return 0;
  } catch (const std::exception& error) {
    std::cerr << "error: " << error.what() << '\n';
    return 1;
  }
}
