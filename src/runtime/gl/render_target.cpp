#include "runtime/gl/render_target.hpp"

#include <algorithm>
#include <span>

namespace shale::gl {
namespace detail {
namespace {

/// A texture that has storage on the device, and so far none on the host.
template <class Texture>
Texture make_attachment(Device& device, const std::string& name, int width, int height) {
  const Texture texture(name, Image(1, 1), {.wrap = Wrap::clamp});
  TextureData& data = *texture.shale_data();
  data.width = width;
  data.height = height;
  DeviceTexture::of(device, data).allocate();
  return texture;
}

void check_colour_count(std::ptrdiff_t count) {
  if (count < 1 || count > std::ptrdiff_t{most_colours})
    throw Error(concat("a render target has from 1 to ", most_colours, " colours, not ", count));
}

ScopedBinding bind_framebuffer(const Object& framebuffer) {
  return {glBindFramebuffer, GL_DRAW_FRAMEBUFFER, GL_DRAW_FRAMEBUFFER_BINDING, framebuffer.name()};
}

}  // namespace

TargetData::TargetData(Device& device, std::vector<Texture2D> colour_textures)
    : width(colour_textures[0].width()),
      height(colour_textures[0].height()),
      colours(std::move(colour_textures)),
      depth(make_attachment<ShadowTexture2D>(device, "depth", width, height)),
      framebuffer(device, ObjectKind::framebuffer) {
  const ScopedBinding binding = bind_framebuffer(framebuffer);
  const auto attach = [&](GLenum attachment, const AnyTexture& texture) {
    glFramebufferTexture2D(GL_DRAW_FRAMEBUFFER, attachment, GL_TEXTURE_2D, gl_name(texture), 0);
  };
  for (GLenum i = 0; i < colours.size(); ++i) attach(GL_COLOR_ATTACHMENT0 + i, colours[i]);
  attach(GL_DEPTH_ATTACHMENT, depth);
  if (const GLenum status = glCheckFramebufferStatus(GL_DRAW_FRAMEBUFFER);
      status != GL_FRAMEBUFFER_COMPLETE) {
    throw Error(concat("the driver cannot draw to a target of ", width, " x ", height,
                       " (framebuffer status ", status, ')'));
  }
}

void TargetData::prepare_drawing(unsigned written_colours) {
  const auto prepare = [&](const AnyTexture& texture) {
    if (texture.width() != width || texture.height() != height) {
      throw Error(concat("texture ", in_quotes(texture.name()), " is ", texture.width(), " x ",
                         texture.height(), ", but its render target is ", width, " x ", height));
    }
    DeviceTexture& copy = DeviceTexture::of(framebuffer.device(), *texture.shale_data());
    if (texture.shale_data()->newer_copy != &copy) copy.update();
    copy.mark_written();
  };
  GLenum buffers[most_colours] = {};
  for (GLenum i = 0; i < colours.size(); ++i) {
    if ((written_colours >> i & 1U) == 0) continue;
    prepare(colours[i]);
    buffers[i] = GL_COLOR_ATTACHMENT0 + i;
  }
  prepare(depth);
  glDrawBuffers(static_cast<GLsizei>(colours.size()), buffers);
}

ScopedBinding TargetData::bind() const {
  framebuffer.device().use();
  return bind_framebuffer(framebuffer);
}

}  // namespace detail

RenderTarget::RenderTarget(int width, int height, int colours, CallSite site) try {
  detail::Device& device = detail::Device::current();
  detail::check_colour_count(colours);
  if (std::min(width, height) < 1 || std::max(width, height) > Image::max_size) {
    throw Error(concat("a render target cannot be ", width, " x ", height,
                       ": each side must be from 1 to ", Image::max_size, " pixels"));
  }
  std::vector<Texture2D> textures;
  textures.reserve(static_cast<std::size_t>(colours));
  for (int i = 0; i < colours; ++i)
    textures.push_back(
        detail::make_attachment<Texture2D>(device, concat("target", i), width, height));
  data_ = std::make_shared<detail::TargetData>(device, std::move(textures));
  clear();
} catch (...) {
  rethrow_at(site);
}

RenderTarget::RenderTarget(const std::vector<Texture2D>& colours, CallSite site) try {
  detail::check_colour_count(std::ssize(colours));
  data_ = std::make_shared<detail::TargetData>(detail::Device::current(), colours);
  data_->clear(0, {}, 1);
} catch (...) {
  rethrow_at(site);
}

int RenderTarget::width() const { return data_->width; }
int RenderTarget::height() const { return data_->height; }
const ShadowTexture2D& RenderTarget::depth() const { return data_->depth; }
Image RenderTarget::read(int index, CallSite site) const { return colour(index, site).image(); }
void RenderTarget::clear(Image::Pixel colour, float depth) const {
  data_->clear(~0U, colour, depth);
}

const Texture2D& RenderTarget::colour(int index, CallSite site) const {
  if (index < 0 || index >= std::ssize(data_->colours))
    fail(site,
         concat("this render target has no colour ", index, "; it has ", data_->colours.size()));
  return data_->colours[static_cast<std::size_t>(index)];
}

void detail::TargetData::clear(unsigned cleared_colours, Image::Pixel colour, float far) {
  const ScopedBinding binding = bind();
  prepare_drawing(cleared_colours);
  ScopedState state(framebuffer.device());
  state.unmask(surface());
  for (GLint i = 0; i < std::ssize(colours); ++i) glClearBufferfv(GL_COLOR, i, colour.data());
  glClearBufferfv(GL_DEPTH, 0, &far);
}

}  // namespace shale::gl
