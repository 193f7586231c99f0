// The shaders that the viewer offers.
#pragma once

#include "viewer/studio.hpp"

namespace viewer {

struct Material {
  std::string name;
  /// Takes a position, a unit normal that faces the eye, a unit vector to the eye, and a uv.
  /// Gives a colour for the screen.
  shale::Program shade;
};

std::vector<Material> make_materials(const Studio& studio, const shale::Texture2D& image);

}  // namespace viewer
