// Checks and carries out the calls of <shale/gl/textures.hpp>.
#include <algorithm>

#include "runtime/gl/framebuffer.hpp"

namespace shale::gl {
namespace detail {
namespace {

/// The copy of a texture that has texels of its own.
DeviceTexture& copy_to_replace(const AnyTexture& texture) {
  TextureData& data = *texture.shale_data();
  if (data.base != nullptr || !data.extents.empty())
    throw Error(
        concat(describe_texture(data), " only shows other textures, and has no texels of its own"));
  return DeviceTexture::of(Device::current(), data);
}

/// A storage image's format is part of every shader that uses it.
void check_new_format(const TextureData& data, TexelFormat format) {
  check_suits(data, format);
  if (!data.is_image || format == data.format) return;
  throw Error(concat("the storage image ", in_quotes(data.name), " is declared as ",
                     ir::info(data.format).name, ", and cannot hold ", ir::info(format).name));
}

/// Why a texture of its kind cannot have this size, or null.
const char* fault_in(const TextureStorage& size) {
  const ImageType type = image_type(size.kind);
  if (std::min({size.width, size.height, size.layers, size.levels}) < 1)
    return "each must be at least 1";
  if (std::max(size.width, size.height) > Image::max_size) return "no side can be over 16384";
  if (type.dimensions == 1 && size.height != 1) return "it is 1D, and so one row high";
  if (type.is_cube &&
      (size.width != size.height || (type.is_array ? size.layers % 6 != 0 : size.layers != 6)))
    return "a cube has six square faces";
  if (type.dimensions < 3 && !type.is_array && !type.is_multisampled && size.layers != 1)
    return "it has one layer";
  return size.levels > size.most_levels() ? "it has room for fewer levels" : nullptr;
}

void check_shape(const TextureData& data, const TextureStorage& size) {
  if (const char* fault = fault_in(size)) {
    throw Error(concat(describe_texture(data), " cannot be ", size.width, " x ", size.height, " x ",
                       size.layers, " with ", size.levels,
                       size.levels == 1 ? " level: " : " levels: ", fault));
  }
}

/// Asks GL about the texture that is bound.
class BoundTexture {
 public:
  explicit BoundTexture(TextureKind kind) : kind_(kind), target_(target_of(kind).target) {}

  [[nodiscard]] std::optional<TexelFormat> exact_format() const {
    return format_for(static_cast<GLenum>(get(GL_TEXTURE_INTERNAL_FORMAT)));
  }

  [[nodiscard]] TextureStorage storage() const {
    const int layers = has_samples(kind_)               ? get(GL_TEXTURE_SAMPLES)
                       : target_ == GL_TEXTURE_CUBE_MAP ? 6
                                                        : get(GL_TEXTURE_DEPTH);
    TextureStorage found{kind_,
                         exact_format().value_or(nearest_format()),
                         get(GL_TEXTURE_WIDTH),
                         get(GL_TEXTURE_HEIGHT),
                         layers,
                         1};
    if (has_samples(kind_) || found.width == 0) return found;
    GLint last = 0;
    glGetTexParameteriv(target_, GL_TEXTURE_MAX_LEVEL, &last);
    const int most = std::min(last, found.most_levels() - 1) + 1;
    while (found.levels < most && get(GL_TEXTURE_WIDTH, found.levels) > 0) ++found.levels;
    return found;
  }

 private:
  [[nodiscard]] GLint get(GLenum name, int level = 0) const {
    GLint value = 0;
    glGetTexLevelParameteriv(
        target_ == GL_TEXTURE_CUBE_MAP ? GL_TEXTURE_CUBE_MAP_POSITIVE_X : target_, level, name,
        &value);
    return value;
  }

  /// One that shaders read in the same way, and that holds all its values.
  [[nodiscard]] TexelFormat nearest_format() const {
    if (get(GL_TEXTURE_DEPTH_SIZE) > 0) return TexelFormat::depth32f;
    switch (get(GL_TEXTURE_INTERNAL_FORMAT)) {
      case GL_SRGB:
      case GL_SRGB8:
      case GL_SRGB_ALPHA:
      case GL_COMPRESSED_SRGB_S3TC_DXT1_EXT:
      case GL_COMPRESSED_SRGB_ALPHA_S3TC_DXT1_EXT:
      case GL_COMPRESSED_SRGB_ALPHA_S3TC_DXT3_EXT:
      case GL_COMPRESSED_SRGB_ALPHA_S3TC_DXT5_EXT:
      case GL_COMPRESSED_SRGB_ALPHA_BPTC_UNORM: return TexelFormat::srgb8_alpha8;
      default: break;
    }
    const GLint type = get(GL_TEXTURE_RED_TYPE);
    return type == GL_INT            ? TexelFormat::rgba32i
           : type == GL_UNSIGNED_INT ? TexelFormat::rgba32ui
                                     : TexelFormat::rgba32f;
  }

  TextureKind kind_;
  GLenum target_;
};

}  // namespace
}  // namespace detail

void allocate(const AnyTexture& texture, resource::TexelFormat format, int width, int height,
              int layers, int levels, CallSite site) try {
  detail::DeviceTexture& copy = detail::copy_to_replace(texture);
  if (detail::is_cube(texture.kind()) && layers == 1) layers = 6;
  const detail::TextureStorage storage{texture.kind(), format, width, height, layers, levels};
  detail::check_new_format(*texture.shale_data(), format);
  detail::check_shape(*texture.shale_data(), storage);
  copy.allocate(storage, true);
} catch (...) {
  rethrow_at(site);
}

void wrap(const AnyTexture& texture, unsigned gl_texture, CallSite site) try {
  detail::DeviceTexture& copy = detail::copy_to_replace(texture);
  const detail::TextureData& data = *texture.shale_data();
  if (glIsTexture(gl_texture) == GL_FALSE)
    throw Error(concat(gl_texture, " is not the name of a GL texture in this context"));
  const detail::TextureTarget target = detail::target_of(data.kind);
  const detail::ScopedBinding binding(glBindTexture, target.target, target.binding, gl_texture);
  if (static_cast<GLuint>(detail::get_integer(target.binding)) != gl_texture) {
    glGetError();
    throw Error(concat(detail::describe_texture(data), " is a ", type_name(data.kind),
                       ", and GL texture ", gl_texture, " was made for another target"));
  }
  const detail::BoundTexture bound(data.kind);
  const detail::TextureStorage storage = bound.storage();
  if (storage.width == 0)
    throw Error(concat("GL texture ", gl_texture, " has no texels in level 0"));
  detail::check_new_format(data, storage.format);
  detail::check_shape(data, storage);
  copy.adopt(gl_texture, storage, bound.exact_format().has_value());
} catch (...) {
  rethrow_at(site);
}

void resolve(const AnyTexture& samples, const Attachment& result, CallSite site) try {
  detail::DeviceTexture& from = detail::copy_to_replace(samples);
  detail::DeviceTexture& to = detail::copy_to_replace(result.texture);
  from.update();
  const detail::TextureStorage& source = from.storage();
  const detail::TextureStorage size =
      detail::check_place(to, *result.texture.shale_data(), result.layer, result.level);
  if (!detail::has_samples(source.kind) || detail::has_samples(size.kind) ||
      source.format != size.format || source.width != size.width || source.height != size.height) {
    const auto describe = [](const AnyTexture& texture, const detail::TextureStorage& it) {
      return concat(in_quotes(texture.name()), " is a ", type_name(it.kind), " of ", it.width,
                    " x ", it.height, ' ', ir::info(it.format).name);
    };
    throw Error(
        concat("a resolve goes from a multisampled texture to a plain one of the same size and "
               "format, but ",
               describe(samples, source), ", and ", describe(result.texture, size)));
  }
  to.update_for_writing(result.level);
  detail::resolve_samples(to.device(), from.stored(), to.stored(), result.layer, result.level);
  to.mark_written();
} catch (...) {
  rethrow_at(site);
}

unsigned gl_name(const AnyTexture& texture) {
  detail::DeviceTexture& copy =
      detail::DeviceTexture::of(detail::Device::current(), texture.shale_data()->holder());
  copy.update();
  return copy.name();
}

}  // namespace shale::gl
