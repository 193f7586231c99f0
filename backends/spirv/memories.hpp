// Declares the resources whose shape the user has fixed: blocks, storage buffers and specialization
// constants.
#pragma once

#include "ir/memory.hpp"
#include "shale/layout.hpp"
#include "spirv/place.hpp"

namespace shale::spirv {

class Memories {
 public:
  Memories(Module& module, const Layout& layout, bool has_sets, bool has_barrier);

  /// The specialization constant that a uniform is, or 0.
  [[nodiscard]] Word constant(const ir::Global& uniform) const;
  /// Whether a uniform is part of a block that the shader declares.
  [[nodiscard]] bool holds(const ir::Global& uniform) const {
    return uniform.block != nullptr && blocks_.contains(uniform.block);
  }
  /// Emits a pointer to such a uniform, given an index for each of its dimensions.
  Pointer point(const ir::Global& uniform, std::span<const Word> indices);

  struct Buffer {
    /// Its one member is `elements`.
    Word variable;
    const ir::Member* elements;
  };
  [[nodiscard]] Buffer buffer(ir::Memory& declared) const;

 private:
  struct DeclaredBlock {
    Word variable;
    const Layout::BlockEntry* entry;
  };

  Word type_of(const ir::Member& member);
  Word declare_struct(std::string_view name, std::span<const ir::Member> members);
  void declare(const Layout::BlockEntry& entry);
  void declare(const Layout::StorageEntry& entry, bool is_aliased, bool has_barrier);
  void declare(const Layout::ConstantEntry& entry);
  void declare_group_size(const Layout& layout);

  Module& module_;
  bool has_sets_;
  std::map<std::string_view, Word> structs_;
  std::map<const ir::Memory*, DeclaredBlock> blocks_;
  std::map<const ir::Memory*, Buffer> buffers_;
  std::map<const ir::Global*, Word> constants_;
};

/// Whether a write to one of the layout's buffers could change another. Unlike GLSL, SPIR-V assumes
/// by default that it cannot.
bool buffers_may_alias(const Layout& layout);

}  // namespace shale::spirv
