#pragma once

#include "gl/texture.hpp"
#include "shale/gl/pipeline.hpp"

namespace shale::gl::detail {

/// The least number that OpenGL 3.3 promises.
inline constexpr int most_colours = 8;

struct TargetData {
  TargetData(Device& device, std::vector<Texture2D> colour_textures);

  [[nodiscard]] ScopedBinding bind() const;
  /// While it is bound: selects the colours whose bits are set, and notes them as written.
  void prepare_drawing(unsigned written_colours);
  void clear(unsigned cleared_colours, Image::Pixel colour, float far);

  int width, height;
  std::vector<Texture2D> colours;
  ShadowTexture2D depth;
  Object framebuffer;
};

/// Sets the fixed-function state for a draw, and puts the application's back afterwards.
class ScopedDrawState {
 public:
  /// With a `target`, it also sets the viewport and sets aside masks, scissor and wireframe.
  ScopedDrawState(const Device& device, const DrawState& state, const TargetData* target);
  ScopedDrawState(const ScopedDrawState&) = delete;
  ScopedDrawState& operator=(const ScopedDrawState&) = delete;
  ~ScopedDrawState();

 private:
  void set(GLenum capability, bool is_on);

  std::array<std::pair<GLenum, bool>, 12> changed_{};
  std::size_t changed_count_ = 0;
  bool has_target_;
  GLint viewport_[4] = {}, polygon_modes_[2] = {};
  GLdouble depth_range_[2] = {};
  GLint depth_function_, cull_face_, front_face_, blend_[6] = {};
  GLboolean depth_mask_ = GL_TRUE, colour_masks_[most_colours][4] = {};
};

}  // namespace shale::gl::detail
