#include "printer/functions.hpp"

#include "printer/constants.hpp"
#include "printer/control_flow.hpp"
#include "support/diagnostics.hpp"

namespace shale::printer {

using namespace ir;

namespace {

/// A compiler refuses a function that has a type and no `return`, and some warn of one that ends in
/// a loop or a discard. It may end in an if whose arms both return.
bool may_reach_end(const Function& function) {
  const Block& last = function[function.last_block()];
  if (last.returns() || last.jump == Jump::discard || last.previous == BlockId::none) return true;
  const Block& else_arm = function[last.previous];
  if (else_arm.exit != Exit::close_if || !else_arm.returns()) return true;
  const Block& opener = function[else_arm.parent];
  return function.op_of(opener.condition) == Op::is_case ||
         !function[function[opener.else_block()].previous].returns();
}

}  // namespace

std::size_t expected_size(const Module& module) {
  std::size_t size = 1024;
  for (const Function& function : module.functions()) {
    std::size_t depth = 1;
    for (const BlockId id : function.blocks()) {
      const Block& block = function[id];
      const std::size_t lines = block.is_empty() ? 1 : 2 + raw(block.last) - raw(block.first);
      size += lines * (Statements::indentation(depth) + 20);
      if (block.opens()) ++depth;
      if (block.exit == Exit::close_if || block.exit == Exit::close_loop) --depth;
    }
  }
  return size;
}

void print_function(Statements& statements) {
  Text& out = statements.plan.out;
  const Globals& globals = statements.plan.globals;
  const Function& function = statements.plan.function;
  out += '\n';
  statements.signature();
  out.end_line(" {");
  statements.depth = 1;
  statements.prologue();
  print_blocks(statements);
  if (globals.is_main(function)) {
    if (const std::string_view result = statements.main_result();
        !result.empty() && may_reach_end(function))
      append_all(out, "  return ", result, ";\n");
  } else if (!function.outputs.empty() && !function[function.last_block()].returns() &&
             may_reach_end(function)) {
    out += "  return ";
    print_constant(out, Constant::filled(function.outputs[0].type, 0), globals);
    out += ";\n";
  }
  out += "}\n";
}

}  // namespace shale::printer
