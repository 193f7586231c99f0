// Finds the entry of a Layout for each resource of the function that it describes.
#pragma once

#include "lower/lower.hpp"
#include "shale/layout.hpp"

namespace shale::lower {

struct Entries {
  Entries(const ir::Function& function, const Layout& whole,
          std::span<const BufferUse> buffer_uses = {})
      : layout(whole),
        uniforms(function.uniforms.size()),
        textures(function.textures.size()),
        buffers(buffer_uses) {
    for (const ir::UniformId id : uniforms.ids())
      uniforms[id] = find(layout.uniforms, *function.uniforms[id]);
    for (const ir::TextureId id : textures.ids())
      textures[id] = find(layout.textures, *function.textures[id]);
  }

  /// A layout lists its resources as they were declared.
  template <class Entry>
  static const Entry* find(const std::vector<Entry>& entries, const ir::Global& global) {
    return &*std::ranges::lower_bound(entries, global.serial, {}, [](const Entry& entry) {
      return entry.source.shale_data()->serial;
    });
  }

  /// The position in both `buffers` and `layout.buffers`.
  [[nodiscard]] std::size_t buffer_position(std::uint32_t number) const {
    return static_cast<std::size_t>(std::ranges::find(buffers, number, &BufferUse::number) -
                                    buffers.begin());
  }
  /// Null for the clip position.
  [[nodiscard]] const Layout::Variable* output(std::uint32_t port) const {
    if (layout.stage != Stage::vertex) return &layout.outputs[port];
    return port == 0 ? nullptr : &layout.outputs[port - 1];
  }

  const Layout& layout;
  ir::IdMap<ir::UniformId, const Layout::UniformEntry*> uniforms;
  ir::IdMap<ir::TextureId, const Layout::TextureEntry*> textures;
  std::span<const BufferUse> buffers;
};

}  // namespace shale::lower
