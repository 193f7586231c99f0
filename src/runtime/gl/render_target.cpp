#include "runtime/gl/render_target.hpp"

#include <algorithm>

namespace shale::gl {
namespace detail {
namespace {

/// A texture that has storage on the device, and none on the host.
AnyTexture make_attachment(Device& device, const std::string& name, TexelFormat format, int width,
                           int height, int samples = 1) {
  const ir::FormatInfo& info = ir::info(format);
  if (samples > 1 && info.scalar != ScalarType::f32)
    throw Error(concat("the samples of ", info.name,
                       " cannot be averaged, so a target with it has one to a pixel"));
  const TextureKind kind = samples > 1                      ? TextureKind::d2_multisample
                           : info.is_depth                  ? TextureKind::shadow2d
                           : info.scalar == ScalarType::f32 ? TextureKind::d2
                           : info.scalar == ScalarType::i32 ? TextureKind::int2d
                                                            : TextureKind::uint2d;
  const auto data =
      std::make_shared<TextureData>(ir::Global{.name = name, .kind = kind, .format = format});
  data->sampler = {.filter = info.scalar == ScalarType::f32 ? Filter::linear : Filter::nearest,
                   .wrap = Wrap::clamp};
  DeviceTexture::of(device, *data).allocate({data->kind, format, width, height, samples, 1}, false);
  return AnyTexture(data);
}

TargetData::Shown show(const Framebuffer::Slot& slot) {
  const AnyTexture& texture = slot.resolved ? *slot.resolved : slot.place.texture;
  if (texture.shale_data()->is_image) return texture;
  switch (texture.kind()) {
    case TextureKind::d2: return Texture<TextureKind::d2>(texture.shale_data());
    case TextureKind::int2d: return Texture<TextureKind::int2d>(texture.shale_data());
    case TextureKind::uint2d: return Texture<TextureKind::uint2d>(texture.shale_data());
    case TextureKind::shadow2d: return Texture<TextureKind::shadow2d>(texture.shale_data());
    default: return texture;
  }
}

const AnyTexture& texture_in(const TargetData::Shown& shown) {
  return *std::visit([](const AnyTexture& texture) { return &texture; }, shown);
}

void check_colour_count(std::ptrdiff_t count, bool may_be_zero = false) {
  if (count < (may_be_zero ? 0 : 1) || count > std::ptrdiff_t{most_colours})
    throw Error(concat("a render target has from 1 to ", most_colours, " colours, not ", count));
}

TargetFormats float_formats(int colours) {
  check_colour_count(colours);
  return {std::vector(static_cast<std::size_t>(colours), TexelFormat::rgba32f)};
}

/// With `resolves`, each texture has a plain twin into which its samples are averaged.
std::shared_ptr<TargetData> make_target(const std::vector<Attachment>& colours,
                                        const std::optional<Attachment>& depth,
                                        bool resolves = false) {
  check_colour_count(std::ssize(colours), depth.has_value());
  Device& device = Device::current();
  auto target = std::make_shared<TargetData>(device, colours, depth);
  const auto finish = [&](Framebuffer::Slot& slot) {
    const TextureData& data = *slot.data;
    if (resolves)
      slot.resolved = make_attachment(device, data.name, data.format, data.width, data.height);
    return show(slot);
  };
  for (Framebuffer::Slot& slot : target->colours) target->shown_colours.push_back(finish(slot));
  if (target->depth) target->shown_depth = finish(*target->depth);
  return target;
}

std::size_t checked_colour(const TargetData& target, int index) {
  if (index < 0 || index >= std::ssize(target.colours))
    throw Error(
        concat("this render target has no colour ", index, "; it has ", target.colours.size()));
  return static_cast<std::size_t>(index);
}

}  // namespace
}  // namespace detail

RenderTarget::RenderTarget(int width, int height, int colours, CallSite site) try
    : RenderTarget(width, height, detail::float_formats(colours), site) {
} catch (...) {
  rethrow_at(site);
}

RenderTarget::RenderTarget(int width, int height, const TargetFormats& formats, CallSite site) try {
  detail::Device& device = detail::Device::current();
  detail::check_colour_count(std::ssize(formats.colours), formats.depth.has_value());
  if (std::min(width, height) < 1 || std::max(width, height) > Image::max_size) {
    throw Error(concat("a render target cannot be ", width, " x ", height,
                       ": each side must be from 1 to ", Image::max_size, " pixels"));
  }
  if (formats.samples < 1)
    throw Error(concat("a render target cannot have ", formats.samples, " samples"));
  const auto make = [&](const std::string& name, resource::TexelFormat format) {
    return detail::make_attachment(device, name, format, width, height, formats.samples);
  };
  std::vector<Attachment> colours;
  colours.reserve(formats.colours.size());
  for (const resource::TexelFormat format : formats.colours)
    colours.emplace_back(make(concat("target", colours.size()), format));
  std::optional<Attachment> depth;
  if (formats.depth) depth = make("depth", *formats.depth);
  data_ = detail::make_target(colours, depth, formats.samples > 1);
  clear();
} catch (...) {
  rethrow_at(site);
}

RenderTarget::RenderTarget(const std::vector<Texture2D>& colours, CallSite site) try {
  detail::check_colour_count(std::ssize(colours));
  data_ = detail::make_target(
      {colours.begin(), colours.end()},
      detail::make_attachment(detail::Device::current(), "depth", resource::TexelFormat::depth32f,
                              colours[0].width(), colours[0].height()));
  clear_depth();
} catch (...) {
  rethrow_at(site);
}

RenderTarget RenderTarget::onto(const std::vector<Attachment>& colours,
                                const std::optional<Attachment>& depth, CallSite site) try {
  RenderTarget target;
  target.data_ = detail::make_target(colours, depth);
  return target;
} catch (...) {
  rethrow_at(site);
}

int RenderTarget::width() const { return data_->surface().width; }
int RenderTarget::height() const { return data_->surface().height; }
int RenderTarget::samples() const { return data_->surface().samples; }

const Texture2D& RenderTarget::colour(int index, CallSite site) const {
  return colour_as<Texture2D>(index, site);
}

const AnyTexture& RenderTarget::colour_of_kind(int index, TextureKind kind, CallSite site) const
    try {
  const detail::TargetData::Shown& shown =
      data_->shown_colours[detail::checked_colour(*data_, index)];
  const AnyTexture& texture = detail::texture_in(shown);
  if (texture.kind() == kind && !std::holds_alternative<AnyTexture>(shown)) return texture;
  throw Error(concat("colour ", index, " of this render target is a ",
                     texture.shale_data()->is_image ? "storage image" : type_name(texture.kind()),
                     ", not a ", type_name(kind)));
} catch (...) {
  rethrow_at(site);
}

const ShadowTexture2D& RenderTarget::depth() const {
  if (!data_->shown_depth) throw Error("this render target has no depth");
  if (const auto* texture = std::get_if<ShadowTexture2D>(&*data_->shown_depth)) return *texture;
  throw Error(concat("this render target's depth is a ",
                     type_name(detail::texture_in(*data_->shown_depth).kind()),
                     ", not a sampler2DShadow"));
}

Image RenderTarget::read(int index, CallSite site) const try {
  const detail::Framebuffer::Slot& slot = data_->colours[detail::checked_colour(*data_, index)];
  if (slot.resolved) return slot.resolved->image();
  if (slot.place.layer == all_layers || detail::has_samples(slot.data->kind)) {
    throw Error(concat("colour ", index,
                       " of this render target is several images.\n  Read them from its texture, ",
                       in_quotes(slot.data->name), '.'));
  }
  return AnyTexture(slot.data).image(slot.place.layer, slot.place.level);
} catch (...) {
  rethrow_at(site);
}

void RenderTarget::clear(Image::Pixel colour, float depth) const {
  data_->clear(~0U, colour, depth, 0);
}

void RenderTarget::clear_colour(int index, Image::Pixel colour, CallSite site) const try {
  data_->clear(1U << detail::checked_colour(*data_, index), colour, std::nullopt, std::nullopt);
} catch (...) {
  rethrow_at(site);
}

void RenderTarget::clear_depth(float depth, CallSite site) const try {
  if (!data_->depth) throw Error("this render target has no depth");
  data_->clear(0, {}, depth, std::nullopt);
} catch (...) {
  rethrow_at(site);
}

void RenderTarget::clear_stencil(std::uint8_t stencil, CallSite site) const try {
  if (!data_->surface().has_stencil) throw Error("this render target has no stencil");
  data_->clear(0, {}, std::nullopt, stencil);
} catch (...) {
  rethrow_at(site);
}

}  // namespace shale::gl
