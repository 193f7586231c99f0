// Reads a dump back.
#pragma once

#include "ir/parse.hpp"

namespace shale::tool {

struct Step {
  std::string name;
  ir::ParsedModule parsed;
};

struct Dump {
  std::vector<Step> steps;
  /// The finished shader, if the dump got that far and it is text.
  std::string shader;
  /// Such as "GLSL 330 core", as far as the finished shader tells.
  std::string language;
};

/// Reads the folder that holds 000-recorded.dot.
Dump read_dump(const std::string& folder);

}  // namespace shale::tool
