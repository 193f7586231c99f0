// OpenGL's names for the kinds of texture and the formats of their texels.
#pragma once

#include "runtime/gl/device.hpp"

namespace shale::gl::detail {

using resource::TexelFormat;

struct TextureTarget {
  GLenum target, binding, size_limit;
};
TextureTarget target_of(TextureKind kind);
inline bool has_samples(TextureKind kind) { return image_type(kind).is_multisampled; }

GLenum internal_format(TexelFormat format);
/// Nothing for one that has no TexelFormat, such as a compressed one.
std::optional<TexelFormat> format_for(GLenum internal);
/// The format that a device keeps the texture in: always a depth for a shadow texture.
TexelFormat stored_format(const TextureData& texture);
inline bool holds_stencil(TexelFormat format) { return format == TexelFormat::depth24_stencil8; }
/// Where a framebuffer has a texture of this format, if as a colour then as colour `index`.
GLenum attachment_point(TexelFormat format, GLuint index = 0);
/// Throws unless a texture of this kind can be read from texels of this format.
void check_suits(const TextureData& texture, TexelFormat format);

/// "texture "albedo"", for messages.
std::string describe_texture(const TextureData& texture);

}  // namespace shale::gl::detail
