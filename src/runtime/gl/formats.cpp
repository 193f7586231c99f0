#include "runtime/gl/formats.hpp"

namespace shale::gl::detail {

TextureTarget target_of(TextureKind kind) {
  if (is_cube(kind) && is_array(kind)) {
    return {GL_TEXTURE_CUBE_MAP_ARRAY, GL_TEXTURE_BINDING_CUBE_MAP_ARRAY,
            GL_MAX_CUBE_MAP_TEXTURE_SIZE};
  }
  if (is_cube(kind))
    return {GL_TEXTURE_CUBE_MAP, GL_TEXTURE_BINDING_CUBE_MAP, GL_MAX_CUBE_MAP_TEXTURE_SIZE};
  if (is_array(kind))
    return {GL_TEXTURE_2D_ARRAY, GL_TEXTURE_BINDING_2D_ARRAY, GL_MAX_TEXTURE_SIZE};
  if (has_samples(kind))
    return {GL_TEXTURE_2D_MULTISAMPLE, GL_TEXTURE_BINDING_2D_MULTISAMPLE, GL_MAX_TEXTURE_SIZE};
  if (dimensions(kind) == 1) return {GL_TEXTURE_1D, GL_TEXTURE_BINDING_1D, GL_MAX_TEXTURE_SIZE};
  if (dimensions(kind) == 2) return {GL_TEXTURE_2D, GL_TEXTURE_BINDING_2D, GL_MAX_TEXTURE_SIZE};
  return {GL_TEXTURE_3D, GL_TEXTURE_BINDING_3D, GL_MAX_3D_TEXTURE_SIZE};
}

GLenum internal_format(TexelFormat format) {
  switch (format) {
    case TexelFormat::r8: return GL_R8;
    case TexelFormat::rg8: return GL_RG8;
    case TexelFormat::rgba8: return GL_RGBA8;
    case TexelFormat::srgb8_alpha8: return GL_SRGB8_ALPHA8;
    case TexelFormat::r16: return GL_R16;
    case TexelFormat::rg16: return GL_RG16;
    case TexelFormat::rgba16: return GL_RGBA16;
    case TexelFormat::rgba8_snorm: return GL_RGBA8_SNORM;
    case TexelFormat::r16f: return GL_R16F;
    case TexelFormat::rg16f: return GL_RG16F;
    case TexelFormat::rgba16f: return GL_RGBA16F;
    case TexelFormat::r32f: return GL_R32F;
    case TexelFormat::rg32f: return GL_RG32F;
    case TexelFormat::rgba32f: return GL_RGBA32F;
    case TexelFormat::r32i: return GL_R32I;
    case TexelFormat::rgba32i: return GL_RGBA32I;
    case TexelFormat::r8ui: return GL_R8UI;
    case TexelFormat::r16ui: return GL_R16UI;
    case TexelFormat::r32ui: return GL_R32UI;
    case TexelFormat::rg32ui: return GL_RG32UI;
    case TexelFormat::rgba8ui: return GL_RGBA8UI;
    case TexelFormat::rgba16ui: return GL_RGBA16UI;
    case TexelFormat::rgba32ui: return GL_RGBA32UI;
    case TexelFormat::rgb10_a2: return GL_RGB10_A2;
    case TexelFormat::r11g11b10f: return GL_R11F_G11F_B10F;
    case TexelFormat::depth16: return GL_DEPTH_COMPONENT16;
    case TexelFormat::depth24: return GL_DEPTH_COMPONENT24;
    case TexelFormat::depth32f: return GL_DEPTH_COMPONENT32F;
    case TexelFormat::depth24_stencil8: return GL_DEPTH24_STENCIL8;
  }
  throw Error(concat(static_cast<int>(format), " is not a TexelFormat"));
}

std::optional<TexelFormat> format_for(GLenum internal) {
  for (const ir::FormatInfo& row : ir::format_table) {
    if (internal_format(row.format) == internal) return row.format;
  }
  return std::nullopt;
}

TexelFormat stored_format(const TextureData& texture) {
  return is_shadow(texture.kind) && !ir::info(texture.format).is_depth ? TexelFormat::depth32f
                                                                       : texture.format;
}

GLenum attachment_point(TexelFormat format, GLuint index) {
  if (!ir::info(format).is_depth) return GL_COLOR_ATTACHMENT0 + index;
  return holds_stencil(format) ? GL_DEPTH_STENCIL_ATTACHMENT : GL_DEPTH_ATTACHMENT;
}

void check_suits(const TextureData& texture, TexelFormat format) {
  const ir::FormatInfo& info = ir::info(format);
  const ImageType type = image_type(texture.kind);
  const bool is_volume = type.dimensions == 3 && !type.is_cube;
  if (info.scalar == type.scalar && (info.is_depth ? !is_volume : !type.is_shadow)) return;
  throw Error(concat(describe_texture(texture), " is a ", type_name(texture.kind),
                     ", and the format ", info.name, " does not suit that"));
}

std::string describe_texture(const TextureData& texture) {
  return concat("texture ", in_quotes(texture.name));
}

}  // namespace shale::gl::detail
