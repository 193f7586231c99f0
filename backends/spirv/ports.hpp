// Declares the entry point, with its inputs, outputs and built-in variables.
#pragma once

#include "ir/module.hpp"
#include "shale/layout.hpp"
#include "spirv/place.hpp"

namespace shale::spirv {

class Ports {
 public:
  /// Declares the inputs.
  Ports(Module& module, const ir::Module& program, const Layout& layout, bool is_vulkan);
  void declare_outputs();
  void declare_entry_point(Word function);

  Place builtin(ir::Builtin which);

  /// Those of main.
  std::vector<Word> inputs;
  std::vector<Place> outputs;

 private:
  Word declare_port(spv::StorageClass storage, const Layout::Variable& port);
  Word declare_builtin(ir::Builtin which, spv::StorageClass storage, bool is_array);
  void declare_per_vertex(ir::Type position);

  Module& module_;
  const ir::Module& program_;
  const Layout& layout_;
  bool is_vulkan_;
  Word per_vertex_ = 0;
  Word builtins_[ir::builtin_count] = {};
  std::vector<Word> interface_;
};

}  // namespace shale::spirv
