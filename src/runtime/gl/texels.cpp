#include "runtime/gl/texels.hpp"

#include <algorithm>
#include <bit>
#include <cmath>

#include "runtime/gl/draw_state.hpp"

namespace shale::gl::detail {
namespace {

struct PlainTransfers : ScopedState {
  explicit PlainTransfers(const Device& device) : ScopedState(device) { plain_transfers(); }
};

/// How texels lie in the host's memory. The driver converts them.
struct Transfer {
  GLenum format, type;
};

Transfer transfer_for(TexelFormat format) {
  const ir::FormatInfo& info = ir::info(format);
  if (holds_stencil(format)) return {GL_DEPTH_STENCIL, GL_FLOAT_32_UNSIGNED_INT_24_8_REV};
  if (info.is_depth) return {GL_DEPTH_COMPONENT, GL_FLOAT};
  if (info.scalar == ScalarType::f32) return {GL_RGBA, GL_FLOAT};
  return {GL_RGBA_INTEGER, GLenum(info.scalar == ScalarType::i32 ? GL_INT : GL_UNSIGNED_INT)};
}

std::size_t texel_count(int width, int height) {
  return static_cast<std::size_t>(width) * static_cast<std::size_t>(height);
}

// GL decodes sRGB when a shader reads it, but not in a transfer.
float encode_srgb(float linear) {
  return linear > 0.0031308F ? 1.055F * std::pow(linear, 1 / 2.4F) - 0.055F : 12.92F * linear;
}
float decode_srgb(float encoded) {
  return encoded > 0.04045F ? std::pow((encoded + 0.055F) / 1.055F, 2.4F) : encoded / 12.92F;
}

/// The texels as transfer_for() describes them, or nothing where the image is so already.
std::vector<float> converted_for_upload(const Image& image, TexelFormat format) {
  const ir::FormatInfo& info = ir::info(format);
  std::vector<float> numbers;
  if (!info.is_depth && info.encoding != ir::Encoding::srgb) return numbers;
  for (const auto& [r, g, b, a] :
       std::span(image.data(), texel_count(image.width(), image.height()))) {
    if (!info.is_depth) {
      numbers.insert(numbers.end(), {encode_srgb(r), encode_srgb(g), encode_srgb(b), a});
      continue;
    }
    numbers.push_back(r);
    if (holds_stencil(format)) numbers.push_back(0);
  }
  return numbers;
}

GLenum cube_face(int face) { return GL_TEXTURE_CUBE_MAP_POSITIVE_X + static_cast<GLenum>(face); }

}  // namespace

TextureStorage TextureStorage::at_level(int level) const {
  const bool is_volume = dimensions(kind) == 3 && !is_cube(kind);
  const auto shrunk = [&](int size) { return std::max(1, size >> level); };
  return {kind, format, shrunk(width), shrunk(height), is_volume ? shrunk(layers) : layers, 1};
}

int TextureStorage::most_levels() const {
  if (has_samples(kind)) return 1;
  const int depth = dimensions(kind) == 3 && !is_cube(kind) ? layers : 1;
  return static_cast<int>(std::bit_width(static_cast<unsigned>(std::max({width, height, depth}))));
}

bool define_levels(const Device& device, const TextureStorage& storage, int first_level) {
  const PlainTransfers transfers(device);
  const GLenum target = target_of(storage.kind).target;
  const auto internal = static_cast<GLint>(internal_format(storage.format));
  const auto [format, type] = transfer_for(storage.format);
  for (int level = first_level; level < storage.levels; ++level) {
    const TextureStorage size = storage.at_level(level);
    if (target == GL_TEXTURE_1D) {
      glTexImage1D(target, level, internal, size.width, 0, format, type, nullptr);
    } else if (target == GL_TEXTURE_2D) {
      glTexImage2D(target, level, internal, size.width, size.height, 0, format, type, nullptr);
    } else if (target == GL_TEXTURE_2D_MULTISAMPLE) {
      glTexImage2DMultisample(target, size.layers, internal_format(storage.format), size.width,
                              size.height, GL_TRUE);
    } else if (target == GL_TEXTURE_CUBE_MAP) {
      for (int face = 0; face < 6; ++face)
        glTexImage2D(cube_face(face), level, internal, size.width, size.height, 0, format, type,
                     nullptr);
    } else {
      glTexImage3D(target, level, internal, size.width, size.height, size.layers, 0, format, type,
                   nullptr);
    }
  }
  if (target != GL_TEXTURE_2D_MULTISAMPLE)
    glTexParameteri(target, GL_TEXTURE_MAX_LEVEL, storage.levels - 1);
  GLint width = 0;
  glGetTexLevelParameteriv(target == GL_TEXTURE_CUBE_MAP ? cube_face(5) : target, 0,
                           GL_TEXTURE_WIDTH, &width);
  return width == storage.width;
}

void upload_texels(const Device& device, const TextureStorage& storage, const Image& image,
                   const TexelPlace& place) {
  const PlainTransfers transfers(device);
  const std::vector<float> converted = converted_for_upload(image, storage.format);
  const void* texels =
      converted.empty() ? static_cast<const void*>(image.data()) : converted.data();
  const auto [format, type] = transfer_for(storage.format);
  const auto [x, y, layer, level] = place;
  const GLenum target = target_of(storage.kind).target;
  if (target == GL_TEXTURE_1D) {
    glTexSubImage1D(target, level, x, image.width(), format, type, texels);
  } else if (target == GL_TEXTURE_2D || target == GL_TEXTURE_CUBE_MAP) {
    glTexSubImage2D(target == GL_TEXTURE_2D ? target : cube_face(layer), level, x, y, image.width(),
                    image.height(), format, type, texels);
  } else {
    glTexSubImage3D(target, level, x, y, layer, image.width(), image.height(), 1, format, type,
                    texels);
  }
}

void zero_texels(const Device& device, const TextureStorage& storage) {
  // In strips, since the host's texels may be 16 times the size of the device's.
  constexpr int strip_height = 64;
  for (int level = 0; level < storage.levels; ++level) {
    const TextureStorage size = storage.at_level(level);
    for (int y = 0; y < size.height; y += strip_height) {
      const Image zeros(size.width, std::min(strip_height, size.height - y));
      for (int layer = 0; layer < size.layers; ++layer)
        upload_texels(device, storage, zeros, {0, y, layer, level});
    }
  }
}

std::vector<Image> download_texels(const Device& device, const TextureStorage& storage, int level) {
  const PlainTransfers transfers(device);
  const TextureStorage size = storage.at_level(level);
  const ir::FormatInfo& info = ir::info(storage.format);
  const auto [format, type] = transfer_for(info.is_depth ? TexelFormat::depth32f : storage.format);
  const GLenum target = target_of(storage.kind).target;
  std::vector<Image> layers;
  if (size.layers == 1 && !info.is_depth && info.encoding != ir::Encoding::srgb) {
    glGetTexImage(target, level, format, type, layers.emplace_back(size.width, size.height).data());
    return layers;
  }

  const std::size_t count = texel_count(size.width, size.height);
  const std::size_t channels = info.is_depth ? 1 : 4;
  std::vector<float> numbers(count * channels * static_cast<std::size_t>(size.layers));
  if (target != GL_TEXTURE_CUBE_MAP) glGetTexImage(target, level, format, type, numbers.data());
  float* next = numbers.data();
  for (int layer = 0; layer < size.layers; ++layer) {
    if (target == GL_TEXTURE_CUBE_MAP) glGetTexImage(cube_face(layer), level, format, type, next);
    for (Image::Pixel& pixel :
         std::span(layers.emplace_back(size.width, size.height).data(), count)) {
      if (info.is_depth) {
        const float others = is_shadow(storage.kind) ? *next : 0;
        pixel = {*next, others, others, 1};
      } else if (info.encoding == ir::Encoding::srgb) {
        pixel = {decode_srgb(next[0]), decode_srgb(next[1]), decode_srgb(next[2]), next[3]};
      } else {
        std::copy_n(next, 4, pixel.begin());
      }
      next += channels;
    }
  }
  return layers;
}

}  // namespace shale::gl::detail
