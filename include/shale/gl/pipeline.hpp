// Drawing: meshes, render targets and pipelines. A copy of any of them is the same object.
#pragma once

#include "shale/gl/draw_state.hpp"
#include "shale/gl/mesh.hpp"

namespace shale::gl {

namespace detail {

struct TargetData;
class PipelineData;

}  // namespace detail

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
  /// The pass lies at a depth of 0.5, so most want `depth_test = false`.
  void draw(const RenderTarget& target, const DrawState& state, CallSite site = {}) const;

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
