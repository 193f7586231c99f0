// Drawing: meshes, render targets and pipelines. A copy of any of them is the same object.
#pragma once

#include "shale/gl/buffer.hpp"

namespace shale::gl {

namespace detail {

struct MeshData;
struct TargetData;
class PipelineData;

/// What `T` is made of, where its C++ type says so.
enum class Numbers : std::uint8_t { as_in_shader, floats, ints, uints };

template <class T>
constexpr Numbers numbers_in() {
  static_assert(!std::is_arithmetic_v<T> || sizeof(T) == 4,
                "vertex data is made of float, int32_t and uint32_t");
  if constexpr (requires { typename T::value_type; }) return numbers_in<typename T::value_type>();
  if constexpr (std::is_same_v<T, float>) return Numbers::floats;
  if constexpr (std::is_integral_v<T>) return std::is_signed_v<T> ? Numbers::ints : Numbers::uints;
  return Numbers::as_in_shader;
}

}  // namespace detail

enum class Primitive : std::uint8_t { triangles, triangle_strip, lines, points };
enum class Rate : std::uint8_t { per_vertex, per_instance };

/// Vertex data for a vertex shader's inputs, in order.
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
  Mesh& set_indices(const std::vector<std::uint32_t>& indices);
  /// Draws only this many vertices. A mesh with no vertex data needs it.
  Mesh& set_vertex_count(std::size_t count);

  [[nodiscard]] const detail::MeshData& shale_data() const { return *data_; }

 private:
  Mesh& add_elements(const detail::Elements& elements, detail::Numbers numbers, Rate rate);
  detail::Shared<detail::MeshData> data_;
};

/// Colour textures of 32-bit floats and a depth texture, to draw to and then to sample or read.
class RenderTarget {
 public:
  /// The colours start as zero and the depth as 1. Its textures clamp and filter linearly.
  RenderTarget(int width, int height, int colours = 1, CallSite site = {});
  /// Draws to textures that exist already. They must be of one size, and keep it.
  explicit RenderTarget(const std::vector<Texture2D>& colours, CallSite site = {});

  [[nodiscard]] int width() const;
  [[nodiscard]] int height() const;
  [[nodiscard]] const Texture2D& colour(int index = 0, CallSite site = {}) const;
  [[nodiscard]] const ShadowTexture2D& depth() const;
  void clear(Image::Pixel colour = {0, 0, 0, 0}, float depth = 1) const;
  [[nodiscard]] Image read(int index = 0, CallSite site = {}) const;

  [[nodiscard]] detail::TargetData& shale_data() const { return *data_; }

 private:
  detail::Shared<detail::TargetData> data_;
};

enum class Blend : std::uint8_t { none, alpha, add };

struct DrawState {
  /// Keeps the nearer fragment.
  bool depth_test = true;
  /// Drops triangles that are clockwise on the screen.
  bool cull_back_faces = false;
  Blend blend = Blend::none;
  std::size_t instances = 1;
};

/// A vertex and a fragment shader, compiled together and uploaded.
class Pipeline {
 public:
  Pipeline(const Program& vertex, const Program& fragment, Target target = Target::glsl330,
           const Options& options = {}, CallSite site = {});
  /// A pass over the whole target. The shader takes nothing, or one Vec2 from 0 to 1.
  explicit Pipeline(const Program& fragment, Target target = Target::glsl330,
                    const Options& options = {}, CallSite site = {});

  /// Selects the program and its textures, and uploads what has changed, for the application's
  /// own draw calls. `vertex().layout().inputs` has the attribute locations.
  void bind() const;
  /// Selects no program. On ARB this also disables the two program stages.
  void unbind() const;

  /// These restore the GL state that they change, apart from what bind() changes.
  void draw(const Mesh& mesh, const RenderTarget& target, const DrawState& state = {},
            CallSite site = {}) const;
  /// Draws to the application's framebuffer and viewport.
  void draw(const Mesh& mesh, const DrawState& state = {}, CallSite site = {}) const;
  /// Draws the pass of a pipeline that was made from a fragment shader alone.
  void draw(const RenderTarget& target, Blend blend = Blend::none, CallSite site = {}) const;

  /// Delivers the lines of debug_print from the application's own draw calls. draw() does it
  /// itself.
  void flush_prints() const;

  /// The Shaders that were uploaded.
  [[nodiscard]] const Shader& vertex() const;
  [[nodiscard]] const Shader& fragment() const;

 private:
  detail::Shared<detail::PipelineData> data_;
};

/// Runs a fragment shader that takes nothing or one Vec2 (0 to 1) and returns a Vec4.
Image render(const Program& fragment, int width, int height, Target target = Target::glsl330,
             const Options& options = {}, CallSite site = {});

/// The GL texture object, brought up to date, for the application's own calls.
unsigned gl_name(const AnyTexture& texture);

}  // namespace shale::gl
