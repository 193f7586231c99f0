#include "runtime/gl/samplers.hpp"

#include <algorithm>

namespace shale::gl::detail {
namespace {

GLint wrap_mode(Wrap wrap) {
  switch (wrap) {
    case Wrap::repeat: return GL_REPEAT;
    case Wrap::clamp: return GL_CLAMP_TO_EDGE;
    case Wrap::mirror: break;
  }
  return GL_MIRRORED_REPEAT;
}

constexpr std::array<GLenum, std::tuple_size_v<SamplerValues>> sampler_parameters{
    GL_TEXTURE_MAG_FILTER,
    GL_TEXTURE_MIN_FILTER,
    GL_TEXTURE_WRAP_S,
    GL_TEXTURE_WRAP_T,
    GL_TEXTURE_WRAP_R,
    GL_TEXTURE_COMPARE_MODE,
    GL_TEXTURE_MAX_ANISOTROPY_EXT};

SamplerValues values_for(const Device& device, const TextureStorage& storage,
                         const Sampler& sampler) {
  // A texture of integers that is filtered counts as incomplete.
  const bool is_linear =
      sampler.filter == Filter::linear && image_type(storage.kind).scalar == ScalarType::f32;
  const GLint filter = is_linear ? GL_LINEAR : GL_NEAREST;
  const GLint by_level = is_linear ? GL_LINEAR_MIPMAP_LINEAR : GL_NEAREST_MIPMAP_NEAREST;
  const auto wrap = [&](std::optional<Wrap> axis) {
    return wrap_mode(is_cube(storage.kind) ? Wrap::clamp : axis.value_or(sampler.wrap));
  };
  return {filter,
          sampler.mipmaps && storage.levels > 1 ? by_level : filter,
          wrap(sampler.wrap),
          wrap(sampler.wrap_y),
          wrap(sampler.wrap_z),
          is_shadow(storage.kind) ? GL_COMPARE_REF_TO_TEXTURE : GL_NONE,
          is_linear ? std::clamp(sampler.anisotropy, 1, device.most_anisotropy) : 1};
}

/// The last parameter exists only with an extension.
std::size_t parameter_count(const Device& device) {
  return sampler_parameters.size() - (device.most_anisotropy > 1 ? 0 : 1);
}

}  // namespace

void set_texture_parameters(const Device& device, const TextureStorage& storage,
                            const Sampler& sampler) {
  const GLenum target = target_of(storage.kind).target;
  // A compatibility profile would otherwise repeat a depth in green and blue.
  if (device.is_compatibility && !is_shadow(storage.kind) && !has_samples(storage.kind))
    glTexParameteri(target, GL_DEPTH_TEXTURE_MODE, GL_RED);
  if (has_samples(storage.kind)) return;
  const SamplerValues values = values_for(device, storage, sampler);
  for (std::size_t i = 0; i < parameter_count(device); ++i)
    glTexParameteri(target, sampler_parameters[i], values[i]);
}

GLuint sampler_object(Device& device, const TextureStorage& storage, const Sampler& sampler) {
  const SamplerValues values = values_for(device, storage, sampler);
  GLuint& name = device.samplers[values];
  if (name != 0) return name;
  name = device.create(ObjectKind::sampler);
  for (std::size_t i = 0; i < parameter_count(device); ++i)
    glSamplerParameteri(name, sampler_parameters[i], values[i]);
  return name;
}

}  // namespace shale::gl::detail
