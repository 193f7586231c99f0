// What a pipeline draws to.
#pragma once

#include <optional>

#include "shale/gl/textures.hpp"

namespace shale::gl {

namespace detail {
class TargetData;
}

/// The textures that a RenderTarget makes for itself.
struct TargetFormats {
  /// Up to 8. With none, only depth is drawn.
  std::vector<resource::TexelFormat> colours = {resource::TexelFormat::rgba32f};
  /// `std::nullopt` for a target with no depth.
  std::optional<resource::TexelFormat> depth = resource::TexelFormat::depth32f;
  /// The least for each pixel. The target's textures are then the resolved ones.
  int samples = 1;
};

/// Colour textures and a depth texture, to draw to and then to sample or read. A copy is the same
/// target.
class RenderTarget {
 public:
  /// Of 32-bit floats. The colours start as zero and the depth as 1. Its textures clamp and filter
  /// linearly.
  RenderTarget(int width, int height, int colours = 1, CallSite site = {});
  RenderTarget(int width, int height, const TargetFormats& formats, CallSite site = {});
  /// Draws to textures that exist already, and to a depth of its own. They must be of one size, and
  /// keep it.
  explicit RenderTarget(const std::vector<Texture2D>& colours, CallSite site = {});
  /// Draws to layers, faces or levels of any textures, which targets may share. It clears nothing.
  [[nodiscard]] static RenderTarget onto(const std::vector<Attachment>& colours,
                                         const std::optional<Attachment>& depth = std::nullopt,
                                         CallSite site = {});

  /// In pixels.
  [[nodiscard]] int width() const;
  /// In pixels.
  [[nodiscard]] int height() const;
  /// For each pixel.
  [[nodiscard]] int samples() const;
  /// It must be a Texture2D, and the depth a ShadowTexture2D.
  [[nodiscard]] const Texture2D& colour(int index = 0, CallSite site = {}) const;
  /// The depths, as a shadow map for later passes.
  [[nodiscard]] const ShadowTexture2D& depth() const;
  /// A colour of integers: `colour_as<UTexture2D>(1)`.
  template <class T>
  [[nodiscard]] const T& colour_as(int index = 0, CallSite site = {}) const {
    constexpr TextureKind kind = kind_of(static_cast<const T*>(nullptr));
    static_assert(
        kind == TextureKind::int2d || kind == TextureKind::uint2d || kind == TextureKind::d2,
        "a target's own colours are Texture2D, ITexture2D or UTexture2D");
    return static_cast<const T&>(colour_of_kind(index, kind, site));
  }

  /// Clears every colour, the depth, and the stencil to 0.
  void clear(Image::Pixel colour = {0, 0, 0, 0}, float depth = 1) const;
  /// Clears one colour, and nothing else.
  void clear_colour(int index, Image::Pixel colour = {0, 0, 0, 0}, CallSite site = {}) const;
  /// Clears the depth, and nothing else.
  void clear_depth(float depth = 1, CallSite site = {}) const;
  /// Clears the stencil, and nothing else.
  void clear_stencil(std::uint8_t stencil = 0, CallSite site = {}) const;
  /// Copies one colour from the GPU, waiting for the draws to it.
  [[nodiscard]] Image read(int index = 0, CallSite site = {}) const;

  [[nodiscard]] detail::TargetData& shale_data() const { return *data_; }

 private:
  RenderTarget() = default;
  template <TextureKind K>
  static constexpr TextureKind kind_of(const Texture<K>* /*texture*/) {
    return K;
  }
  [[nodiscard]] const AnyTexture& colour_of_kind(int index, TextureKind kind, CallSite site) const;

  detail::Shared<detail::TargetData> data_;
};

}  // namespace shale::gl
