// GL has no transfers for a multisampled texture, so its texels move by draws and blits.
#pragma once

#include "runtime/gl/texels.hpp"

namespace shale::gl::detail {

/// A GL texture, and what it holds.
struct StoredTexture {
  GLuint name;
  TextureStorage storage;
};

/// Attaches one layer, or `all_layers`, to the framebuffer that is bound to `framebuffer`.
void attach(GLenum framebuffer, GLenum point, const StoredTexture& texture, int layer = 0,
            int level = 0);

// These leave all of the application's state as it was. An image stands for one sample.
/// With no images, every sample becomes zero.
void upload_samples(Device& device, const StoredTexture& texture, std::span<const Image> samples);
std::vector<Image> download_samples(Device& device, const StoredTexture& texture);
/// Averages colours, and takes one sample of a depth.
void resolve_samples(Device& device, const StoredTexture& from, const StoredTexture& to,
                     int layer = 0, int level = 0);

}  // namespace shale::gl::detail
