// Moves texels between the host's images and the texture that is bound.
#pragma once

#include "runtime/gl/formats.hpp"
#include "shale/gl/textures.hpp"

namespace shale::gl::detail {

struct TexelPlace {
  int x = 0, y = 0, layer = 0, level = 0;
};

/// All that fixes the memory of a texture. A multisampled one counts its samples as layers.
struct TextureStorage {
  TextureKind kind = TextureKind::d2;
  TexelFormat format = TexelFormat::rgba32f;
  int width = 0, height = 0, layers = 0, levels = 0;

  /// The storage of one level alone.
  [[nodiscard]] TextureStorage at_level(int level) const;
  /// How many levels there are down to one texel.
  [[nodiscard]] int most_levels() const;
  bool operator==(const TextureStorage&) const = default;
};

/// Gives the levels from `first_level` on memory, whose contents are undefined. Returns false if
/// the driver has none.
[[nodiscard]] bool define_levels(const Device& device, const TextureStorage& storage,
                                 int first_level);

// These are not for a multisampled texture. An image holds what a shader reads.
void upload_texels(const Device& device, const TextureStorage& storage, const Image& image,
                   const TexelPlace& place);
void zero_texels(const Device& device, const TextureStorage& storage);
std::vector<Image> download_texels(const Device& device, const TextureStorage& storage, int level);

}  // namespace shale::gl::detail
