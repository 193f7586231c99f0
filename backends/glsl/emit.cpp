// Prints the globals, and then each function after those that it calls. For each, inlining.hpp
// decides which values need a variable, variables.hpp which of those share one, and
// control_flow.hpp prints the result.
#include "glsl/emit.hpp"

#include "glsl/constants.hpp"
#include "glsl/control_flow.hpp"
#include "glsl/declarations.hpp"
#include "glsl/discards.hpp"
#include "support/diagnostics.hpp"

namespace shale::glsl {
namespace {

using namespace ir;

/// Seldom too little, so that a large text is written only once.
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

void print_prologue(Text& out, const Globals& globals, const Function& function) {
  for (const ValueId id : function.value_ids()) {
    if (!is_leaf(function[id].op) || !globals.has.precisions) break;
    if (function[id].op == Op::builtin && function[id].builtin() == Builtin::point_coord)
      append_all(out, "  highp vec2 ", precise_point_coord, " = gl_PointCoord;\n");
  }
  for (const ArrayId id : function.arrays.ids()) {
    const ir::Array& array = function.arrays[id];
    if (array.storage != Storage::local) continue;
    append_all(out, "  ", type_name(array.type), " a", globals.array_number(function, id), '[',
               array.size(), "];\n");
  }
  // WebGL will not draw unless each colour is assigned, even by a shader that always discards.
  if (globals.has.precisions && globals.is_main(function) &&
      (!function.has(Op::output) || may_discard(globals.module))) {
    for (const Layout::Variable& colour : globals.layout.outputs)
      append_all(out, "  ", colour.identifier, " = ", type_name(colour.type), "(0);\n");
  }
}

/// A compiler refuses a function that has a type and no `return`, and some warn of one that ends in
/// a loop or a discard. It may end in an if whose arms both return.
bool needs_last_return(const Function& function) {
  const Block& last = function[function.last_block()];
  if (function.outputs.empty() || last.returns()) return false;
  if (last.jump == Jump::discard || last.previous == BlockId::none) return true;
  const Block& else_arm = function[last.previous];
  if (else_arm.exit != Exit::close_if || !else_arm.returns()) return true;
  const Block& opener = function[else_arm.parent];
  return function.op_of(opener.condition) == Op::is_case ||
         !function[function[opener.else_block()].previous].returns();
}

void print_function(Text& out, const Globals& globals, const Function& function) {
  Statements statements(out, globals, function);
  out += '\n';
  statements.signature();
  out.end_line(" {");
  statements.depth = 1;
  print_prologue(out, globals, function);
  print_blocks(out, globals, function, statements);
  if (!globals.is_main(function) && needs_last_return(function)) {
    out += "  return ";
    print_constant(out, Constant::filled(function.outputs[0].type, 0), globals.has);
    out += ";\n";
  }
  out += "}\n";
}

}  // namespace

std::string emit(const Module& module, const Layout& layout,
                 std::span<const lower::BufferUse> buffers, const target::Capabilities& has) {
  const Globals globals(module, layout, buffers, has);
  Text text(expected_size(module));
  declare_globals(text, globals);
  for (const Function& function : module.functions()) print_function(text, globals, function);
  return std::move(text).finish();
}

}  // namespace shale::glsl
