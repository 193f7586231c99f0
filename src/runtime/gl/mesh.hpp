#pragma once

#include <optional>

#include "runtime/gl/buffer.hpp"
#include "shale/gl/pipeline.hpp"

namespace shale::gl::detail {

struct MeshData {
  struct Stream {
    Elements elements;
    Numbers numbers;
    Rate rate;
  };
  Primitive primitive = Primitive::triangles;
  std::vector<Stream> streams;
  std::optional<Elements> indices;
  std::uint32_t highest_index = 0;
  std::optional<std::size_t> vertex_count;
};

/// Feeds the mesh to a vertex shader and draws it. `ports` are the shader's inputs as recorded,
/// and `inputs` as compiled.
void draw_mesh(Device& device, const MeshData& mesh, const std::vector<Port>& ports,
               const std::vector<Layout::Variable>& inputs, std::size_t instances);

}  // namespace shale::gl::detail
