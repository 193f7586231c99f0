// Pipelines, which draw meshes to render targets. A copy of one is the same pipeline.
#pragma once
#include "shale/detail/hide_macros.def"

#include "shale/gl/draw_state.hpp"
#include "shale/gl/mesh.hpp"
#include "shale/gl/render_target.hpp"

namespace shale::gl {

namespace detail {
class PipelineData;
}

/// A vertex and a fragment shader, compiled together and uploaded.
class Pipeline {
 public:
  Pipeline(const Program& vertex, const Program& fragment, Target target = Target::glsl330,
           const Options& options = {}, CallSite site = {});
  /// A pass over the whole target. The shader takes nothing, or one Vec2 from 0 to 1.
  explicit Pipeline(const Program& fragment, Target target = Target::glsl330,
                    const Options& options = {}, CallSite site = {});

  /// Selects the program and its resources, and uploads what has changed, for the application's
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

  /// The vertex shader as it was uploaded, with its text and layout.
  [[nodiscard]] const Shader& vertex() const;
  /// The fragment shader as it was uploaded, with its text and layout.
  [[nodiscard]] const Shader& fragment() const;

 private:
  detail::Shared<detail::PipelineData> data_;
};

/// Runs a fragment shader that takes nothing or one Vec2 (0 to 1) and returns a Vec4.
Image render(const Program& fragment, int width, int height, Target target = Target::glsl330,
             const Options& options = {}, CallSite site = {});

}  // namespace shale::gl

#include "shale/detail/restore_macros.def"
