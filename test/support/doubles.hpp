// Runs a program with every float held as a double, so that central differences can judge a slope.
#pragma once

#include <vector>

#include "shale/program.hpp"

namespace shale::test {

/// As cpu::evaluate, for a program that reads no texture and no buffer.
std::vector<double> evaluate_in_doubles(const Program& program, const std::vector<double>& inputs);

}  // namespace shale::test
