// Prints the globals, and then each function after those that it calls. The names that the emitter
// makes from a user's have two underscores, which no identifier of the user's has.
#include "wgsl/emit.hpp"

#include "printer/functions.hpp"
#include "wgsl/declarations.hpp"
#include "wgsl/expressions.hpp"
#include "wgsl/requirements.hpp"
#include "wgsl/statements.hpp"

namespace shale::wgsl {

std::string emit(const ir::Module& module, Layout& layout,
                 std::span<const lower::BufferUse> buffers, const target::Capabilities& has,
                 ir::Origins* origins) {
  const Globals globals(module, layout, buffers, has);
  check_limits(globals);
  list_requirements(globals, layout);
  Text text(printer::expected_size(module));
  declare_globals(text, globals);
  for (const ir::Function& function : module.functions()) {
    printer::Plan plan(text, globals, function, origins);
    Expressions expressions(plan, globals);
    Statements statements(plan, expressions, globals);
    printer::print_function(statements);
  }
  return std::move(text).finish();
}

}  // namespace shale::wgsl
