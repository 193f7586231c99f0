// The workloads as plain C++, built for this very processor.
#pragma once

#include <array>
#include <vector>

#include "shale/image.hpp"

namespace shale::bench {

enum class Picture : std::uint8_t { march, ggx, perlin, blur };
/// The eye, the sun and the albedo, and then the radius and the roughness.
using SettingNumbers = std::array<float, 11>;
using Body = std::array<float, 4>;

Image draw_in_cpp(Picture picture, const SettingNumbers& numbers, const Image& source, int side);
void pull_in_cpp(const std::vector<Body>& bodies, std::vector<Body>& moved);

}  // namespace shale::bench
