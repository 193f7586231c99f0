// A C++17 program that ships generated shaders, and not Shale. Checks the header against the files.
#include <cstdio>
#include <cstring>
#include <fstream>
#include <iterator>
#include <string>

#include "shaders.hpp"
#include "spare.hpp"

namespace shaders = game::shaders;
using shaders::scale;

static_assert(scale.buffers["x"].binding == 5 && scale.buffers["x"].set == 1);
static_assert(scale.buffers["x"].location == 1 && scale.buffers["x"].stride == 12);
static_assert(scale.uniforms["factor"].type == "float" && scale.block.name == "uniforms");
static_assert(scale.group_size[0] == 32 && scale.group_size[1] == 2 && scale.group_size[2] == 1);
static_assert(scale.words.data[0] == 0x07230203);
static_assert(shaders::mesh_vertex.inputs["position"].location == 3);
static_assert(shaders::mesh_fragment.outputs["colour"].type == "vec4");
static_assert(shaders::mesh_fragment.textures["albedo"].binding == 2);
static_assert(shaders::mesh_fragment.uniforms["weights"].array_size == 3);
static_assert(shaders::mesh_fragment.uniforms["weights"].stride == 16);
static_assert(shaders::mesh_fragment.block.binding == 4);
static_assert(shaders::tinted.textures.find("absent") == nullptr);
static_assert(shaders::tinted.uniforms.end() - shaders::tinted.uniforms.begin() == 1);
static_assert(spare::tinted.uniforms.size == 1);

int main(int argc, char** argv) {
  if (argc != 2) return 2;
  int status = 0;
  const auto expect = [&](bool holds, const std::string& what) {
    if (holds) return;
    std::printf("wrong: %s\n", what.c_str());
    status = 1;
  };
  const auto contents = [&](const std::string& name) {
    std::ifstream stream(std::string(argv[1]) + '/' + name, std::ios::binary);
    return std::string(std::istreambuf_iterator<char>(stream), {});
  };

  const std::pair<std::string, std::string> files[] = {
      {"tinted.frag", shaders::tinted.text},
      {"tinted.json", shaders::tinted.layout_json},
      {"assembly.arb", shaders::assembly.text},
      {"mesh_vertex.vert", shaders::mesh_vertex.text},
      {"mesh_fragment.frag", shaders::mesh_fragment.text},
      {"scale_text.comp", shaders::scale_text.text},
      {"scale.spv", {reinterpret_cast<const char*>(scale.words.data), 4 * scale.words.size}}};
  for (const auto& [name, in_header] : files) {
    expect(!in_header.empty() && contents(name) == in_header, name);
    expect(contents("shaders.txt").find(name + '\n') != std::string::npos, "the list of files");
  }

  const auto& tint = shaders::tinted.uniforms["tint"];
  float initial[3];
  std::memcpy(initial, shaders::tinted.initial_uniforms.data + tint.offset, sizeof initial);
  expect(initial[0] == 1 && initial[1] == 0.5F && initial[2] == 0.25F, "the initial uniforms");
  expect(!tint.identifier.empty() &&
             std::string_view(shaders::tinted.text).find(tint.identifier) != std::string::npos,
         "the identifier");
  return status;
}
