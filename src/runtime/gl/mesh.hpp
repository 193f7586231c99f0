#pragma once

#include <optional>

#include "runtime/gl/buffer.hpp"
#include "shale/gl/mesh.hpp"

namespace shale::gl::detail {

struct MeshData {
  struct Stream {
    Elements elements;
    Numbers numbers;
    Rate rate;
    /// If there are any, they say where the inputs are, in vertices of `vertex_size` bytes.
    std::vector<VertexField> fields = {};
    std::size_t vertex_size = 0;
  };
  struct Range {
    std::size_t first, count;
  };

  /// Nothing if the host cannot know it. It is read back only after the host has written indices.
  [[nodiscard]] std::optional<std::uint32_t> highest_index() const;

  Primitive primitive = Primitive::triangles;
  std::vector<Stream> streams;
  std::optional<Elements> indices;
  std::size_t base_vertex = 0;
  std::optional<std::size_t> vertex_count;
  /// The vertices that are drawn where there are no indices, if not all.
  std::optional<Range> range;
  /// The highest index, and the count of the buffer's writes when that was found.
  mutable std::uint32_t highest = 0;
  mutable std::optional<std::uint64_t> highest_as_of;
};

/// How GL is told of an Encoding.
struct EncodingInfo {
  const char* name;
  GLenum type;
  /// Of one component, or of all four if they share a word.
  std::size_t bytes;
  bool is_integer = false, is_normalized = false, shares_word = false;
};
EncodingInfo info_of(Encoding encoding);

/// Feeds the mesh to a vertex shader and draws it. `ports` are the shader's inputs as recorded,
/// and `inputs` as compiled.
void draw_mesh(Device& device, const MeshData& mesh, const std::vector<Port>& ports,
               const std::vector<Layout::Variable>& inputs, std::size_t instances);

}  // namespace shale::gl::detail
