#include "glsl/statements.hpp"

#include "glsl/declarations.hpp"
#include "glsl/expressions.hpp"
#include "glsl/spellings.hpp"
#include "printer/constants.hpp"
#include "printer/discards.hpp"
#include "support/diagnostics.hpp"

namespace shale::glsl {

using namespace ir;

void Statements::declare_parameter(const printer::Parameter& parameter, std::string_view identifier,
                                   Role role) {
  append_all(out_, role == Role::output ? "out " : "", type_name(parameter.type), ' ', identifier);
  if (parameter.is_array()) append_all(out_, '[', parameter.ports.size(), ']');
}

void Statements::signature() {
  begin_line();
  if (globals_.is_main(function_)) return append(out_, "void main()");
  append_all(out_, function_.outputs.empty() ? "void" : type_name(function_.outputs[0].type), ' ',
             globals_.signature(function_).identifier, '(');
  parameters("");
  out_ += ')';
}

void Statements::prologue() {
  for (const ValueId id : function_.value_ids()) {
    if (!is_leaf(function_[id].op) || !globals_.has.precisions) break;
    if (function_[id].op == Op::builtin && function_[id].builtin() == Builtin::point_coord)
      append_all(out_, "  highp vec2 ", precise_point_coord, " = gl_PointCoord;\n");
  }
  for (const ArrayId id : function_.arrays.ids()) {
    const ir::Array& array = function_.arrays[id];
    if (array.storage != Storage::local) continue;
    append_all(out_, "  ", type_name(array.type), " a", globals_.array_number(function_, id), '[',
               array.size(), "];\n");
  }
  // WebGL will not draw unless each colour is assigned, even by a shader that always discards.
  if (globals_.has.precisions && globals_.is_main(function_) &&
      (!function_.has(Op::output) || printer::may_discard(globals_.module))) {
    for (const Layout::Variable& colour : globals_.layout.outputs)
      append_all(out_, "  ", colour.identifier, " = ", type_name(colour.type), "(0);\n");
  }
}

void Statements::output(const Instruction& it, Operand value) {
  const Layout& layout = globals_.layout;
  if (layout.stage == Stage::vertex) {
    out_ +=
        it.index == 0 ? std::string_view("gl_Position") : layout.outputs[it.index - 1].identifier;
  } else if (globals_.has.locations) {
    out_ += layout.outputs[it.index].identifier;
  } else {
    append_all(out_, "gl_FragData[", layout.outputs[it.index].location, ']',
               value.size() < 4 ? std::string_view(".xyz", 1 + value.size()) : "");
  }
  out_ += " = ";
  print.operand(value);
}

void Statements::clear(ArrayId id) {
  const ir::Array& array = function_.arrays[id];
  const std::uint32_t number = globals_.array_number(function_, id);
  if (array.size() <= most_zeros) {
    append_all(out_, 'a', number, " = ", zeros_for(array));
    return out_.end_line(";");
  }
  // The stretches overlap a little, so that the last ends with the array.
  constexpr std::uint32_t stretches = 256;
  const std::uint32_t turns = (array.size() + stretches - 1) / stretches;
  append_all(out_, "for (int i0 = 0; i0 < ", turns);
  out_.end_line("; ++i0) {");
  for (std::uint32_t i = 0; i < stretches; ++i) {
    begin_line();
    append_all(out_, "  a", number, "[i0 + ", std::min(i * turns, array.size() - turns), "] = ");
    printer::print_constant(out_, Constant::filled(array.type, 0), globals_);
    out_.end_line(";");
  }
  line("}");
}

bool Statements::effect(ValueId id) {
  const Instruction& it = function_[id];
  switch (it.op) {
    case Op::output:
      if (!globals_.is_main(function_)) return false;
      output(it, function_.operand(id, 0));
      break;
    case Op::set_builtin:
      append_all(out_, builtin_name(it.builtin()), " = ");
      print.operand(function_.operand(id, 0));
      break;
    case Op::clear: clear(it.array()); return true;
    case Op::barrier:
      out_.end_line("groupMemoryBarrier();");
      line("barrier();");
      return true;
    default: return false;
  }
  out_.end_line(";");
  return true;
}

}  // namespace shale::glsl
