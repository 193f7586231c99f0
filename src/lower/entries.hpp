// Finds the entry of a Layout for each resource of the function that it describes.
#pragma once

#include "eval/bindings.hpp"
#include "ir/texture_order.hpp"
#include "lower/lower.hpp"
#include "shale/layout.hpp"

namespace shale::lower {

struct Entries {
  Entries(const ir::Function& function, const Layout& whole)
      : layout(whole), uniforms(function.uniforms.size()), textures(function.textures.size()) {
    for (const ir::UniformId id : uniforms.ids())
      uniforms[id] = find(layout.uniforms, *function.uniforms[id]);
    for (const ir::TextureId id : textures.ids())
      textures[id] = find(layout.textures, *function.textures[id]);
  }

  /// A layout lists its resources as they were declared. Null if the code does not use this one.
  template <class Entry>
  static const Entry* find(const std::vector<Entry>& entries, const ir::Global& global) {
    const auto found = std::ranges::lower_bound(
        entries, ir::order_of(global), {},
        [](const Entry& entry) { return ir::order_of(*entry.source.shale_data()); });
    const bool is_there = found != entries.end() && found->source.shale_data().get() == &global;
    return is_there ? &*found : nullptr;
  }

  /// Null for the clip position.
  [[nodiscard]] const Layout::Variable* output(std::uint32_t port) const {
    if (layout.stage != Stage::vertex) return &layout.outputs[port];
    return port == 0 ? nullptr : &layout.outputs[port - 1];
  }

  const Layout& layout;
  ir::IdMap<ir::UniformId, const Layout::UniformEntry*> uniforms;
  ir::IdMap<ir::TextureId, const Layout::TextureEntry*> textures;
};

}  // namespace shale::lower
