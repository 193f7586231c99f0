// Vertex data and indices.
#pragma once
#include "shale/detail/hide_macros.def"

#include "shale/gl/buffer.hpp"

namespace shale::gl {

namespace detail {

struct MeshData;

/// What `T` is made of, where its C++ type says so.
enum class Numbers : std::uint8_t { as_in_shader, floats, ints, uints };

template <class T>
constexpr Numbers numbers_in() {
  static_assert(!std::is_arithmetic_v<T> || sizeof(T) == 4,
                "vertex data is made of float, int32_t and uint32_t; add_packed takes any other");
  if constexpr (requires { typename T::value_type; }) return numbers_in<typename T::value_type>();
  if constexpr (std::is_same_v<T, float>) return Numbers::floats;
  if constexpr (std::is_integral_v<T>) return std::is_signed_v<T> ? Numbers::ints : Numbers::uints;
  return Numbers::as_in_shader;
}

template <class T>
concept MeshIndex = std::is_same_v<T, std::uint16_t> || std::is_same_v<T, std::uint32_t>;

}  // namespace detail

/// What a mesh's vertices are joined into.
enum class Primitive : std::uint8_t { triangles, triangle_strip, lines, points };
/// Whether a mesh's data has an element for each vertex, or for each instance.
enum class Rate : std::uint8_t { per_vertex, per_instance };

/// How a number is stored in a vertex. A shader reads `unorm` as 0 to 1 and `snorm` as -1 to 1.
/// The last two hold x, y, z and w in one 32-bit word, with x in its lowest 10 bits.
enum class Encoding : std::uint8_t {
  f32,
  f16,
  i32,
  u32,
  i16,
  u16,
  i8,
  u8,
  snorm16,
  unorm16,
  snorm8,
  unorm8,
  snorm10_10_10_2,
  unorm10_10_10_2
};

/// Where one input of a vertex shader lies in a vertex, and how it is stored.
struct VertexField {
  /// How each component is stored.
  Encoding encoding = Encoding::f32;
  /// From 1 to 4, or all of a matrix's. Those that the input has beyond them are 0, and w is 1.
  int components = 4;
  /// In bytes from the start of the vertex.
  std::size_t offset = 0;
};

/// Vertex data for a vertex shader's inputs, in order. A copy is the same mesh.
class Mesh {
 public:
  explicit Mesh(Primitive primitive = Primitive::triangles);

  /// Supplies the next inputs. An element that is one number supplies one input, with as many
  /// elements to a vertex as it has components. Any other element supplies as many inputs as fit
  /// in it, so a struct can hold them all.
  template <class T>
  Mesh& add(const View<T>& elements, Rate rate = Rate::per_vertex) {
    return add_elements(elements.shale_elements, detail::numbers_in<T>(), rate);
  }
  template <class T>
  Mesh& add(const std::vector<T>& elements, Rate rate = Rate::per_vertex) {
    return add(Buffer<T>(elements), rate);
  }

  /// Supplies one input for each field. An element is a vertex, unless it is a single number: then
  /// a vertex is as many of them as the fields reach over.
  template <class T>
  Mesh& add_packed(const View<T>& elements, const std::vector<VertexField>& fields,
                   Rate rate = Rate::per_vertex, CallSite site = {}) {
    return add_fields(elements.shale_elements, std::is_arithmetic_v<T>, fields, rate, site);
  }
  template <class T>
  Mesh& add_packed(const std::vector<T>& elements, const std::vector<VertexField>& fields,
                   Rate rate = Rate::per_vertex, CallSite site = {}) {
    static_assert(std::is_trivially_copyable_v<T>, "a vertex is plain C++ data");
    return add_fields(detail::make_buffer(elements.data(), elements.size(), sizeof(T), site),
                      std::is_arithmetic_v<T>, fields, rate, site);
  }

  /// Draws the vertices that these name, in their order.
  Mesh& set_indices(const std::vector<std::uint32_t>& indices);
  template <detail::MeshIndex T>
  Mesh& set_indices(const std::vector<T>& indices, CallSite site = {}) {
    return set_indices(Buffer<T>(indices, site), site);
  }
  /// Later writes to the buffer change the mesh. Indices that a kernel or the application's own
  /// calls may have written are not checked against the vertices.
  template <detail::MeshIndex T>
  Mesh& set_indices(const View<T>& indices, CallSite site = {}) {
    return use_indices(indices.shale_elements, site);
  }
  /// Draws only this many vertices. A mesh with no vertex data needs it.
  Mesh& set_vertex_count(std::size_t count);

  /// Another mesh on the same buffers, which draws `count` indices from `first` on, or that many
  /// vertices if there are no indices. `base_vertex` is added to each index.
  [[nodiscard]] Mesh range(std::size_t first, std::size_t count, std::size_t base_vertex = 0,
                           CallSite site = {}) const;

  [[nodiscard]] const detail::MeshData& shale_data() const { return *data_; }

 private:
  Mesh& add_elements(const detail::Elements& elements, detail::Numbers numbers, Rate rate);
  Mesh& add_fields(const detail::Elements& elements, bool are_numbers,
                   const std::vector<VertexField>& fields, Rate rate, CallSite site);
  Mesh& use_indices(const detail::Elements& indices, CallSite site);
  detail::Shared<detail::MeshData> data_;
};

}  // namespace shale::gl

#include "shale/detail/restore_macros.def"
