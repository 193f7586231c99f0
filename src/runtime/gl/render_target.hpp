#pragma once

#include <variant>

#include "runtime/gl/framebuffer.hpp"
#include "shale/gl/render_target.hpp"

namespace shale::gl::detail {

class TargetData : public Framebuffer {
 public:
  using Framebuffer::Framebuffer;

  /// What the accessors give for each colour and for the depth, with its own type where that is a
  /// plain 2D one.
  using Shown = std::variant<AnyTexture, Texture2D, Texture<TextureKind::int2d>,
                             Texture<TextureKind::uint2d>, ShadowTexture2D>;
  std::vector<Shown> shown_colours;
  std::optional<Shown> shown_depth;
};

}  // namespace shale::gl::detail
