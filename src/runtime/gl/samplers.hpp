// Turns a Sampler into GL's parameters.
#pragma once

#include "runtime/gl/texels.hpp"

namespace shale::gl::detail {

/// Sets those of the texture that is bound.
void set_texture_parameters(const Device& device, const TextureStorage& storage,
                            const Sampler& sampler);
/// A sampler object for such a texture. The device keeps one for each distinct state.
GLuint sampler_object(Device& device, const TextureStorage& storage, const Sampler& sampler);

}  // namespace shale::gl::detail
