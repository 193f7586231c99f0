// The public objects that stand for textures, images, tables and samplers.
#include "eval/texels.hpp"
#include "eval/texture_declarations.hpp"
#include "record/recorder.hpp"
#include "shale/layout.hpp"
#include "shale/resource/images.hpp"
#include "support/diagnostics.hpp"

namespace shale {
namespace detail {
namespace {

/// The texture itself; or, for `table[i]`, the one that the table has there now.
TextureData& resolved(TextureData& texture, CallSite site) {
  if (!texture.choice) return texture;
  TextureData& table = texture.choice->table->holder();
  const Handle& index = texture.choice->index;
  if (index.kind != Handle::Kind::host)
    table.refuse(site, "is a table, and the host cannot tell which texture a shader will choose");
  if (index.bits[0] >= table.elements.size() || !table.elements[index.bits[0]])
    table.refuse(site, concat("has no texture at ", from_bits<std::int32_t>(index.bits[0])));
  return *table.elements[index.bits[0]];
}

TextureData& texels_of(TextureData& texture, CallSite site = latest_site) {
  return resolved(texture, site).holder();
}

/// What `update` may replace all the levels of.
TextureData& replaceable(TextureData& texture, CallSite site) {
  if (texture.level != 0)
    texture.refuse(site, "shows a smaller level of a texture. Use update_part, or update that.");
  TextureData& holder = texels_of(texture, site);
  if (!holder.extents.empty()) holder.refuse(site, "is a table, and has no texels of its own");
  return holder;
}

void set_pixels(TextureData& holder, std::vector<TextureData::Level> levels, CallSite site) {
  for (TextureData::Level& layers : levels) {
    for (Image& layer : layers) layer = eval::to_texels(holder.format, std::move(layer));
  }
  holder.set_levels(std::move(levels), site);
}

void check_layer(const AnyTexture& texture, int layer, int level, CallSite site) {
  TextureData& data = *texture.shale_data();
  const TextureData& holder = texels_of(data, site);
  if (data.level >= holder.level_count())
    data.refuse(site, concat("shows level ", data.level, ", which its texture no longer has"));
  if (level < 0 || level >= texture.levels())
    data.refuse(site, concat("has no level ", level, "; it has ", texture.levels()));
  if (const int count = holder.size_at(data.level + level)[2]; layer < 0 || layer >= count)
    data.refuse(site, concat("has no layer ", layer, "; it has ", count));
}

ir::Global declared_texture(TextureKind kind, std::string_view name, std::optional<BindPoint> at) {
  return {.name = std::string(name),
          .kind = kind,
          .bind_point = at,
          .format = ir::widest_format(image_type(kind).scalar)};
}

std::shared_ptr<TextureData> new_choice(std::shared_ptr<TextureData> table, const Handle& index) {
  const auto data = std::make_shared<TextureData>(declared_texture(table->kind, table->name, {}));
  data->choice = {std::move(table), index};
  return data;
}

}  // namespace

std::shared_ptr<TextureData> new_attachment(TextureKind kind, std::string_view name, int index,
                                            std::shared_ptr<TextureData> contents,
                                            std::optional<BindPoint> at, CallSite site) {
  ir::Global declared = declared_texture(kind, name, at);
  declared.attachment = static_cast<std::uint32_t>(index);
  declared.base = std::move(contents);
  return declare_texture(std::move(declared), {Filter::nearest, Wrap::clamp}, 0, site);
}

std::shared_ptr<TextureData> new_image(TextureKind kind, std::string_view name, TexelFormat format,
                                       std::array<int, 3> size, std::optional<BindPoint> at,
                                       CallSite site) {
  ir::Global declared = declared_texture(kind, name, at);
  declared.is_image = true;
  const auto image = declare_texture(std::move(declared), {}, 0, site);
  image->allocate(format, size, site);
  return image;
}

std::shared_ptr<TextureData> image_of_level(std::string_view name, const AnyTexture& texture,
                                            int level, std::optional<BindPoint> at, CallSite site) {
  ir::Global declared = declared_texture(texture.kind(), name, at);
  declared.is_image = true;
  declared.base = texture.shale_data();
  return declare_texture(std::move(declared), {}, level, site);
}

AnyTable::AnyTable(TextureKind kind, std::string_view name, long long count,
                   std::optional<BindPoint> at, CallSite site) {
  ir::Global declared = declared_texture(kind, name, at);
  declared.extents = {static_cast<std::uint32_t>(std::clamp(count, 0LL, max_table_size + 1LL))};
  data_ = declare_texture(std::move(declared), {}, 0, site);
}

const std::string& AnyTable::name() const { return data_->name; }
int AnyTable::size() const { return static_cast<int>(data_->extents[0]); }

void AnyTable::set_element(int index, const AnyTexture& texture, CallSite site) const {
  detail::set_element(*data_, index, texture.shale_data(), site);
}

std::shared_ptr<TextureData> AnyTable::chosen(const Argument& index) const {
  if (index.handle != nullptr) return new_choice(data_.pointer(), construct(ir::int_type, index));
  const std::uint32_t bits = index.fit == Argument::Fit::cut ? ~0U : index.bits;
  return new_choice(data_.pointer(), host_handle({ir::int_type, {bits}}));
}

}  // namespace detail

AnyTexture::AnyTexture(TextureKind kind, std::string_view name, Sampler sampler)
    : AnyTexture(kind, name, sampler, nullptr, nullptr, detail::latest_site) {}

AnyTexture::AnyTexture(TextureKind kind, std::string_view name, Sampler sampler,
                       const TexelFormat* format, const BindPoint* at, CallSite site) {
  ir::Global declared = detail::declared_texture(kind, name, {});
  if (at != nullptr) declared.bind_point = *at;
  if (format != nullptr) declared.format = *format;
  data_ = detail::declare_texture(std::move(declared), sampler, 0, site);
}

AnyTexture::AnyTexture(std::shared_ptr<detail::TextureData> data) : data_(std::move(data)) {}
bool AnyTexture::operator==(const AnyTexture& other) const = default;

const std::string& AnyTexture::name() const { return data_->name; }
TextureKind AnyTexture::kind() const { return data_->kind; }
int AnyTexture::width() const { return detail::texels_of(*data_).size_at(data_->level)[0]; }
int AnyTexture::height() const { return detail::texels_of(*data_).size_at(data_->level)[1]; }
int AnyTexture::layers() const { return detail::texels_of(*data_).size_at(data_->level)[2]; }
int AnyTexture::levels() const {
  return data_->is_image ? 1 : detail::texels_of(*data_).level_count();
}

TexelFormat AnyTexture::format() const {
  const TexelFormat kept = detail::texels_of(*data_).format;
  return detail::is_shadow(kind()) && !ir::info(kept).is_depth ? TexelFormat::depth32f : kept;
}

Sampler AnyTexture::sampler() const {
  const detail::TextureData& data = detail::resolved(*data_, detail::latest_site);
  return data_->choice ? data_->choice->table->sampler_for(data) : data.sampler_in_use();
}

void AnyTexture::set_sampler(Sampler sampler) const {
  if (const auto& separate = (data_->choice ? *data_->choice->table : *data_).separate_sampler) {
    data_->refuse(detail::latest_site,
                  concat("is read through ", in_quotes(separate->name), ". Set that sampler."));
  }
  detail::resolved(*data_, detail::latest_site).sampler = sampler;
}

Image AnyTexture::image(int layer) const { return image(layer, 0, detail::latest_site); }

Image AnyTexture::image(int layer, int level, CallSite site) const {
  detail::check_layer(*this, layer, level, site);
  detail::TextureData& holder = detail::texels_of(*data_);
  level += data_->level;
  const auto& layers =
      level == 0 ? holder.layers() : holder.levels()[static_cast<std::size_t>(level)];
  return eval::to_pixels(holder.format, layers.at(static_cast<std::size_t>(layer)));
}

void AnyTexture::update(const Image& image, CallSite site) const {
  std::vector<detail::TextureData::Level> levels(1);
  levels[0].push_back(image);
  detail::set_pixels(detail::replaceable(*data_, site), std::move(levels), site);
}

void AnyTexture::update(const std::vector<Image>& layers, CallSite site) const {
  detail::set_pixels(detail::replaceable(*data_, site),
                     std::vector<detail::TextureData::Level>(1, layers), site);
}

void AnyTexture::update_levels(const std::vector<Image>& levels, CallSite site) const {
  std::vector<std::vector<Image>> layered;
  layered.reserve(levels.size());
  for (const Image& level : levels) layered.emplace_back(1, level);
  update_levels(layered, site);
}

void AnyTexture::update_levels(const std::vector<std::vector<Image>>& levels, CallSite site) const {
  detail::TextureData& holder = detail::replaceable(*data_, site);
  detail::set_pixels(holder, levels, site);
  holder.sampler.mipmaps = levels.size() > 1;
}

void AnyTexture::update_part(const Image& part, int x, int y, int layer, int level,
                             CallSite site) const {
  detail::check_layer(*this, layer, level, site);
  detail::TextureData& holder = detail::texels_of(*data_, site);
  level += data_->level;
  const std::array size = holder.size_at(level);
  if (x < 0 || y < 0 || x > size[0] - part.width() || y > size[1] - part.height()) {
    data_->refuse(site,
                  concat("is ", size[0], " x ", size[1], " at level ", level, ", so ", part.width(),
                         " x ", part.height(), " texels do not fit at (", x, ", ", y, ')'));
  }
  if (part.width() == 0 || part.height() == 0) return;
  Image texels = eval::to_texels(holder.format, part);
  eval::round_texels(holder.format, texels);
  const std::lock_guard lock(holder.mutex);
  Image& whole = holder.level_to_write(level).at(static_cast<std::size_t>(layer));
  for (int row = 0; row < part.height(); ++row)
    std::copy_n(&texels.at(0, row), part.width(), &whole.at(x, y + row));
  holder.host_wrote({holder.version, level, layer, x, y, part.width(), part.height()});
}

std::shared_ptr<detail::TextureData> AnyTexture::view(const SamplerState& sampler,
                                                      CallSite site) const {
  if (!data_->choice) return detail::view_through(data_.pointer(), sampler.shale_data(), site);
  return detail::new_choice(detail::view_through(data_->choice->table, sampler.shale_data(), site),
                            data_->choice->index);
}

resource::SamplerState::SamplerState(std::string_view name, Sampler sampler,
                                     std::optional<BindPoint> at, CallSite site)
    : data_(detail::declare_sampler({.name = std::string(name), .bind_point = at}, sampler, site)) {
}

const std::string& resource::SamplerState::name() const { return data_->name; }
Sampler resource::SamplerState::sampler() const { return data_->sampler; }
void resource::SamplerState::set_sampler(Sampler sampler) const { data_->sampler = sampler; }

Sampler Layout::SamplerEntry::sampler() const {
  if (!shale_data) throw Error("this entry is not from a compiled shader, and has no sampler");
  return shale_data->sampler;
}

}  // namespace shale
