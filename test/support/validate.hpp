#pragma once

#include <string>

#include "shale/compile.hpp"

namespace shale::test {

/// What Khronos's validator for the shader's target (glslang or spirv-val, as libraries) finds
/// wrong with it; empty if nothing. ARB has no validator but the driver.
std::string validate(const Shader& shader);

}  // namespace shale::test
