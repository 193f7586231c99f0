// Declares the variables of a module: its interface, its resources and its arrays. Each is declared
// once, whichever functions use it.
#pragma once

#include "ir/module.hpp"
#include "lower/lower.hpp"
#include "shale/layout.hpp"
#include "spirv/module.hpp"

namespace shale::spirv {

class Globals {
 public:
  Globals(Module& module, const ir::Module& program, const Layout& layout,
          std::span<const lower::BufferUse> buffers, const target::Capabilities& has);

  /// A variable, or a member of one, and the type of what it holds or of its elements.
  struct Storage {
    spv::StorageClass storage_class = spv::StorageClassFunction;
    Word variable = 0;
    std::optional<std::uint32_t> member{};
    ir::Type type{};
  };
  /// Emits what it takes to point at it, or at its element `index` if that is not 0.
  Word pointer(const Storage& storage, Word index = 0);

  Storage builtin(ir::Builtin which);
  Storage uniform(const ir::Global& global);
  Word texture(const ir::Global& global) { return resource(global).variable; }
  /// A local array is declared in the code, at the start of its function's first block.
  Storage array(const ir::Function& function, ir::ArrayId id);
  /// `number` is as in BufferUse.
  [[nodiscard]] Storage buffer(std::uint32_t number) const;
  [[nodiscard]] Stage stage() const { return layout_.stage; }
  void declare_entry_point(Word function);

  /// Those of main.
  std::vector<Word> inputs;
  std::vector<Storage> outputs;

 private:
  /// A uniform or a texture.
  struct Resource {
    Word variable = 0;
    /// Of a uniform, in the layout.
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

  Resource& resource(const ir::Global& global) { return resources_[global.serial]; }
  Word declare_port(spv::StorageClass storage, const Layout::Variable& port);
  Word declare_builtin(spv::StorageClass storage, ir::Type type, spv::BuiltIn which);
  [[nodiscard]] spv::BuiltIn name_of(ir::Builtin which) const;
  static spv::ExecutionModel model_of(Stage stage);
  void declare_per_vertex(ir::Type position);
  void declare_textures();
  Word declare_block();
  void declare_buffers(bool has_barrier);
  Word declare_table(const ir::Array& array, Word type);
  template <class Entry>
  void bind(Word variable, const Entry& entry);

  Module& module_;
  const Layout& layout_;
  std::span<const lower::BufferUse> buffer_uses_;
  bool is_vulkan_;
  Word block_ = 0, per_vertex_ = 0;
  FlatMap<Resource> resources_;
  std::map<TableKey, Word> tables_;
  std::vector<Word> buffers_;
  Word builtins_[ir::builtin_count] = {};
  std::vector<Word> interface_;
};

}  // namespace shale::spirv
