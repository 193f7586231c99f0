// Declares the variables of a module: its interface, its resources and its arrays. Each is declared
// once, whichever functions use it.
#pragma once

#include "ir/module.hpp"
#include "lower/lower.hpp"
#include "shale/layout.hpp"
#include "spirv/memories.hpp"
#include "spirv/ports.hpp"
#include "spirv/textures.hpp"

namespace shale::spirv {

class Globals {
 public:
  Globals(Module& module, const ir::Module& program, const Layout& layout,
          std::span<const lower::BufferUse> buffers, const target::Capabilities& has);

  /// One that `memories` does not have.
  Place uniform(const ir::Global& global);
  /// A local array is declared in the code, at the start of its function's first block. One that
  /// `memories` holds has no variable here.
  Place array(const ir::Function& function, ir::ArrayId id);
  /// One of a kernel's. `number` is as in BufferUse.
  [[nodiscard]] Place buffer(std::uint32_t number) const;
  [[nodiscard]] Stage stage() const { return layout_.stage; }

  Ports ports;
  Textures textures;
  Memories memories;

 private:
  struct LooseUniform {
    Word variable = 0;
    /// In the layout.
    std::uint32_t position = 0;
  };
  /// Functions that were recorded apart each hold their own copy of a table.
  struct TableKey {
    Word type;
    const std::vector<std::uint32_t>* bits;
    bool operator<(const TableKey& other) const {
      return type != other.type ? type < other.type : bits != other.bits && *bits < *other.bits;
    }
  };

  Word declare_block();
  void declare_buffers(bool has_barrier);
  Word declare_table(const ir::Array& array, Word type);

  Module& module_;
  const Layout& layout_;
  std::span<const lower::BufferUse> buffer_uses_;
  bool has_sets_;
  Word block_ = 0;
  FlatMap<LooseUniform> uniforms_;
  std::map<TableKey, Word> tables_;
  std::vector<Word> buffers_;
};

}  // namespace shale::spirv
