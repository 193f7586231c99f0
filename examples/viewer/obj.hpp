// Reads Wavefront OBJ files.
#pragma once

#include "viewer/model.hpp"

namespace viewer {

/// Makes up the normals and texture coordinates that the file lacks. Throws an Error that names
/// the cause if it is broken.
Model load_obj(const std::string& path);

}  // namespace viewer
