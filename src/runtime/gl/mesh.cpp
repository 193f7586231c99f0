#include "runtime/gl/mesh.hpp"

#include <algorithm>
#include <climits>

namespace shale::gl {
namespace detail {
namespace {

/// Where one input's numbers lie in its stream.
struct Attribute {
  const MeshData::Stream& stream;
  std::size_t port, offset, stride, count;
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

GLenum number_type(Numbers numbers, const Port& port) {
  const ScalarType scalar = port.type.scalar;
  if (numbers == Numbers::floats && scalar != ScalarType::f32)
    throw Error(
        concat("the mesh gives floats for the vertex shader's input ", describe_port(port)));
  if (numbers == Numbers::as_in_shader)
    numbers = scalar == ScalarType::f32   ? Numbers::floats
              : scalar == ScalarType::i32 ? Numbers::ints
                                          : Numbers::uints;
  return numbers == Numbers::floats ? GL_FLOAT
         : numbers == Numbers::ints ? GL_INT
                                    : GL_UNSIGNED_INT;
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
  attribute.stream.elements.buffer->object.device().use();
  glBindBuffer(GL_ARRAY_BUFFER, attribute.stream.elements.buffer->object.name());
  const GLenum type = number_type(attribute.stream.numbers, port);
  constexpr std::size_t longest_stride = 2048;  // all that OpenGL promises
  if (attribute.stride > longest_stride) {
    throw Error(concat("a mesh's vertices can be at most ", longest_stride,
                       " bytes apart, and these are ", attribute.stride));
  }
  const auto stride = static_cast<GLsizei>(attribute.stride);
  for (unsigned c = 0; c < input.type.columns; ++c) {
    const GLuint location = static_cast<GLuint>(input.location) + c;
    const auto* offset =
        reinterpret_cast<const void*>(attribute.offset + std::size_t{4} * c * input.type.rows);
    if (input.type.scalar == ScalarType::f32) {
      glVertexAttribPointer(location, input.type.rows, type, GL_FALSE, stride, offset);
    } else {
      glVertexAttribIPointer(location, input.type.rows, type, stride, offset);
    }
    glVertexAttribDivisor(location, attribute.stream.rate == Rate::per_instance ? 1 : 0);
    glEnableVertexAttribArray(location);
  }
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
  if (!vertices && !mesh.indices)
    throw Error("this mesh has no vertex data, so it needs set_vertex_count() or set_indices()");
  if (vertices > INT_MAX || instances > INT_MAX)
    throw Error("a draw has at most 2147483647 vertices, and as many instances");

  const GLenum mode = mode_of(mesh.primitive);
  if (!mesh.indices)
    return glDrawArraysInstanced(mode, 0, static_cast<GLsizei>(*vertices),
                                 static_cast<GLsizei>(instances));
  if (vertices && mesh.indices->count > 0 && mesh.highest_index >= *vertices) {
    throw Error(concat("the mesh has the index ", mesh.highest_index, ", but only ", *vertices,
                       " vertices"));
  }
  mesh.indices->buffer->object.device().use();
  glBindBuffer(GL_ELEMENT_ARRAY_BUFFER, mesh.indices->buffer->object.name());
  glDrawElementsInstanced(mode, static_cast<GLsizei>(mesh.indices->count), GL_UNSIGNED_INT, nullptr,
                          static_cast<GLsizei>(instances));
}

}  // namespace detail

Mesh::Mesh(Primitive primitive) : data_(std::make_shared<detail::MeshData>()) {
  data_->primitive = primitive;
}

Mesh& Mesh::add_elements(const detail::Elements& elements, detail::Numbers numbers, Rate rate) {
  data_->streams.push_back({elements, numbers, rate});
  return *this;
}

Mesh& Mesh::set_indices(const std::vector<std::uint32_t>& indices) {
  data_->indices = Buffer<std::uint32_t>(indices).shale_elements;
  data_->highest_index = indices.empty() ? 0 : std::ranges::max(indices);
  return *this;
}

Mesh& Mesh::set_vertex_count(std::size_t count) {
  data_->vertex_count = count;
  return *this;
}

}  // namespace shale::gl
