// Points a vertex shader's inputs at a mesh's buffers, and issues the draw call.
#include <algorithm>
#include <climits>

#include "runtime/gl/mesh.hpp"

namespace shale::gl::detail {
namespace {

/// Where one input's numbers lie in its stream.
struct Attribute {
  const MeshData::Stream& stream;
  std::size_t port, offset, stride, count;
  /// Null where the numbers are laid out as the input is.
  const VertexField* field = nullptr;
};

/// Calls `visit` with each attribute, after checking that the streams add up to the inputs.
template <class Visit>
void for_each_attribute(const MeshData& mesh, const std::vector<Port>& ports, const Visit& visit) {
  std::size_t port = 0;
  const auto refuse = [&](const std::string& reason) {
    throw Error(concat("the mesh does not match the vertex shader, which takes ",
                       describe_ports(ports), ": ", reason));
  };
  for (const MeshData::Stream& stream : mesh.streams) {
    if (port == ports.size()) return;
    const Elements& elements = stream.elements;
    const std::size_t start = elements.offset * elements.element_size;
    if (!stream.fields.empty()) {
      for (const VertexField& field : stream.fields) {
        if (port == ports.size()) return;
        visit(Attribute{stream, port++, start + field.offset, stream.vertex_size * elements.stride,
                        elements.count * elements.element_size / stream.vertex_size, &field});
      }
      continue;
    }
    const auto bytes = [&] { return std::size_t{4} * ports[port].type.components(); };
    if (elements.element_size == 4 && bytes() > 4) {
      if (elements.stride != 1 || elements.count % (bytes() / 4) != 0)
        refuse(concat(elements.count, " single numbers do not make whole, adjacent values of ",
                      describe_port(ports[port])));
      visit(Attribute{stream, port, start, bytes(), elements.count / (bytes() / 4)});
      ++port;
      continue;
    }
    for (std::size_t used = 0; used < elements.element_size && port < ports.size();
         used += bytes(), ++port) {
      if (used + bytes() > elements.element_size)
        refuse(concat(describe_port(ports[port]), " does not fit in what is left of an element of ",
                      elements.element_size, " bytes"));
      visit(Attribute{stream, port, start + used, elements.element_size * elements.stride,
                      elements.count});
    }
  }
  if (port < ports.size())
    refuse(concat("it has nothing for input ", port, ", ", describe_port(ports[port])));
}

VertexField plain_field(Numbers numbers, const Port& port) {
  const ScalarType scalar = port.type.scalar;
  if (numbers == Numbers::floats && scalar != ScalarType::f32)
    throw Error(
        concat("the mesh gives floats for the vertex shader's input ", describe_port(port)));
  if (numbers == Numbers::as_in_shader)
    numbers = scalar == ScalarType::f32   ? Numbers::floats
              : scalar == ScalarType::i32 ? Numbers::ints
                                          : Numbers::uints;
  return {numbers == Numbers::floats ? Encoding::f32
          : numbers == Numbers::ints ? Encoding::i32
                                     : Encoding::u32,
          static_cast<int>(port.type.components())};
}

void check_field(const VertexField& field, const EncodingInfo& info, const Port& port) {
  const bool fits =
      port.type.is_matrix()
          ? field.components == static_cast<int>(port.type.components()) && !info.shares_word
          : field.components <= 4;
  if (fits && (info.is_integer || port.type.scalar == ScalarType::f32)) return;
  throw Error(concat("the mesh gives ", field.components, " numbers of ", info.name,
                     " for the vertex shader's input ", describe_port(port)));
}

GLenum mode_of(Primitive primitive) {
  switch (primitive) {
    case Primitive::triangles: return GL_TRIANGLES;
    case Primitive::triangle_strip: return GL_TRIANGLE_STRIP;
    case Primitive::lines: return GL_LINES;
    case Primitive::points: break;
  }
  return GL_POINTS;
}

void point_at(const Attribute& attribute, const Port& port, const Layout::Variable& input) {
  attribute.stream.elements.buffer->take_host_writes();
  glBindBuffer(GL_ARRAY_BUFFER, attribute.stream.elements.buffer->object.name());
  const VertexField field =
      attribute.field != nullptr ? *attribute.field : plain_field(attribute.stream.numbers, port);
  const EncodingInfo info = info_of(field.encoding);
  check_field(field, info, port);
  const GLint rows = info.shares_word ? 4 : field.components / input.type.columns;
  constexpr std::size_t longest_stride = 2048;  // all that OpenGL promises
  if (attribute.stride > longest_stride) {
    throw Error(concat("a mesh's vertices can be at most ", longest_stride,
                       " bytes apart, and these are ", attribute.stride));
  }
  const auto stride = static_cast<GLsizei>(attribute.stride);
  for (unsigned c = 0; c < input.type.columns; ++c) {
    const GLuint location = static_cast<GLuint>(input.location) + c;
    const auto* offset =
        reinterpret_cast<const void*>(attribute.offset + info.bytes * c * input.type.rows);
    if (input.type.scalar == ScalarType::f32) {
      glVertexAttribPointer(location, rows, info.type, info.is_normalized ? GL_TRUE : GL_FALSE,
                            stride, offset);
    } else {
      glVertexAttribIPointer(location, rows, info.type, stride, offset);
    }
    glVertexAttribDivisor(location, attribute.stream.rate == Rate::per_instance ? 1 : 0);
    glEnableVertexAttribArray(location);
  }
}

/// `vertices` is how many there are, if anything says so.
void issue_draw(const MeshData& mesh, std::optional<std::size_t> vertices, std::size_t instances) {
  if (!vertices && !mesh.indices && !mesh.range)
    throw Error("this mesh has no vertex data, so it needs set_vertex_count() or set_indices()");
  if (vertices > INT_MAX || instances > INT_MAX)
    throw Error("a draw has at most 2147483647 vertices, and as many instances");

  const GLenum mode = mode_of(mesh.primitive);
  if (!mesh.indices) {
    const auto [first, count] = mesh.range ? *mesh.range : MeshData::Range{0, *vertices};
    if (vertices && first + count > *vertices) {
      throw Error(concat("the mesh draws ", count, " vertices from ", first, " on, but has only ",
                         *vertices));
    }
    return glDrawArraysInstanced(mode, static_cast<GLint>(first), static_cast<GLsizei>(count),
                                 static_cast<GLsizei>(instances));
  }
  const Elements& indices = *mesh.indices;
  indices.buffer->take_host_writes();
  if (const std::optional<std::uint32_t> highest = mesh.highest_index();
      vertices && highest && *highest + mesh.base_vertex >= *vertices) {
    throw Error(concat("the mesh has the index ", *highest + mesh.base_vertex, ", but only ",
                       *vertices, " vertices"));
  }
  glBindBuffer(GL_ELEMENT_ARRAY_BUFFER, indices.buffer->object.name());
  glDrawElementsInstancedBaseVertex(
      mode, static_cast<GLsizei>(indices.count),
      indices.element_size == 2 ? GL_UNSIGNED_SHORT : GL_UNSIGNED_INT,
      reinterpret_cast<const void*>(indices.offset * indices.element_size),
      static_cast<GLsizei>(instances), static_cast<GLint>(mesh.base_vertex));
}

}  // namespace

void draw_mesh(Device& device, const MeshData& mesh, const std::vector<Port>& ports,
               const std::vector<Layout::Variable>& inputs, std::size_t instances) {
  const ScopedBinding array_buffer(glBindBuffer, GL_ARRAY_BUFFER, GL_ARRAY_BUFFER_BINDING, 0);
  const GLint vertex_array = get_integer(GL_VERTEX_ARRAY_BINDING);
  glBindVertexArray(device.scratch_vertex_array());
  // A compatibility context may draw nothing unless attribute 0 comes from an array.
  const bool needs_spare =
      device.is_compatibility && std::ranges::count(inputs, 0, &Layout::Variable::location) == 0;
  if (needs_spare) {
    glBindBuffer(GL_ARRAY_BUFFER, device.spare_vertex());
    glVertexAttribPointer(0, 4, GL_FLOAT, GL_FALSE, 0, nullptr);
    glVertexAttribDivisor(0, INT_MAX);
    glEnableVertexAttribArray(0);
  }
  const Finally restore([&] {
    if (needs_spare) glDisableVertexAttribArray(0);
    // The scratch array must not keep a deleted buffer alive.
    glBindBuffer(GL_ARRAY_BUFFER, 0);
    glBindBuffer(GL_ELEMENT_ARRAY_BUFFER, 0);
    for (const Layout::Variable& input : inputs) {
      for (int location = input.location; location < input.location + input.type.columns;
           ++location) {
        glDisableVertexAttribArray(static_cast<GLuint>(location));
        glVertexAttribPointer(static_cast<GLuint>(location), 4, GL_FLOAT, GL_FALSE, 0, nullptr);
      }
    }
    glBindVertexArray(static_cast<GLuint>(vertex_array));
  });

  std::optional<std::size_t> vertices = mesh.vertex_count;
  for_each_attribute(mesh, ports, [&](const Attribute& attribute) {
    const bool is_per_vertex = attribute.stream.rate == Rate::per_vertex;
    if (is_per_vertex && !vertices) vertices = attribute.count;
    const std::size_t needed = is_per_vertex ? *vertices : instances;
    if (attribute.count < needed ||
        (is_per_vertex && !mesh.vertex_count && attribute.count != needed)) {
      throw Error(concat("the mesh has ", attribute.count, " values for input ", attribute.port,
                         ", but ", needed, is_per_vertex ? " vertices" : " instances"));
    }
    point_at(attribute, ports[attribute.port], inputs[attribute.port]);
  });
  issue_draw(mesh, vertices, instances);
}

}  // namespace shale::gl::detail
