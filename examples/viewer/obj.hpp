// Reads Wavefront OBJ files.
#pragma once

#include <string>

#include "common/scene.hpp"

namespace viewer {

struct Model {
  /// Centred on the origin, and scaled to fit the unit sphere.
  example::Geometry geometry;
  /// The diffuse map, if the materials name exactly one.
  std::string image_path;
  std::string warnings;
};

/// Makes up the normals and texture coordinates that the file lacks. Throws an Error that names
/// the file and the cause if it is broken.
Model load_obj(const std::string& path);

}  // namespace viewer
