#include "gl/render_target.hpp"

#include <algorithm>
#include <span>

namespace shale::gl {
namespace detail {
namespace {

constexpr GLenum blend_queries[] = {GL_BLEND_SRC_RGB,      GL_BLEND_DST_RGB,
                                    GL_BLEND_SRC_ALPHA,    GL_BLEND_DST_ALPHA,
                                    GL_BLEND_EQUATION_RGB, GL_BLEND_EQUATION_ALPHA};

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
  if (count < 1 || count > most_colours)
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

ScopedDrawState::ScopedDrawState(const Device& device, const DrawState& state,
                                 const TargetData* target)
    : has_target_(target != nullptr),
      depth_function_(get_integer(GL_DEPTH_FUNC)),
      cull_face_(get_integer(GL_CULL_FACE_MODE)),
      front_face_(get_integer(GL_FRONT_FACE)) {
  std::ranges::transform(blend_queries, blend_, get_integer);
  glGetBooleanv(GL_DEPTH_WRITEMASK, &depth_mask_);
  set(GL_DEPTH_TEST, state.depth_test);
  set(GL_CULL_FACE, state.cull_back_faces);
  set(GL_BLEND, state.blend != Blend::none);
  set(GL_PROGRAM_POINT_SIZE, true);
  if (device.is_compatibility) set(GL_POINT_SPRITE, true);
  glDepthFunc(GL_LESS);
  glDepthMask(GL_TRUE);
  glCullFace(GL_BACK);
  glFrontFace(GL_CCW);
  glBlendEquation(GL_FUNC_ADD);
  const GLenum kept = state.blend == Blend::add ? GL_ONE : GL_ONE_MINUS_SRC_ALPHA;
  glBlendFuncSeparate(state.blend == Blend::add ? GL_ONE : GL_SRC_ALPHA, kept, GL_ONE, kept);
  if (!has_target_) return;
  for (const GLenum mask :
       std::array<GLenum, 5>{GL_COLOR_LOGIC_OP, GL_SCISSOR_TEST, GL_RASTERIZER_DISCARD,
                             GL_PRIMITIVE_RESTART, GL_POLYGON_OFFSET_FILL})
    set(mask, false);
  glGetIntegerv(GL_POLYGON_MODE, polygon_modes_);
  glPolygonMode(GL_FRONT_AND_BACK, GL_FILL);
  glGetDoublev(GL_DEPTH_RANGE, depth_range_);
  glDepthRange(0, 1);
  glGetIntegerv(GL_VIEWPORT, viewport_);
  glViewport(0, 0, target->width, target->height);
  for (GLuint i = 0; i < most_colours; ++i)
    glGetBooleani_v(GL_COLOR_WRITEMASK, i, colour_masks_[i]);
  glColorMask(GL_TRUE, GL_TRUE, GL_TRUE, GL_TRUE);
}

void ScopedDrawState::set(GLenum capability, bool is_on) {
  if ((glIsEnabled(capability) == GL_TRUE) == is_on) return;
  (is_on ? glEnable : glDisable)(capability);
  changed_[changed_count_++] = {capability, is_on};
}

ScopedDrawState::~ScopedDrawState() {
  for (const auto& [capability, is_on] : std::span(changed_).first(changed_count_))
    (is_on ? glDisable : glEnable)(capability);
  const auto as_enum = [](GLint value) { return static_cast<GLenum>(value); };
  glDepthFunc(as_enum(depth_function_));
  glDepthMask(depth_mask_);
  glCullFace(as_enum(cull_face_));
  glFrontFace(as_enum(front_face_));
  glBlendFuncSeparate(as_enum(blend_[0]), as_enum(blend_[1]), as_enum(blend_[2]),
                      as_enum(blend_[3]));
  glBlendEquationSeparate(as_enum(blend_[4]), as_enum(blend_[5]));
  if (!has_target_) return;
  // Only a compatibility profile has a mode for each face.
  glPolygonMode(GL_FRONT_AND_BACK, as_enum(polygon_modes_[0]));
  if (polygon_modes_[1] != 0 && polygon_modes_[1] != polygon_modes_[0])
    glPolygonMode(GL_BACK, as_enum(polygon_modes_[1]));
  glDepthRange(depth_range_[0], depth_range_[1]);
  glViewport(viewport_[0], viewport_[1], viewport_[2], viewport_[3]);
  for (GLuint i = 0; i < most_colours; ++i)
    glColorMaski(i, colour_masks_[i][0], colour_masks_[i][1], colour_masks_[i][2],
                 colour_masks_[i][3]);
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
  const ScopedDrawState state(framebuffer.device(), {}, this);
  for (GLint i = 0; i < std::ssize(colours); ++i) glClearBufferfv(GL_COLOR, i, colour.data());
  glClearBufferfv(GL_DEPTH, 0, &far);
}

}  // namespace shale::gl
