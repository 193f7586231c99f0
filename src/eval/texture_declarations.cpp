#include "eval/texture_declarations.hpp"

#include <algorithm>

#include "ir/texture_text.hpp"
#include "support/diagnostics.hpp"

namespace shale::detail {
namespace {

void check_texture_bind_point(const ir::Global& declared, CallSite site) {
  if (!declared.bind_point) return;
  const auto [set, slot] = *declared.bind_point;
  if (std::min(set, slot) >= 0 && std::max(set, slot) <= ir::max_slot) return;
  fail(site, concat(in_quotes(declared.name), " cannot be at set ", set, ", slot ", slot,
                    ": each must be from 0 to ", ir::max_slot));
}

/// What it is, unless it is a texture with texels and a sampler of its own.
std::optional<std::string_view> other_role(const TextureData& texture) {
  if (texture.choice) return "is chosen from a table";
  if (texture.separate_sampler) return "is read through a separate sampler";
  if (!texture.extents.empty()) return "is a table";
  if (texture.is_image) return "is a storage image";
  if (texture.attachment) return "is an input attachment";
  return std::nullopt;
}

void check_role(const TextureData& data, CallSite site) {
  const ImageType type = image_type(data.kind);
  const bool is_table = !data.extents.empty();
  if (int{is_table} + int{data.is_image} + int{data.attachment.has_value()} > 1)
    data.refuse(site, "can be only one of a table, an image and an input attachment");
  if (is_table && (data.extents[0] == 0 || data.extents[0] > max_table_size))
    data.refuse(site, concat("is a table, and must hold from 1 to ", max_table_size, " textures"));
  if (data.is_image && (type.dimensions == 1 || type.is_shadow || type.is_multisampled))
    data.refuse(site, concat("cannot be an ", ir::image_type_name(data.kind),
                             ": it must be 2D, 3D, a cube or an array"));
  if (!data.attachment) return;
  if (position_lanes(data.kind) != 2 || type.is_shadow)
    data.refuse(site, concat("is an input attachment, and cannot be a ", type_name(data.kind)));
  if (*data.attachment > ir::max_slot)
    data.refuse(site,
                concat("is an input attachment, and must be numbered from 0 to ", ir::max_slot));
}

void show_level(TextureData& view, int level, CallSite site) {
  TextureData& shown = view.holder();
  if (!view.is_image && !view.attachment)
    view.refuse(site, "cannot show another texture: it is not an image or an input attachment");
  const std::string cannot = concat("cannot show ", in_quotes(shown.name), ", which ");
  if (const auto role = other_role(shown)) view.refuse(site, concat(cannot, *role));
  if (shown.kind != view.kind) view.refuse(site, concat(cannot, "is a ", type_name(shown.kind)));
  if (const int count = view.is_image ? shown.level_count() : 1; level < 0 || level >= count) {
    view.refuse(site, concat(cannot, "has no level ", level, "; it has ", count,
                             count == 1 ? ". Give its sampler `mipmaps`." : ""));
  }
  view.format = shown.format;
  view.level = level;
}

void add_reader(TextureData& texture, const std::shared_ptr<SamplerData>& sampler) {
  const std::lock_guard lock(texture.mutex);
  std::erase_if(texture.readers,
                [&](const auto& reader) { return reader.expired() || reader.lock() == sampler; });
  texture.readers.emplace_back(sampler);
}

class HostTextures final : public ir::TextureBindings {
 public:
  [[nodiscard]] Sampler state_of(const ir::Global& sampler) const override {
    return static_cast<const SamplerData&>(sampler).sampler;
  }
  [[nodiscard]] Sampler sampler_of(const ir::Global& texture) const override {
    return static_cast<const TextureData&>(texture).sampler;
  }
  [[nodiscard]] int level_of(const ir::Global& image) const override {
    return static_cast<const TextureData&>(image).level;
  }
  [[nodiscard]] std::span<const Level> levels_of(ir::Global& texture) const override {
    TextureData& data = texture_data(texture);
    data.layers();
    return std::span(data.stored_levels).first(static_cast<std::size_t>(data.own_levels));
  }
  [[nodiscard]] std::vector<Shared> elements_of(const ir::Global& table) const override {
    const auto& elements = static_cast<const TextureData&>(table).elements;
    return {elements.begin(), elements.end()};
  }

  [[nodiscard]] Shared new_sampler(ir::Global declared, Sampler sampler) const override {
    return declare_sampler(std::move(declared), sampler, latest_site);
  }
  [[nodiscard]] Shared new_texture(ir::Global declared, Sampler sampler, int level) const override {
    return declare_texture(std::move(declared), sampler, level, latest_site);
  }
  [[nodiscard]] Shared view_through(const Shared& texture, const Shared& sampler) const override {
    return detail::view_through(std::static_pointer_cast<TextureData>(texture),
                                std::static_pointer_cast<SamplerData>(sampler), latest_site);
  }
  void set_levels(ir::Global& texture, std::vector<Level> levels) const override {
    texture_data(texture).set_levels(std::move(levels), latest_site);
  }
  void set_element(ir::Global& table, std::uint32_t index, const Shared& texture) const override {
    detail::set_element(texture_data(table), index, std::static_pointer_cast<TextureData>(texture),
                        latest_site);
  }
};

}  // namespace

void check_format(const TextureData& texture, ir::TexelFormat format, CallSite site) {
  if (ir::raw(format) >= std::size(ir::format_table))
    texture.refuse(site, concat("cannot have format number ", ir::raw(format), ": there is none"));
  const ir::FormatInfo& row = ir::info(format);
  const ImageType type = image_type(texture.kind);
  const auto refuse = [&](std::string_view reason) {
    const std::string its_type =
        texture.is_image ? ir::image_type_name(texture.kind) : type_name(texture.kind);
    texture.refuse(site, concat("has the type ", its_type, ", which the format ", row.name,
                                " does not suit: ", reason));
  };
  if (row.scalar != type.scalar) {
    refuse(concat("the format holds ", type_name(ValueType{row.scalar}), "s, and the type ",
                  type_name(ValueType{type.scalar}), 's'));
  }
  if (texture.is_image && !ir::is_storable(format))
    refuse("a storage image cannot hold depth or sRGB");
  if (type.is_shadow && !row.is_depth && format != ir::widest_format(ScalarType::f32))
    refuse("a shadow texture holds depth");
  if (row.is_depth && texture.kind == TextureKind::d3) refuse("a 3D texture cannot hold depth");
}

std::shared_ptr<TextureData> declare_texture(ir::Global declared, Sampler sampler, int level,
                                             CallSite site) {
  check_texture_bind_point(declared, site);
  const ir::TexelFormat format =
      std::exchange(declared.format, ir::widest_format(image_type(declared.kind).scalar));
  const auto data = std::make_shared<TextureData>(std::move(declared));
  data->sampler = sampler;
  check_role(*data, site);
  if (data->base) {
    show_level(*data, level, site);
    check_format(*data, data->format, site);
    if (level > 0) {
      data->holder().has_level_images = true;
      data->holder().keep_levels();
    }
  } else if (format != data->format) {
    data->allocate(format, data->size_at(0), site);
  }
  if (!data->extents.empty()) {
    data->elements.resize(data->extents[0]);
    data->blank = std::make_shared<TextureData>(
        ir::Global{.name = data->name, .kind = data->kind, .format = data->format});
  }
  return data;
}

std::shared_ptr<SamplerData> declare_sampler(ir::Global declared, Sampler sampler, CallSite site) {
  check_texture_bind_point(declared, site);
  return std::make_shared<SamplerData>(SamplerData{std::move(declared), sampler});
}

std::shared_ptr<TextureData> view_through(const std::shared_ptr<TextureData>& texture,
                                          const std::shared_ptr<SamplerData>& sampler,
                                          CallSite site) {
  if (texture->separate_sampler)
    return view_through(std::static_pointer_cast<TextureData>(texture->base), sampler, site);
  const ImageType type = image_type(texture->kind);
  const std::string cannot = concat("cannot be read through ", in_quotes(sampler->name));
  if (texture->is_image || texture->attachment || type.is_multisampled) {
    texture->refuse(site,
                    concat(cannot, ": it ", other_role(*texture).value_or("is multisampled")));
  }
  if (type.scalar != ScalarType::f32 && sampler->sampler.filter != Filter::nearest)
    texture->refuse(site,
                    concat(cannot, ", whose filter is linear: integers need Filter::nearest"));

  const std::lock_guard lock(texture->mutex);
  std::erase_if(texture->views, [](const auto& view) { return view.expired(); });
  for (const std::weak_ptr<TextureData>& each : texture->views) {
    if (auto view = each.lock(); view && view->separate_sampler == sampler) return view;
  }
  ir::Global declared = static_cast<const ir::Global&>(*texture);
  declared.serial = ir::next_stamp();
  declared.base = texture;
  declared.separate_sampler = sampler;
  const auto view = std::make_shared<TextureData>(std::move(declared));
  texture->views.emplace_back(view);
  add_reader(*texture, sampler);
  for (const std::shared_ptr<TextureData>& element : texture->elements) {
    if (element) add_reader(*element, sampler);
  }
  return view;
}

void set_element(TextureData& table, long long index, const std::shared_ptr<TextureData>& texture,
                 CallSite site) {
  if (index < 0 || index >= std::ssize(table.elements))
    table.refuse(site, concat("has no element ", index, "; it has ", table.elements.size()));
  const std::string cannot = concat("is a table, and cannot hold ", in_quotes(texture->name));
  if (const auto role = other_role(*texture)) table.refuse(site, concat(cannot, ", which ", *role));
  if (texture->kind != table.kind)
    table.refuse(site, concat(cannot, ", which is not a ", type_name(table.kind)));
  const std::lock_guard lock(table.mutex);
  for (const std::weak_ptr<SamplerData>& reader : table.readers) {
    if (const auto sampler = reader.lock()) add_reader(*texture, sampler);
  }
  table.elements[static_cast<std::size_t>(index)] = texture;
  table.version = ir::next_stamp();
}

const ir::TextureBindings& host_textures() {
  static const HostTextures host;
  return host;
}

}  // namespace shale::detail
