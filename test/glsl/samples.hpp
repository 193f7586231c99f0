// Small programs of two floats, each of which calls for some form of GLSL.
#pragma once

#include <string>
#include <vector>

#include "shale/shale.hpp"

namespace shale::test {

struct Sample {
  const char* name;
  /// It runs on the host too, which gives the expected numbers.
  Float (*body)(Float x, Float y);
  /// Pieces of its GLSL 3.30, and pieces that must not be there.
  std::vector<std::string> present, absent{};
};

const std::vector<Sample>& samples();

}  // namespace shale::test
