// Reads glTF 2.0 files.
#pragma once

#include "viewer/model.hpp"

namespace viewer {

/// Reads the default scene of a .gltf or .glb file. Throws an Error that names the cause if it is
/// broken.
Model load_gltf(const std::string& path);

}  // namespace viewer
