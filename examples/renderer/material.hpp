// One material, from two sources. The renderer gets only the words.
#pragma once

#include <cstdint>
#include <vector>

namespace renderer {

struct Permutation {
  static constexpr unsigned count = 32;

  explicit Permutation(unsigned bits)
      : albedo_map((bits & 1) != 0),
        point_lights((bits & 2) != 0),
        fog((bits & 4) != 0),
        cutout((bits & 8) != 0),
        ripple((bits & 16) != 0) {}

  bool albedo_map, point_lights, fog, cutout, ripple;
};

/// The SPIR-V of each stage.
struct Material {
  std::vector<std::uint32_t> vertex, fragment;
};

/// material.glsl, through glslang.
Material glsl_material(Permutation with);
Material shale_material(Permutation with);

}  // namespace renderer
