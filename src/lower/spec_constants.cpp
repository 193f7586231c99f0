#include "lower/resources.hpp"

namespace shale::lower {

using namespace ir;

bool fold_spec_constants(Module& module) {
  module.entry.group_constants = {};
  bool changed = false;
  for (Function& function : module.functions()) {
    const auto is_constant = [&](UniformId id) {
      return function.uniforms[id]->constant_id.has_value();
    };
    bool has_any = false;
    for (const UniformId id : function.uniforms.ids()) has_any |= is_constant(id);
    if (!has_any) continue;
    changed = true;
    function.for_each_use([&](Operand& operand) {
      const Instruction leaf = function[operand.value];
      if (leaf.op != Op::uniform || !is_constant(leaf.uniform())) return;
      const std::uint32_t bits = detail::uniform_data(*function.uniforms[leaf.uniform()]).bits[0];
      operand = function.canonical(operand.through(function.scalar(leaf.type.scalar, bits)));
    });
  }
  return changed;
}

}  // namespace shale::lower
