#include "runtime/gl/multisample.hpp"

#include <algorithm>

#include "runtime/gl/draw_state.hpp"
#include "runtime/gl/mesh.hpp"
#include "runtime/gl/upload.hpp"

namespace shale::gl::detail {
namespace {

/// One of the device's spare framebuffers, with one texture attached for as long as this lives.
class ScratchFramebuffer {
 public:
  ScratchFramebuffer(Device& device, GLenum side, const StoredTexture& texture, int layer = 0,
                     int level = 0)
      : binding_(
            glBindFramebuffer, side,
            side == GL_READ_FRAMEBUFFER ? GL_READ_FRAMEBUFFER_BINDING : GL_DRAW_FRAMEBUFFER_BINDING,
            device.scratch_framebuffer(side)),
        side_(side),
        point_(attachment_point(texture.storage.format)) {
    attach(side, point_, texture, layer, level);
    (side == GL_READ_FRAMEBUFFER ? glReadBuffer
                                 : glDrawBuffer)(point_ == GL_COLOR_ATTACHMENT0 ? point_ : GL_NONE);
  }
  ScratchFramebuffer(const ScratchFramebuffer&) = delete;
  ScratchFramebuffer& operator=(const ScratchFramebuffer&) = delete;
  ~ScratchFramebuffer() { glFramebufferTexture(side_, point_, 0, 0); }

 private:
  ScopedBinding binding_;
  GLenum side_, point_;
};

Surface surface_of(const TextureStorage& storage) {
  return {storage.width, storage.height, has_samples(storage.kind) ? storage.layers : 1, 1,
          holds_stencil(storage.format)};
}

/// Draws one sample of the active unit's texture, or its only one, to colour and depth. It is plain
/// GLSL since it runs in the midst of binding a Pipeline, and may disturb nothing.
class SampleCopier {
 public:
  SampleCopier(Device& device, const TextureStorage& from, const TextureStorage& to)
      : program_(device, ObjectKind::program), state_(device) {
    const std::string fragment =
        concat("#version 330\nuniform ", has_samples(from.kind) ? "sampler2DMS" : "sampler2D",
               " source;\nuniform int which;\nout vec4 colour;\nvoid main() {\n"
               "  colour = texelFetch(source, ivec2(gl_FragCoord.xy), which);\n  gl_FragDepth = "
               "colour.r;\n}\n");
    const std::string vertex =
        "#version 330\nvoid main() {\n"
        "  gl_Position = vec4(gl_VertexID % 2 * 4 - 1, gl_VertexID / 2 * 4 - 1, 0, 1);\n}\n";
    for (const GLuint shader :
         {compile_text(GL_VERTEX_SHADER, vertex), compile_text(GL_FRAGMENT_SHADER, fragment)}) {
      glAttachShader(program_.name(), shader);
      glDeleteShader(shader);
    }
    glLinkProgram(program_.name());
    const Surface surface = surface_of(to);
    state_.apply({.depth_compare = Compare::always}, &surface);
    state_.clip(0);
    const auto unit = static_cast<GLuint>(get_integer(GL_ACTIVE_TEXTURE) - GL_TEXTURE0);
    state_.select(program_.name(), unit);
    glUniform1i(glGetUniformLocation(program_.name(), "source"), static_cast<GLint>(unit));
  }

  void copy_to(int sample) {
    ScopedState mask(program_.device());
    mask.only_sample(sample);
    copy_from(0);
  }

  void copy_from(int sample) {
    glUniform1i(glGetUniformLocation(program_.name(), "which"), sample);
    MeshData triangle;
    triangle.vertex_count = 3;
    draw_mesh(program_.device(), triangle, {}, {}, 1);
  }

 private:
  Object program_;
  ScopedState state_;
};

/// A plain texture of the same size, bound for as long as it lives.
struct StagingTexture {
  StagingTexture(Device& device, const TextureStorage& like)
      : object(device, ObjectKind::texture),
        binding(glBindTexture, GL_TEXTURE_2D, GL_TEXTURE_BINDING_2D, object.name()),
        storage{TextureKind::d2, TexelFormat::rgba32f, like.width, like.height, 1, 1} {
    if (!define_levels(device, storage, 0))
      throw Error("the driver has no room to copy a texture's samples");
  }
  Object object;
  ScopedBinding binding;
  TextureStorage storage;
};

}  // namespace

void attach(GLenum framebuffer, GLenum point, const StoredTexture& texture, int layer, int level) {
  const GLenum target = target_of(texture.storage.kind).target;
  if (target == GL_TEXTURE_CUBE_MAP && layer != all_layers) {
    glFramebufferTexture2D(framebuffer, point,
                           GL_TEXTURE_CUBE_MAP_POSITIVE_X + static_cast<GLenum>(layer),
                           texture.name, level);
  } else if (layer != all_layers && (is_array(texture.storage.kind) || target == GL_TEXTURE_3D)) {
    glFramebufferTextureLayer(framebuffer, point, texture.name, level, layer);
  } else {
    glFramebufferTexture(framebuffer, point, texture.name, level);
  }
}

void upload_samples(Device& device, const StoredTexture& texture, std::span<const Image> samples) {
  const ScratchFramebuffer framebuffer(device, GL_DRAW_FRAMEBUFFER, texture);
  {
    ScopedState state(device);
    state.unmask(surface_of(texture.storage));
    glClearBufferfv(GL_COLOR, 0, Image::Pixel{}.data());
    glClearBufferfi(GL_DEPTH_STENCIL, 0, 0, 0);
  }
  if (samples.empty()) return;
  const StagingTexture staging(device, texture.storage);
  SampleCopier copier(device, staging.storage, texture.storage);
  // A driver may have rounded the number up. Repeating the samples keeps their average.
  for (int i = 0; i < std::max(get_integer(GL_SAMPLES), 1); ++i) {
    upload_texels(device, staging.storage, samples[static_cast<std::size_t>(i) % samples.size()],
                  {});
    copier.copy_to(i);
  }
}

std::vector<Image> download_samples(Device& device, const StoredTexture& texture) {
  const StagingTexture staging(device, texture.storage);
  const ScratchFramebuffer framebuffer(device, GL_DRAW_FRAMEBUFFER,
                                       {staging.object.name(), staging.storage});
  const ScopedBinding source(glBindTexture, GL_TEXTURE_2D_MULTISAMPLE,
                             GL_TEXTURE_BINDING_2D_MULTISAMPLE, texture.name);
  SampleCopier copier(device, texture.storage, staging.storage);
  std::vector<Image> samples;
  for (int i = 0; i < texture.storage.layers; ++i) {
    copier.copy_from(i);
    samples.push_back(std::move(download_texels(device, staging.storage, 0)[0]));
  }
  if (!ir::info(texture.storage.format).is_depth) return samples;
  for (Image& image : samples) {
    std::for_each_n(image.data(), image.width() * image.height(),
                    [](Image::Pixel& texel) { texel = {texel[0], 0, 0, 1}; });
  }
  return samples;
}

void resolve_samples(Device& device, const StoredTexture& from, const StoredTexture& to, int layer,
                     int level) {
  const ScratchFramebuffer source(device, GL_READ_FRAMEBUFFER, from);
  const ScratchFramebuffer destination(device, GL_DRAW_FRAMEBUFFER, to, layer, level);
  ScopedState state(device);
  state.unmask(surface_of(to.storage));
  const TextureStorage& size = from.storage;
  const GLbitfield parts = holds_stencil(size.format) ? GL_DEPTH_BUFFER_BIT | GL_STENCIL_BUFFER_BIT
                           : ir::info(size.format).is_depth ? GL_DEPTH_BUFFER_BIT
                                                            : GL_COLOR_BUFFER_BIT;
  glBlitFramebuffer(0, 0, size.width, size.height, 0, 0, size.width, size.height, parts,
                    GL_NEAREST);
}

}  // namespace shale::gl::detail
