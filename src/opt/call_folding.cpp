// Runs a call in the interpreter, if its arguments are constant and it reads nothing else. Only a
// callee whose work has a small bound is run, so the compiler never waits on a shader's loop.
#include "analysis/summary.hpp"
#include "eval/interpreter.hpp"
#include "opt/follow_up.hpp"
#include "opt/pass.hpp"

namespace shale::opt {

using namespace ir;

bool fold_calls(Function& function, const Context& context) {
  std::unordered_map<ValueId, std::vector<Constant>> folded;
  function.for_each_instruction([&](ValueId id) {
    if (function[id].op == Op::result) {
      const auto results = folded.find(function.operand(id, 0).value);
      if (results != folded.end())
        function.replace(id, function.constant(results->second[function[id].index]));
      return;
    }
    // What one call gives may make the arguments of the next constant.
    if (!folded.empty() && function[id].op != Op::phi) {
      follow_copies(function, id);
      fold_if_constant(function, id);
    }
    if (function[id].op != Op::call || function[id].type == no_type) return;
    const std::shared_ptr<Function>& callee = function.callees[function[id].callee()];
    if (!analysis::is_foldable(callee->summary)) return;
    std::vector<Constant> arguments;
    for (const Operand argument : function.operands(id)) {
      if (!function.is_constant(argument)) return;
      arguments.push_back(function.constant_of(argument));
    }
    context.note(function, id, "its arguments are constant, and it reads nothing else");
    const std::vector<Constant>& results = folded[id] = eval::fold_call(callee, arguments);
    function.replace(id, function.constant(results[0]));
  });
  return !folded.empty();
}

}  // namespace shale::opt
