// The pieces of the glTF reader.
#pragma once

#include "viewer/gltf_file.hpp"
#include "viewer/model.hpp"

namespace viewer {

/// One for each of the file's materials, and then glTF's default one.
std::vector<Surface> read_surfaces(GltfFile& file);

/// The primitive's triangles, morphed by `weights`. Points and lines give none.
Shape read_shape(GltfFile& file, const tinygltf::Primitive& primitive,
                 const std::vector<double>& weights, const std::vector<Surface>& surfaces);

}  // namespace viewer
