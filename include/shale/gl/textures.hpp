// Textures whose texels are on the device: made there, resolved there, or the application's own.
#pragma once

#include "shale/gl/context.hpp"
#include "shale/texel_format.hpp"

namespace shale::gl {

/// As an Attachment's layer: each primitive goes to the layer that its vertex shader chooses.
inline constexpr int all_layers = -1;

/// One image of a texture, to draw to. A layer is also a cube's face or a 3D texture's slice.
struct Attachment {
  Attachment(AnyTexture its_texture, int its_layer = 0, int its_level = 0)
      : texture(std::move(its_texture)), layer(its_layer), level(its_level) {}
  /// What is drawn to.
  AnyTexture texture;
  /// Which of its images. The layer may be `all_layers`.
  int layer, level;
};

/// Replaces a texture's contents with zeros that take no memory on the host. A cube has six layers,
/// which may be left unsaid, and a multisampled texture's `layers` are its samples. With one level,
/// a sampler with `mipmaps` still has the smaller ones made from it.
void allocate(const AnyTexture& texture, resource::TexelFormat format, int width, int height,
              int layers = 1, int levels = 1, CallSite site = {});

/// Makes the application's own GL texture the contents of `texture`, with no copy, until `update`
/// gives it others. Shale never deletes it or changes its parameters. Call this again after
/// changing its size, or before reading with `image()` what your own calls have written.
void wrap(const AnyTexture& texture, unsigned gl_texture, CallSite site = {});

/// Averages the samples of a multisampled texture into an image of the same size and format. Of a
/// depth it takes one sample.
void resolve(const AnyTexture& samples, const Attachment& result, CallSite site = {});

/// The GL texture object, brought up to date, for the application's own calls.
unsigned gl_name(const AnyTexture& texture);

}  // namespace shale::gl
