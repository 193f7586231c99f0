// A C++17 program that ships generated shaders, and not Shale. Checks the header against the files.
#include <cstdio>
#include <cstring>
#include <fstream>
#include <iterator>
#include <string>

#include "shaders.hpp"

using game::shaders::scale;
using game::shaders::tinted;

static_assert(scale.buffers["x"].binding == 5 && scale.buffers["x"].set == 1);
static_assert(scale.uniforms["factor"].type == "float" && scale.block.name == "uniforms");
static_assert(scale.group_size[0] == 32 && scale.group_size[1] == 2);
static_assert(scale.words.data[0] == 0x07230203);
static_assert(tinted.uniforms.size == 1 && tinted.textures.find("absent") == nullptr);

int main(int argc, char** argv) {
  if (argc != 2) return 2;
  const auto file = [&](const char* name) {
    std::ifstream stream(std::string(argv[1]) + '/' + name, std::ios::binary);
    return std::string(std::istreambuf_iterator<char>(stream), {});
  };
  const std::string words(reinterpret_cast<const char*>(scale.words.data), scale.words.size * 4);
  if (file("tinted.frag") != tinted.text || file("scale.spv") != words) return 3;
  if (file("tinted.json") != tinted.layout_json) return 4;

  const auto& tint = tinted.uniforms.data[0];
  float initial[3];
  std::memcpy(initial, tinted.initial_uniforms.data + tint.offset, sizeof initial);
  if (initial[0] != 1 || initial[1] != 0.5F || initial[2] != 0.25F) return 5;
  std::puts(std::string(tint.name).c_str());
  return 0;
}
