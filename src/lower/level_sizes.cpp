// llvmpipe answers textureSize with the level that the first invocation of a batch asked for. So a
// level that is not a constant is applied by shifting the size of level 0, as drivers do anyway.
#include "lower/lower.hpp"
#include "lower/term.hpp"

namespace shale::lower {

using namespace ir;

bool shift_level_sizes(Function& function, const Capabilities& /*has*/) {
  if (!function.has(Op::texture_size)) return false;
  Builder builder(function);
  bool changed = false;
  function.for_each_instruction([&](ValueId id) {
    const Instruction it = function[id];
    if (it.op != Op::texture_size || function.is_constant(function.operand(id, 0))) return;
    builder.move_before(id);
    std::vector<Operand> operands(function.operands(id).begin(), function.operands(id).end());
    const Term level(builder, std::exchange(operands[0], function.constant(int_type, 0)));
    const Term full = level.with(builder.emit(it, operands));
    // The size of a texture that a table lacks is zero, and stays so.
    const Term shifted = full(Op::shr, level(Op::clamp, 0, 31))(Op::max, full(Op::min, 1));
    const bool has_layers = detail::is_array(function.textures[it.texture()]->kind);
    function.replace(
        id, has_layers ? builder.vector(std::array<Operand, 3>{shifted[0], shifted[1], full[2]})
                       : Operand(shifted));
    changed = true;
  });
  return changed;
}

}  // namespace shale::lower
