// Prints the globals, and then each function after those that it calls.
#include "glsl/emit.hpp"

#include <cmath>

#include "glsl/declarations.hpp"
#include "glsl/expressions.hpp"
#include "glsl/statements.hpp"
#include "printer/functions.hpp"
#include "support/diagnostics.hpp"

namespace shale::glsl {
namespace {

void print_odd_float(Text& out, std::uint32_t bits, const target::Capabilities& has) {
  const auto number = ir::from_bits<float>(bits);
  if (std::isfinite(number)) {
    append_float(out, number);
  } else if (has.integers) {
    append_all(out, "uintBitsToFloat(", bits, "u)");
  } else {
    out += std::isnan(number) ? "(0.0 / 0.0)" : number > 0 ? "(1.0 / 0.0)" : "(-1.0 / 0.0)";
  }
}

constexpr printer::Syntax syntax{.type_name = type_name,
                                 .print_odd_float = print_odd_float,
                                 .c_operators = true,
                                 .c_statements = true};

}  // namespace

std::string emit(const ir::Module& module, const Layout& layout,
                 std::span<const lower::BufferUse> buffers, const target::Capabilities& has,
                 ir::Origins* origins) {
  const Globals globals(module, layout, buffers, has, syntax);
  Text text(printer::expected_size(module));
  declare_globals(text, globals);
  for (const ir::Function& function : module.functions()) {
    printer::Plan plan(text, globals, function, origins);
    Expressions expressions(plan);
    Statements statements(plan, expressions);
    printer::print_function(statements);
  }
  return std::move(text).finish();
}

}  // namespace shale::glsl
