#include "compile/texture_entries.hpp"

#include <map>

namespace shale::detail {

TextureEntries list_textures(std::span<Unit* const> units, target::Namer& namer) {
  using namespace ir;
  std::vector<std::shared_ptr<TextureData>> all;
  std::map<const TextureData*, bool> is_storage;
  const auto list_from = [&](const Function& function) {
    if (function.textures.empty()) return;
    function.for_each_instruction([&](ValueId id) {
      if (info(function[id].op).rule != Rule::texture) return;
      const auto data =
          std::static_pointer_cast<TextureData>(function.textures[function[id].texture()]);
      const auto [entry, is_new] =
          is_storage.emplace(data.get(), function[id].op == Op::image_store);
      if (is_new) all.push_back(data);
      if (entry->second != (function[id].op == Op::image_store)) {
        fail(function.site(id),
             concat("a kernel cannot both store to and read the texture ", in_quotes(data->name),
                    ".\n  Use two textures, and pass its size as an argument."));
      }
    });
  };
  for (const Unit* unit : units) std::ranges::for_each(unit->module.functions(), list_from);
  std::ranges::sort(all, {}, &Global::serial);
  std::vector<Layout::TextureEntry> entries;
  entries.reserve(all.size());
  for (const std::shared_ptr<TextureData>& data : all) {
    entries.push_back({data->name, namer.identifier(data->name, "s"), data->kind,
                       is_storage[data.get()], 0, 0, AnyTexture(data)});
  }
  return {std::move(entries), {}};
}

void share_textures(const TextureEntries& all, Unit& unit) {
  if (all.textures.empty()) return;
  const auto used = unit.module.textures();
  for (const Layout::TextureEntry& entry : all.textures) {
    if (std::ranges::binary_search(used, entry.source.shale_data()->serial, {},
                                   &ir::Global::serial))
      unit.shader->layout.textures.push_back(entry);
  }
}

}  // namespace shale::detail
