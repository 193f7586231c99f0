// Shaders that each have a hand-written GLSL twin, with the same range checks.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "runners/runner.hpp"

namespace shale::bench {

struct Twins {
  std::string name;
  Program program;
  /// Without its #version line.
  std::string glsl;
  /// The other stage, if it is not a kernel.
  std::optional<Program> partner;
  /// Where the twin binds each resource.
  std::vector<Placement> placements;
  /// Draws or launches it, and gives all that it wrote.
  std::function<std::vector<double>(test::Runner&, const Options&)> run;
};

std::vector<Twins> all_twins();

}  // namespace shale::bench
