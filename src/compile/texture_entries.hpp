// Lists the textures, images and samplers of lowered stages.
#pragma once

#include "compile/unit.hpp"
#include "target/names.hpp"

namespace shale::detail {

/// As they were declared. Their bindings are not yet set.
struct TextureEntries {
  std::vector<Layout::TextureEntry> textures;
  std::vector<Layout::SamplerEntry> samplers;
};
TextureEntries list_textures(std::span<Unit* const> units, target::Namer& namer);

/// Without descriptor sets, each sampler that reads a texture makes another entry. Only the first
/// has the texture's name and bind point.
std::optional<ir::BindPoint> bind_point_of(const Layout::TextureEntry& entry);

/// The names that a Placement may use: of textures, images and samplers, used or not.
std::vector<std::string> texture_names(const ir::Module& module);

/// Copies the entries that a stage uses to its layout.
void share_textures(const TextureEntries& all, Unit& unit);

}  // namespace shale::detail
