#pragma once

#include <functional>
#include <string>
#include <vector>

#include "shale/shale.hpp"

namespace shale::bench {

/// A shader in Shale, and the same one well written by hand.
struct Sample {
  std::string name;
  std::function<Program()> record;
  /// A fragment shader without its #version line, with `uv` as its one input.
  std::string glsl;
};
std::vector<Sample> real_shaders();
/// The ray marcher's.
Float distance_field(const Vec3& p, const Float& radius);
Sample uniform_heavy_shader();
Sample chain(int operations);
Sample branches(int pairs);

}  // namespace shale::bench
