// The compiler that Shale is measured against: glslang, and then spirv-opt's performance passes.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "shale/program.hpp"

namespace shale::bench {

enum class Api : std::uint8_t { opengl, vulkan };
/// Vulkan has no loose uniforms, so the peer gathers them in a std140 block with this binding.
inline constexpr int loose_uniforms_binding = 15;

/// `source` is GLSL 4.50 without its #version line.
std::vector<std::uint32_t> compile_with_peer(const std::string& source, Stage stage, Api api);

}  // namespace shale::bench
