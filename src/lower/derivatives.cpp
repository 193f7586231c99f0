// Takes out what only differentiating needs, and spells out the operations that it makes.
#include "lower/lower.hpp"
#include "lower/term.hpp"

namespace shale::lower {

using namespace ir;

bool drop_derivative_marks(Function& function, Stage stage) {
  const auto is_mark = [](Op op) {
    return op == Op::attach || op == Op::seed || op == Op::level_ddx || op == Op::level_ddy;
  };
  if (!function.has_any(is_mark)) return false;
  function.for_each_instruction([&](ValueId id) {
    const Op op = function[id].op;
    if (!is_mark(op)) return;
    if (op == Op::attach) return function.replace(id, function.operand(id, 0));
    if (op == Op::seed || stage != Stage::fragment)
      return function.replace(id, function.constant(function[id].type, 0));
    function.rewrite(id, op == Op::level_ddx ? Op::ddx : Op::ddy, {function.operand(id, 0)});
  });
  return true;
}

// This is the usual way to write it, which a GPU that has such a product makes one instruction.
bool expand_scales(Function& function) {
  if (!function.has(Op::scale)) return false;
  Builder builder(function);
  function.for_each_instruction([&](ValueId id) {
    if (function[id].op != Op::scale) return;
    builder.move_before(id);
    const Term a(builder, function.operand(id, 0)), b(builder, function.operand(id, 1));
    const Term first = b.equals(0).select(a.number(0), a);
    function.replace(id, first * a.equals(0).select(a.number(0), b));
  });
  return true;
}

}  // namespace shale::lower
