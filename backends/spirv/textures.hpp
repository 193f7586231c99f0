// Declares textures, storage images, samplers and input attachments, and loads them.
#pragma once

#include "ir/global.hpp"
#include "shale/layout.hpp"
#include "spirv/place.hpp"

namespace shale::spirv {

class Textures {
 public:
  Textures(Module& module, const Layout& layout, bool has_sets, bool has_barrier);

  /// Which of a table's textures to use.
  struct Choice {
    /// 0 if there is no table.
    Word index = 0;
    /// It may differ between invocations, which the driver must be told at every step.
    bool varies = false;
  };

  [[nodiscard]] const Layout::TextureEntry& entry(const ir::Global& texture) const {
    return *find(texture).entry;
  }
  [[nodiscard]] bool has_storage_image() const { return has_storage_image_; }

  // These emit code.
  Word image(const ir::Global& texture, Choice choice);
  Word sampled_image(const ir::Global& texture, Choice choice);
  /// For an atomic operation.
  Word point_at_texel(const ir::Global& texture, Word position);

 private:
  struct Declared {
    const Layout::TextureEntry* entry;
    /// That of one texture, even in a table.
    Word type;
    Word variable;
  };

  [[nodiscard]] const Declared& find(const ir::Global& texture) const;
  Word type_of(const Layout::TextureEntry& entry);
  Word point_at(const Declared& texture, Choice choice);
  Word load(const Declared& texture, Choice choice);
  Word marked(Word id, Choice choice);

  Module& module_;
  std::map<const ir::Global*, Declared> textures_;
  std::map<const ir::Global*, Word> samplers_;
  bool has_storage_image_ = false;
};

}  // namespace shale::spirv
