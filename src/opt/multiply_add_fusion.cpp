// Fuses a product into the sum that is its only user. It stays in its block, so that nothing is
// dragged back into a loop.
#include "opt/pass.hpp"

namespace shale::opt {

using namespace ir;

bool fuse_multiply_add(Function& function, const Context& context) {
  IdMap<ValueId, std::uint32_t> uses;
  bool changed = false;
  function.for_each_instruction([&](ValueId id) {
    if (function[id].op != Op::add || function[id].type.scalar != ScalarType::f32) return;
    for (const std::uint32_t side : {0U, 1U}) {
      const Operand product = function.operand(id, side);
      const Instruction& it = function[product.value];
      if (it.op != Op::mul || it.block != function[id].block || product.size() > it.type.rows)
        continue;
      if (uses.empty()) uses = count_uses(function);
      if (uses[product.value] != 1) continue;
      context.note(function, id, "takes in the product %", raw(product.value));
      Operand a = function.operand(product.value, 0).swizzled(product.swizzle);
      Operand b = function.operand(product.value, 1).swizzled(product.swizzle);
      if (product.negated) (function.is_constant(b) || b.negated ? b : a).negated ^= true;
      function.fuse(product.value, id, Op::mad,
                    {function.canonical(a), function.canonical(b), function.operand(id, 1 - side)});
      changed = true;
      return;
    }
  });
  return changed;
}

}  // namespace shale::opt
