// glslang and spirv-cross, as an engine would use them.
#pragma once

#include <nlohmann/json.hpp>

#include "shale/compile.hpp"

namespace shale::test {

/// For Vulkan. `source` starts after the line `#version 450`.
std::vector<std::uint32_t> glslang_spirv(Stage stage, const std::string& source);

/// What `spirv-cross --reflect` says, with each struct's members in place of its id, and each list
/// in the order of its bindings, locations or ids.
nlohmann::json reflection_of(const std::vector<std::uint32_t>& words);

}  // namespace shale::test
