#include "runtime/gl/texture.hpp"

#include <algorithm>
#include <span>

#include "runtime/gl/draw_state.hpp"

namespace shale::gl {
namespace detail {
namespace {

struct TextureTarget {
  GLenum target, binding, size_limit;
};

TextureTarget target_of(TextureKind kind) {
  if (is_cube(kind))
    return {GL_TEXTURE_CUBE_MAP, GL_TEXTURE_BINDING_CUBE_MAP, GL_MAX_CUBE_MAP_TEXTURE_SIZE};
  if (dimensions(kind) == 1) return {GL_TEXTURE_1D, GL_TEXTURE_BINDING_1D, GL_MAX_TEXTURE_SIZE};
  if (dimensions(kind) == 2) return {GL_TEXTURE_2D, GL_TEXTURE_BINDING_2D, GL_MAX_TEXTURE_SIZE};
  return {GL_TEXTURE_3D, GL_TEXTURE_BINDING_3D, GL_MAX_3D_TEXTURE_SIZE};
}

GLint wrap_mode(Wrap wrap) {
  switch (wrap) {
    case Wrap::repeat: return GL_REPEAT;
    case Wrap::clamp: return GL_CLAMP_TO_EDGE;
    case Wrap::mirror: break;
  }
  return GL_MIRRORED_REPEAT;
}

struct PlainTransfers : ScopedState {
  explicit PlainTransfers(const Object& texture) : ScopedState(texture.device()) {
    plain_transfers();
  }
};

std::span<const Image::Pixel> pixels_of(const Image& image) {
  return {image.data(),
          static_cast<std::size_t>(image.width()) * static_cast<std::size_t>(image.height())};
}

}  // namespace

DeviceTexture& DeviceTexture::of(Device& device, TextureData& data) {
  const std::lock_guard lock(data.mutex);
  const auto device_of = [](const std::unique_ptr<Resident>& resident) {
    return &static_cast<DeviceTexture&>(*resident).object_.device();
  };
  if (const auto found = std::ranges::find(data.residents, &device, device_of);
      found != data.residents.end()) {
    return static_cast<DeviceTexture&>(**found);
  }
  std::erase_if(data.residents, [&](const auto& resident) {
    return resident.get() != data.newer_copy && !device_of(resident)->is_open();
  });
  return static_cast<DeviceTexture&>(
      *data.residents.emplace_back(std::make_unique<DeviceTexture>(device, data)));
}

ScopedBinding DeviceTexture::scoped_binding() const {
  return {glBindTexture, target_of(data_.kind).target, target_of(data_.kind).binding, name()};
}

void DeviceTexture::bind() {
  glBindTexture(target_of(data_.kind).target, name());
  if (!is_current()) refresh();
}

void DeviceTexture::update() {
  if (is_current()) return;
  const ScopedBinding binding = scoped_binding();
  refresh();
}

void DeviceTexture::check_size() const {
  const GLint limit = get_integer(target_of(data_.kind).size_limit);
  if (std::max({data_.width, data_.height, data_.layer_count}) <= limit) return;
  throw Error(concat("texture ", in_quotes(data_.name), " is ", data_.width, " x ", data_.height,
                     " x ", data_.layer_count, ", and the driver's limit is ", limit,
                     " along each side"));
}

void DeviceTexture::allocate() {
  check_size();
  const ScopedBinding binding = scoped_binding();
  const PlainTransfers transfers(object_);
  upload_level(0, data_.width, data_.height, nullptr);
  mark_written();
  refresh();
}

void DeviceTexture::refresh() {
  const std::lock_guard lock(data_.mutex);
  const bool is_stale = version_ != data_.version || (data_.sampler.mipmaps && !sampler_.mipmaps);
  apply_sampler();
  if (is_stale && data_.newer_copy != this) {
    check_size();
    const std::vector<TextureData::Level>& levels = data_.levels();
    const PlainTransfers transfers(object_);
    for (GLint level = 0; level < data_.level_count(); ++level) {
      const TextureData::Level& layers = levels[static_cast<std::size_t>(level)];
      upload_level(level, layers[0].width(), layers[0].height(), &layers);
    }
    ++object_.device().statistics.texture_uploads;
  } else if (is_stale && data_.sampler.mipmaps) {
    glGenerateMipmap(target_of(data_.kind).target);
  }
  version_ = data_.version;
  sampler_ = data_.sampler;
}

void DeviceTexture::upload_level(GLint level, int width, int height,
                                 const TextureData::Level* layers) const {
  const bool is_depth = is_shadow(data_.kind);
  const GLint storage = is_depth ? GL_DEPTH_COMPONENT32F : GL_RGBA32F;
  const GLenum format = is_depth ? GL_DEPTH_COMPONENT : GL_RGBA;
  std::vector<float> depths;
  const auto texels = [&](std::size_t layer) -> const void* {
    if (layers == nullptr || !is_depth)
      return layers == nullptr ? nullptr : (*layers)[layer].data();
    depths.clear();
    for (const Image::Pixel& pixel : pixels_of((*layers)[layer])) depths.push_back(pixel[0]);
    return depths.data();
  };
  switch (const GLenum target = target_of(data_.kind).target) {
    case GL_TEXTURE_1D:
      return glTexImage1D(target, level, storage, width, 0, format, GL_FLOAT, texels(0));
    case GL_TEXTURE_2D:
      return glTexImage2D(target, level, storage, width, height, 0, format, GL_FLOAT, texels(0));
    case GL_TEXTURE_3D:
      glTexImage3D(target, level, storage, width, height, static_cast<GLsizei>(layers->size()), 0,
                   format, GL_FLOAT, nullptr);
      for (std::size_t z = 0; z < layers->size(); ++z)
        glTexSubImage3D(target, level, 0, 0, static_cast<GLint>(z), width, height, 1, format,
                        GL_FLOAT, texels(z));
      break;
    default:
      for (GLenum face = 0; face < 6; ++face)
        glTexImage2D(GL_TEXTURE_CUBE_MAP_POSITIVE_X + face, level, storage, width, height, 0,
                     format, GL_FLOAT, texels(face));
  }
}

void DeviceTexture::apply_sampler() const {
  const GLenum target = target_of(data_.kind).target;
  const Sampler& sampler = data_.sampler;
  const bool is_linear = sampler.filter == Filter::linear;
  const GLint filter = is_linear ? GL_LINEAR : GL_NEAREST;
  glTexParameteri(target, GL_TEXTURE_MAG_FILTER, filter);
  glTexParameteri(target, GL_TEXTURE_MIN_FILTER,
                  !sampler.mipmaps ? filter
                  : is_linear      ? GL_LINEAR_MIPMAP_LINEAR
                                   : GL_NEAREST_MIPMAP_NEAREST);
  glTexParameteri(target, GL_TEXTURE_MAX_LEVEL, data_.level_count() - 1);
  for (const GLenum axis :
       std::array<GLenum, 3>{GL_TEXTURE_WRAP_S, GL_TEXTURE_WRAP_T, GL_TEXTURE_WRAP_R}) {
    glTexParameteri(target, axis, wrap_mode(is_cube(data_.kind) ? Wrap::clamp : sampler.wrap));
  }
  if (is_shadow(data_.kind))
    glTexParameteri(target, GL_TEXTURE_COMPARE_MODE, GL_COMPARE_REF_TO_TEXTURE);
}

void DeviceTexture::download(int /*level*/, std::vector<Image>& layers) {
  object_.device().use();
  const ScopedBinding binding = scoped_binding();
  const PlainTransfers transfers(object_);
  layers.clear();
  Image& image = layers.emplace_back(data_.width, data_.height);
  if (!is_shadow(data_.kind))
    return glGetTexImage(GL_TEXTURE_2D, 0, GL_RGBA, GL_FLOAT, image.data());
  std::vector<float> depths(pixels_of(image).size());
  glGetTexImage(GL_TEXTURE_2D, 0, GL_DEPTH_COMPONENT, GL_FLOAT, depths.data());
  std::ranges::transform(depths, image.data(),
                         [](float depth) { return Image::Pixel{depth, depth, depth, 1}; });
}

}  // namespace detail

unsigned gl_name(const AnyTexture& texture) {
  detail::DeviceTexture& copy =
      detail::DeviceTexture::of(detail::Device::current(), *texture.shale_data());
  copy.update();
  return copy.name();
}

}  // namespace shale::gl
