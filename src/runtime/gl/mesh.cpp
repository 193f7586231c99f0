#include "runtime/gl/mesh.hpp"

#include <algorithm>
#include <climits>

namespace shale::gl {
namespace detail {
namespace {

template <class Index>
std::uint32_t highest_in(const Elements& indices) {
  std::array<Index, 4096> chunk;
  Index highest = 0;
  for (std::size_t first = 0; first < indices.count; first += chunk.size()) {
    const std::size_t count = std::min(chunk.size(), indices.count - first);
    read(slice(indices, first, count, 1), chunk.data());
    highest = std::max(highest, *std::max_element(chunk.data(), chunk.data() + count));
  }
  return highest;
}

/// The offset of the byte after the field.
std::size_t end_of_field(const VertexField& field) {
  const EncodingInfo info = info_of(field.encoding);
  if (info.shares_word ? field.components != 3 && field.components != 4
                       : field.components < 1 || field.components > 16)
    throw Error(
        concat("a vertex field of ", info.name, " cannot have ", field.components, " components"));
  if (field.offset % info.bytes != 0 || field.offset > INT_MAX) {
    throw Error(concat("a vertex field of ", info.name, " lies at a multiple of ", info.bytes,
                       " bytes within its vertex, not at ", std::to_string(field.offset)));
  }
  return field.offset +
         info.bytes * static_cast<std::size_t>(info.shares_word ? 1 : field.components);
}

}  // namespace

EncodingInfo info_of(Encoding encoding) {
  switch (encoding) {
    case Encoding::f32: return {"f32", GL_FLOAT, 4};
    case Encoding::f16: return {"f16", GL_HALF_FLOAT, 2};
    case Encoding::i32: return {"i32", GL_INT, 4, true};
    case Encoding::u32: return {"u32", GL_UNSIGNED_INT, 4, true};
    case Encoding::i16: return {"i16", GL_SHORT, 2, true};
    case Encoding::u16: return {"u16", GL_UNSIGNED_SHORT, 2, true};
    case Encoding::i8: return {"i8", GL_BYTE, 1, true};
    case Encoding::u8: return {"u8", GL_UNSIGNED_BYTE, 1, true};
    case Encoding::snorm16: return {"snorm16", GL_SHORT, 2, false, true};
    case Encoding::unorm16: return {"unorm16", GL_UNSIGNED_SHORT, 2, false, true};
    case Encoding::snorm8: return {"snorm8", GL_BYTE, 1, false, true};
    case Encoding::unorm8: return {"unorm8", GL_UNSIGNED_BYTE, 1, false, true};
    case Encoding::snorm10_10_10_2:
      return {"snorm10_10_10_2", GL_INT_2_10_10_10_REV, 4, false, true, true};
    case Encoding::unorm10_10_10_2:
      return {"unorm10_10_10_2", GL_UNSIGNED_INT_2_10_10_10_REV, 4, false, true, true};
  }
  throw Error(concat(static_cast<int>(encoding), " is not a gl::Encoding"));
}

std::optional<std::uint32_t> MeshData::highest_index() const {
  const BufferData& buffer = *indices->buffer;
  if (indices->count == 0 || buffer.has_other_writers) return std::nullopt;
  if (highest_as_of != buffer.writes) {
    highest = indices->element_size == 2 ? highest_in<std::uint16_t>(*indices)
                                         : highest_in<std::uint32_t>(*indices);
    highest_as_of = buffer.writes;
  }
  return highest;
}

}  // namespace detail

Mesh::Mesh(Primitive primitive) : data_(std::make_shared<detail::MeshData>()) {
  data_->primitive = primitive;
}

Mesh& Mesh::add_elements(const detail::Elements& elements, detail::Numbers numbers, Rate rate) {
  data_->streams.push_back({elements, numbers, rate});
  return *this;
}

Mesh& Mesh::add_fields(const detail::Elements& elements, bool are_numbers,
                       const std::vector<VertexField>& fields, Rate rate, CallSite site) try {
  if (fields.empty()) throw Error("add_packed needs at least one field");
  std::size_t reach = 0;
  for (const VertexField& field : fields) reach = std::max(reach, detail::end_of_field(field));
  const std::size_t size = elements.element_size;
  const std::size_t together = (reach + size - 1) / size;
  if (together > 1 && !are_numbers)
    throw Error(concat("these fields reach over ", reach, " bytes, but a vertex has only ", size));
  if (together > 1 && (elements.stride != 1 || elements.count % together != 0)) {
    throw Error(concat(elements.count, " single numbers do not make whole, adjacent vertices of ",
                       together, " each"));
  }
  data_->streams.push_back(
      {elements, detail::Numbers::as_in_shader, rate, fields, together * size});
  return *this;
} catch (...) {
  rethrow_at(site);
}

Mesh& Mesh::set_indices(const std::vector<std::uint32_t>& indices) {
  set_indices(Buffer<std::uint32_t>(indices));
  data_->highest = indices.empty() ? 0 : std::ranges::max(indices);
  data_->highest_as_of = data_->indices->buffer->writes;
  return *this;
}

Mesh& Mesh::use_indices(const detail::Elements& indices, CallSite site) {
  if (indices.stride != 1)
    fail(site,
         concat("a mesh's indices must be adjacent, and this view's stride is ", indices.stride));
  data_->indices = indices;
  data_->highest_as_of.reset();
  data_->range.reset();
  return *this;
}

Mesh Mesh::range(std::size_t first, std::size_t count, std::size_t base_vertex,
                 CallSite site) const {
  const detail::MeshData& whole = *data_;
  // How many vertices a mesh has depends on the shader, so the draw checks that.
  const std::size_t available = whole.indices ? whole.indices->count
                                : whole.range ? whole.range->count
                                              : INT_MAX;
  if (first > available || count > available - first) {
    fail(site, concat("a range of ", std::to_string(count), " from ", std::to_string(first),
                      " on does not fit in ", available, whole.indices ? " indices" : " vertices"));
  }
  if (base_vertex > (whole.indices ? INT_MAX - whole.base_vertex : 0)) {
    fail(site, whole.indices ? "a base vertex is at most 2147483647"
                             : "a base vertex is added to indices, and this mesh has none");
  }
  Mesh part;
  *part.data_ = whole;
  if (whole.indices) {
    part.use_indices(detail::slice(*whole.indices, first, count, 1), site);
    part.data_->base_vertex += base_vertex;
  } else {
    part.data_->range = {first + (whole.range ? whole.range->first : 0), count};
  }
  return part;
}

Mesh& Mesh::set_vertex_count(std::size_t count) {
  data_->vertex_count = count;
  return *this;
}

}  // namespace shale::gl
