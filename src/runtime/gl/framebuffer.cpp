#include "runtime/gl/framebuffer.hpp"

#include <algorithm>
#include <cmath>

namespace shale::gl::detail {
namespace {

Framebuffer::Slot slot_for(Device& device, Attachment place) {
  std::shared_ptr<TextureData> data = place.texture.shale_data();
  if (!data->extents.empty())
    throw Error(concat(describe_texture(*data), " is a table. Draw to one of its textures."));
  if (data->base != nullptr) {
    place.level += std::min(data->level, Image::max_size);
    data = std::static_pointer_cast<TextureData>(data->base);
  }
  return {std::move(place), data, &DeviceTexture::of(device, *data)};
}

/// The nearest number that an integer format holds.
template <class Integer>
std::array<Integer, 4> integers_for(const Image::Pixel& colour, const ir::FormatInfo& format) {
  std::array<Integer, 4> result{};
  const double end = std::ldexp(1.0, format.bits[0] - (std::is_signed_v<Integer> ? 1 : 0));
  std::ranges::transform(colour, result.begin(), [&](double number) {
    return static_cast<Integer>(
        std::fmin(std::fmax(number, std::is_signed_v<Integer> ? -end : 0), end - 1));
  });
  return result;
}

}  // namespace

TextureStorage check_place(DeviceTexture& copy, const TextureData& data, int layer, int level) {
  level > 0 ? copy.update() : copy.update_for_writing(0);
  const TextureStorage& storage = copy.storage();
  if (level < 0 || level >= storage.levels)
    throw Error(
        concat(describe_texture(data), " has no level ", level, "; it has ", storage.levels));
  const TextureStorage size = storage.at_level(level);
  if (const int layers = has_samples(size.kind) ? 1 : size.layers; layer < 0 || layer >= layers)
    throw Error(concat(describe_texture(data), " has no layer ", layer, "; it has ", layers));
  if (!copy.has_exact_format())
    throw Error(
        concat(describe_texture(data),
               " wraps a GL texture whose format is no TexelFormat, so it can only be read"));
  return size;
}

Framebuffer::Framebuffer(Device& device, const std::vector<Attachment>& colour_places,
                         const std::optional<Attachment>& depth_place)
    : object_(device, ObjectKind::framebuffer) {
  for (const Attachment& place : colour_places) colours.push_back(slot_for(device, place));
  if (depth_place) depth = slot_for(device, *depth_place);
  surface_.colours = static_cast<GLuint>(colours.size());
  const ScopedBinding binding = bind();
  if (colours.empty()) select_no_colours(object_.name());
  update();
}

ScopedBinding Framebuffer::bind() const {
  device().use();
  return {glBindFramebuffer, GL_DRAW_FRAMEBUFFER, GL_DRAW_FRAMEBUFFER_BINDING, object_.name()};
}

bool Framebuffer::update(Slot& slot, std::optional<GLuint> colour) {
  const auto& [texture, layer, level] = slot.place;
  const TextureData& data = *slot.data;
  const TextureStorage size = check_place(*slot.copy, data, layer == all_layers ? 0 : layer, level);
  const int samples = has_samples(size.kind) ? size.layers : 1;
  if (surface_.width == 0) surface_ = {size.width, size.height, samples, surface_.colours};
  if (size.width != surface_.width || size.height != surface_.height) {
    throw Error(concat(describe_texture(data), " is ", size.width, " x ", size.height,
                       ", but its render target is ", surface_.width, " x ", surface_.height));
  }
  if (slot.generation == slot.copy->generation()) return false;

  if (samples != surface_.samples) {
    throw Error(concat(describe_texture(data), " has ", samples,
                       " samples to a pixel, but its render target has ", surface_.samples));
  }
  if (ir::info(size.format).is_depth == colour.has_value()) {
    throw Error(concat(describe_texture(data), " is of ", ir::info(size.format).name,
                       ", so it cannot be a render target's ", colour ? "colour" : "depth"));
  }
  if (!colour) {
    glFramebufferTexture(GL_DRAW_FRAMEBUFFER, GL_DEPTH_STENCIL_ATTACHMENT, 0, 0);
    surface_.has_stencil = holds_stencil(size.format);
  }
  attach(GL_DRAW_FRAMEBUFFER, attachment_point(size.format, colour.value_or(0)),
         slot.copy->stored(), layer, level);
  slot.generation = slot.copy->generation();
  return true;
}

void Framebuffer::update() {
  for (GLuint i = 0; i < colours.size(); ++i) {
    if (update(colours[i], i)) is_checked_ = false;
  }
  if (depth && update(*depth, std::nullopt)) is_checked_ = false;
  if (is_checked_) return;
  const GLenum status = glCheckFramebufferStatus(GL_DRAW_FRAMEBUFFER);
  if (status == GL_FRAMEBUFFER_INCOMPLETE_LAYER_TARGETS)
    throw Error(
        "where one of a render target's textures has all_layers, all must, and be of one kind");
  if (status != GL_FRAMEBUFFER_COMPLETE) {
    std::string formats;
    for (const Slot& slot : colours)
      append_all(formats, ' ', ir::info(slot.copy->storage().format).name);
    if (depth) append_all(formats, ' ', ir::info(depth->copy->storage().format).name);
    throw Error(concat("the driver cannot draw to a target of ", surface_.width, " x ",
                       surface_.height, " with", formats, " (framebuffer status ", status, ')'));
  }
  is_checked_ = true;
}

void Framebuffer::select(unsigned written) {
  const auto note = [&](const Slot& slot) {
    slot.copy->update_for_writing(slot.place.level);
    slot.copy->mark_written();
    if (!slot.resolved) return;
    TextureData& data = *slot.resolved->shale_data();
    if (data.width != surface_.width || data.height != surface_.height ||
        stored_format(data) != slot.data->format)
      throw Error(
          concat(describe_texture(data), " must keep the size and format of its render target"));
    DeviceTexture::of(device(), data).resolve_later(slot.data);
  };
  GLenum buffers[most_colours] = {};
  for (GLenum i = 0; i < colours.size(); ++i) {
    if ((written >> i & 1U) == 0) continue;
    note(colours[i]);
    buffers[i] = GL_COLOR_ATTACHMENT0 + i;
  }
  if (depth && (written & depth_bit) != 0) note(*depth);
  if (!colours.empty()) glDrawBuffers(static_cast<GLsizei>(colours.size()), buffers);
}

void Framebuffer::clear(unsigned cleared_colours, Image::Pixel colour, std::optional<float> far,
                        std::optional<GLint> stencil) {
  const ScopedBinding binding = bind();
  update();
  select((cleared_colours & (depth_bit - 1)) | (far || stencil ? depth_bit : 0));
  ScopedState state(device());
  state.unmask(surface_);
  GLint index = 0;
  for (const Slot& slot : colours) {
    const ir::FormatInfo& format = ir::info(slot.copy->storage().format);
    if (format.scalar == ScalarType::f32) {
      glClearBufferfv(GL_COLOR, index++, colour.data());
    } else if (format.scalar == ScalarType::i32) {
      glClearBufferiv(GL_COLOR, index++, integers_for<GLint>(colour, format).data());
    } else {
      glClearBufferuiv(GL_COLOR, index++, integers_for<GLuint>(colour, format).data());
    }
  }
  if (far && depth) glClearBufferfv(GL_DEPTH, 0, &*far);
  if (stencil && surface_.has_stencil) glClearBufferiv(GL_STENCIL, 0, &*stencil);
}

}  // namespace shale::gl::detail
