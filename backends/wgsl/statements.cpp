#include "wgsl/statements.hpp"

#include "support/diagnostics.hpp"
#include "wgsl/ports.hpp"

namespace shale::wgsl {

using namespace ir;

void Statements::declare_parameter(const printer::Parameter& parameter, std::string_view identifier,
                                   Role role) {
  append_all(out_, role == Role::result ? "var " : "", identifier,
             role == Role::output ? ": ptr<function, " : ": ");
  parameter.is_array()
      ? append_all(out_, "array<", spelled(parameter.type), ", ", parameter.ports.size(), '>')
      : append(out_, spelled(parameter.type));
  if (role == Role::output) out_ += '>';
}

void Statements::signature() {
  if (shader_.is_main(function_)) return print_main_signature(out_, shader_);
  begin_line();
  append_all(out_, "fn ", shader_.signature(function_).identifier, '(');
  const char* separator = "";
  shader_.read_in(function_).for_each([&](Builtin builtin) {
    const BuiltinSpelling it = spelled(builtin);
    append_all(out_, std::exchange(separator, ", "), it.identifier, ": ", spelled(it.type));
  });
  parameters(separator);
  out_ += ')';
  if (!function_.outputs.empty()) append_all(out_, " -> ", spelled(function_.outputs[0].type));
}

void Statements::prologue() {
  if (!main_result().empty() && !shader_.callee_writes_builtin)
    append_all(out_, "  var ", outputs_instance, ": Outputs;\n");
  for (const Layout::Variable& port : shader_.layout.inputs) {
    if (!shader_.is_main(function_) || !port.type.is_matrix()) continue;
    begin_line();
    append_all(out_, "let ", port.identifier, " = ", spelled(port.type));
    for (unsigned i = 0; i < port.type.columns; ++i)
      append_all(out_, i == 0 ? "(" : ", ", column_of(port, i));
    out_.end_line(");");
  }
  for (const ArrayId id : function_.arrays.ids()) {
    const ir::Array& array = function_.arrays[id];
    if (array.storage != Storage::local) continue;
    append_all(out_, "  var a", shader_.array_number(function_, id), ": array<",
               spelled(array.type), ", ", array.size(), ">;\n");
  }
}

void Statements::output(ValueId id) {
  const Layout& layout = shader_.layout;
  const Operand value = function_.operand(id, 0);
  const Type type = function_.type_of(value);
  const bool is_vertex = layout.stage == Stage::vertex;
  const Layout::Variable* const port =
      is_vertex && function_[id].index == 0
          ? nullptr
          : &layout.outputs[function_[id].index - (is_vertex ? 1 : 0)];
  std::string matrix;
  if (type.is_matrix()) {
    matrix = locals_.declare_temporary(type, locals_.scope_from(function_[id].block));
    out_ += " = ";
    print.operand(value);
  }
  const bool is_padded = !is_vertex && type.rows < 4;
  for (unsigned column = 0; column < type.columns; ++column) {
    if (type.is_matrix()) {
      out_.end_line(";");
      begin_line();
    }
    append_all(out_, outputs_instance, '.',
               port == nullptr ? clip_position : column_of(*port, column), " = ");
    if (is_padded) append_all(out_, spelled(vector_type(type.scalar, 4)), '(');
    type.is_matrix() ? append_all(out_, matrix, '[', column, ']') : print.operand(value);
    for (unsigned lane = type.rows; is_padded && lane < 4; ++lane)
      out_ += lane < 3 ? ", 0" : ", 1)";
  }
}

void Statements::set_builtin(Builtin builtin, Operand value) {
  const BuiltinSpelling it = spelled(builtin);
  append_all(out_, outputs_instance, '.', it.identifier);
  if (const Builtin* const plane = std::ranges::find(clip_distances, builtin);
      plane != std::end(clip_distances))
    append_all(out_, '[', plane - std::begin(clip_distances), ']');
  out_ += " = ";
  it.type == uint_type ? expressions_.as_unsigned(value) : print.operand(value);
}

void Statements::barrier() {
  const Layout& layout = shader_.layout;
  const auto also = [&](std::string_view call) {
    out_.end_line(call);
    begin_line();
  };
  if (std::ranges::any_of(layout.buffers, &Layout::BufferEntry::written) ||
      std::ranges::any_of(layout.storage_buffers, &Layout::StorageEntry::written))
    also("storageBarrier();");
  if (std::ranges::any_of(layout.textures, [](const auto& it) { return it.read && it.written; }))
    also("textureBarrier();");
  out_ += "workgroupBarrier()";
}

// WGSL's swap may fail although the values are equal, and is then tried again. For a helper
// invocation it may never succeed, so the tries are counted.
void Statements::compare_and_swap(ValueId id) {
  const std::string result = locals_.identifier({}, locals_.scope_from(function_[id].block));
  const auto attempt = [&] {
    append_all(out_, result, " = ");
    print.value(id);
    out_.end_line(";");
  };
  out_ += "var ";
  attempt();
  begin_line();
  append_all(out_, "for (var i0 = 0; i0 < 1024 && !", result, ".exchanged && ", result,
             ".old_value == ");
  print.operand(function_.operands(id).last(2).front(), Binding::sum);
  out_.end_line("; i0++) {");
  ++depth;
  begin_line();
  attempt();
  --depth;
  line("}");
  begin_line();
  if (!receive(id)) out_ += "_ = ";
  append_all(out_, result, ".old_value");
}

bool Statements::effect(ValueId id) {
  const Instruction& it = function_[id];
  switch (it.op) {
    case Op::output:
      if (!shader_.is_main(function_)) return false;
      output(id);
      break;
    case Op::set_builtin: set_builtin(it.builtin(), function_.operand(id, 0)); break;
    case Op::clear: {
      const ir::Array& array = function_.arrays[it.array()];
      append_all(out_, 'a', shader_.array_number(function_, it.array()), " = array<",
                 spelled(array.type), ", ", array.size(), ">()");
      break;
    }
    case Op::barrier: barrier(); break;
    case Op::store:
    case Op::buffer_store:
    case Op::storage_store:
      if (!shader_.is_atomic(function_, id)) return false;
      out_ += "atomicStore(&";
      print.element(id);
      out_ += ", ";
      print.operand(function_.operands(id).back());
      out_ += ')';
      break;
    default:
      if (is_atomic(it.op) && it.atomic == Atomic::compare_swap) {
        compare_and_swap(id);
      } else if (info(it.op).rule == Rule::subgroup) {
        if (!receive(id)) out_ += "_ = ";
        print.value(id);
      } else {
        return false;
      }
  }
  out_.end_line(";");
  return true;
}

}  // namespace shale::wgsl
