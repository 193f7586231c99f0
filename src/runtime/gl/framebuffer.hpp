// A GL framebuffer object, and the textures that are attached to it.
#pragma once

#include "runtime/gl/draw_state.hpp"
#include "runtime/gl/texture.hpp"

namespace shale::gl::detail {

/// The size of a level that is about to be written. Throws if there is no such layer or level.
TextureStorage check_place(DeviceTexture& copy, const TextureData& data, int layer, int level);

class Framebuffer {
 public:
  struct Slot {
    Attachment place;
    /// What holds the texels, and its copy.
    std::shared_ptr<TextureData> data;
    DeviceTexture* copy;
    /// Of the copy, when it was attached.
    std::uint64_t generation = 0;
    /// Where its samples are to be averaged, if anywhere.
    std::optional<AnyTexture> resolved = std::nullopt;
  };
  /// A bit for each colour, and this one.
  static constexpr unsigned depth_bit = 1U << most_colours;

  Framebuffer(Device& device, const std::vector<Attachment>& colour_places,
              const std::optional<Attachment>& depth_place);

  [[nodiscard]] Device& device() const { return object_.device(); }
  [[nodiscard]] const Surface& surface() const { return surface_; }
  [[nodiscard]] ScopedBinding bind() const;
  /// While it is bound: follows any change that the host has made to its textures.
  void update();
  /// While it is bound: selects the parts whose bits are set, and notes them as written.
  void select(unsigned written);
  /// Those of the depth and the stencil that are given are cleared too.
  void clear(unsigned cleared_colours, Image::Pixel colour, std::optional<float> far,
             std::optional<GLint> stencil);

  std::vector<Slot> colours;
  std::optional<Slot> depth;

 private:
  /// Returns whether it had to be attached anew.
  bool update(Slot& slot, std::optional<GLuint> colour);

  Object object_;
  Surface surface_;
  bool is_checked_ = false;
};

}  // namespace shale::gl::detail
