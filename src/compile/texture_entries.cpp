#include "compile/texture_entries.hpp"

#include <map>
#include <set>

#include "ir/texture_order.hpp"

namespace shale::detail {
namespace {

using ir::Op;

/// What some stages do with what one entry declares.
struct TextureUse {
  std::shared_ptr<TextureData> data;
  bool read = false, written = false;
  bool by_own_sampler = false, by_separate_sampler = false;
};

struct SamplerUse {
  std::shared_ptr<SamplerData> data;
  /// Whether it compares depths, once something has been sampled through it.
  std::optional<bool> shadow{};
};

/// Both are in the order of declaration.
struct TextureUses {
  std::map<ir::TextureOrder, TextureUse> textures;
  std::map<std::uint64_t, SamplerUse> samplers;

  void add(const Unit& unit) {
    for (const ir::Function& function : unit.module.functions()) {
      if (function.textures.empty()) continue;
      function.for_each_instruction([&](ir::ValueId id) {
        if (ir::info(function[id].op).rule == ir::Rule::texture) add(function, id, unit.has);
      });
    }
  }

  void add(const ir::Function& function, ir::ValueId id, const target::Capabilities& has) {
    const Op op = function[id].op;
    const std::shared_ptr<ir::Global>& named = function.textures[function[id].texture()];
    const bool is_apart = named->separate_sampler && has.descriptor_kinds;
    const auto data = std::static_pointer_cast<TextureData>(is_apart ? named->base : named);
    TextureUse& use = textures.try_emplace(ir::order_of(*data), TextureUse{data}).first->second;
    use.written |= ir::info(op).effect == ir::Effect::writes;
    use.read |= op != Op::image_store && (op != Op::texture_size || !data->is_image);
    use.by_own_sampler |= !is_apart && ir::is_sampling(op);
    use.by_separate_sampler |= is_apart;
    if (use.read && use.written && !data->is_image) {
      fail(function.site(id),
           concat("a kernel cannot both store to and read the texture ", in_quotes(data->name),
                  ".\n  Use two textures, and pass its size as an argument."));
    }
    if (!is_apart) return;
    const auto state = std::static_pointer_cast<SamplerData>(named->separate_sampler);
    SamplerUse& sampler = samplers.try_emplace(state->serial, SamplerUse{state}).first->second;
    if (!ir::is_sampling(op)) return;
    if (sampler.shadow == !is_shadow(data->kind)) {
      fail(function.site(id),
           concat("the sampler ", in_quotes(state->name),
                  " reads both a shadow texture and a plain one, ", "such as ",
                  in_quotes(data->name), ". On ", has.name,
                  " a sampler either compares depths or does not.\n  Use two samplers."));
    }
    sampler.shadow = is_shadow(data->kind);
  }
};

std::string paired_name(const ir::Global& view) {
  return concat(view.name, '_', view.separate_sampler->name);
}

Layout::TextureEntry texture_entry(const TextureUse& use, const std::string& name,
                                   const target::Capabilities& has, target::Namer& namer) {
  const TextureData& data = *use.data;
  const bool is_storage = data.is_image || use.written;
  Layout::TextureEntry entry{name, namer.identifier(name, "s"), data.kind, is_storage, 0,
                             0,    AnyTexture(use.data)};
  entry.format = data.format;
  entry.read = is_storage && use.read;
  entry.written = use.written;
  entry.array_size = data.extents.empty() ? 0 : data.extents[0];
  entry.separate = use.by_separate_sampler && !use.by_own_sampler;
  // It is given its number last.
  if (use.by_own_sampler && !has.combined_samplers) entry.sampler_binding = 0;
  if (data.attachment && has.descriptor_kinds && has.tables)
    entry.attachment = static_cast<int>(*data.attachment);
  return entry;
}

}  // namespace

TextureEntries list_textures(std::span<Unit* const> units, target::Namer& namer) {
  TextureUses uses;
  for (const Unit* unit : units) uses.add(*unit);
  TextureEntries entries;
  std::set<const ir::Global*> named;
  for (const auto& [order, use] : uses.textures) {
    const ir::Global& data = *use.data;
    const bool is_first = named.insert(data.separate_sampler ? data.base.get() : &data).second;
    entries.textures.push_back(
        texture_entry(use, is_first ? data.name : paired_name(data), units[0]->has, namer));
  }
  for (const auto& [serial, use] : uses.samplers) {
    entries.samplers.push_back({use.data->name, namer.identifier(use.data->name, "s"),
                                use.shadow.value_or(false), 0, 0, use.data});
  }
  return entries;
}

std::optional<ir::BindPoint> bind_point_of(const Layout::TextureEntry& entry) {
  const TextureData& data = *entry.source.shale_data();
  return entry.name == data.name ? data.bind_point : std::nullopt;
}

std::vector<std::string> texture_names(const ir::Module& module) {
  std::vector<std::string> names;
  for (const std::shared_ptr<ir::Global>& texture : module.textures()) {
    names.push_back(texture->name);
    if (!texture->separate_sampler) continue;
    names.push_back(texture->separate_sampler->name);
    names.push_back(paired_name(*texture));
  }
  return names;
}

void share_textures(const TextureEntries& all, Unit& unit) {
  if (all.textures.empty()) return;
  TextureUses uses;
  uses.add(unit);
  Layout& layout = unit.shader->layout;
  for (const Layout::TextureEntry& entry : all.textures) {
    const auto use = uses.textures.find(ir::order_of(*entry.source.shale_data()));
    if (use == uses.textures.end()) continue;
    Layout::TextureEntry& shared = layout.textures.emplace_back(entry);
    // OpenGL links the stages, which must then declare an image with the same qualifiers.
    if (!unit.has.descriptor_sets) continue;
    shared.read = entry.storage && use->second.read;
    shared.written = use->second.written;
    if (!use->second.by_own_sampler) shared.sampler_binding = -1;
  }
  for (const Layout::SamplerEntry& entry : all.samplers) {
    if (uses.samplers.contains(entry.shale_data->serial)) layout.samplers.push_back(entry);
  }
}

}  // namespace shale::detail
