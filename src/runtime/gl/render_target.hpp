#pragma once

#include "runtime/gl/draw_state.hpp"
#include "runtime/gl/texture.hpp"
#include "shale/gl/pipeline.hpp"

namespace shale::gl::detail {

struct TargetData {
  TargetData(Device& device, std::vector<Texture2D> colour_textures);

  [[nodiscard]] Surface surface() const {
    return {width, height, 1, static_cast<GLuint>(colours.size())};
  }
  [[nodiscard]] ScopedBinding bind() const;
  /// While it is bound: selects the colours whose bits are set, and notes them as written.
  void prepare_drawing(unsigned written_colours);
  void clear(unsigned cleared_colours, Image::Pixel colour, float far);

  int width, height;
  std::vector<Texture2D> colours;
  ShadowTexture2D depth;
  Object framebuffer;
};

}  // namespace shale::gl::detail
