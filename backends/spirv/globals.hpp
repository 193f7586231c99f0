// Declares the variables of a module: its interface, its resources and its arrays.
#pragma once

#include "lower/entries.hpp"
#include "spirv/module.hpp"

namespace shale::spirv {

class Globals {
 public:
  /// Local arrays are declared too, so the function's first block must have just begun.
  Globals(Module& module, const ir::Function& function, const lower::Entries& entries,
          const target::Capabilities& has);

  /// A variable, or a member of one, and the type of what it holds or of its elements.
  struct Storage {
    spv::StorageClass storage_class = spv::StorageClassFunction;
    Word variable = 0;
    std::optional<std::uint32_t> member{};
    ir::Type type{};
  };
  /// Emits what it takes to point at it, or at its element `index` if that is not 0.
  Word pointer(const Storage& storage, Word index = 0);

  Word builtin(ir::Builtin which);
  void declare_entry_point(Word function);

  std::vector<Word> inputs, outputs;
  ir::IdMap<ir::UniformId, Storage> uniforms;
  ir::IdMap<ir::ArrayId, Storage> arrays;
  ir::IdMap<ir::TextureId, Word> textures;
  std::vector<Storage> buffers;

 private:
  Word declare_port(spv::StorageClass storage, const Layout::Variable& port);
  Word declare_builtin(spv::StorageClass storage, ir::Type type, spv::BuiltIn which);
  [[nodiscard]] spv::BuiltIn name_of(ir::Builtin which) const;
  static spv::ExecutionModel model_of(Stage stage);
  void declare_per_vertex();
  void declare_uniforms();
  Word declare_block();
  void declare_buffers();
  void declare_arrays();
  template <class Entry>
  void bind(Word variable, const Entry& entry);

  Module& module_;
  const ir::Function& function_;
  const lower::Entries& entries_;
  bool is_vulkan_;
  Word builtins_[ir::builtin_count] = {};
  std::vector<Word> interface_;
};

}  // namespace shale::spirv
