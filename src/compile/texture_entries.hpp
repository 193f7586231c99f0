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

/// Copies the entries that a stage uses to its layout.
void share_textures(const TextureEntries& all, Unit& unit);

}  // namespace shale::detail
