#include "glsl/statements.hpp"

#include "glsl/constants.hpp"
#include "glsl/declarations.hpp"
#include "glsl/spellings.hpp"
#include "support/diagnostics.hpp"

namespace shale::glsl {

using namespace ir;

namespace {

/// Lists, by port, where each value of a parameter with this identifier is.
void spell_ports(const Parameter& parameter, const std::string& identifier,
                 std::vector<std::string>& spellings) {
  for (std::size_t i = 0; i < parameter.ports.size(); ++i)
    spellings[parameter.ports[i]] =
        parameter.is_array() ? concat(identifier, '[', i, ']') : identifier;
}

void declare_parameter(Text& out, const Parameter& parameter, const std::string& identifier) {
  append_all(out, type_name(parameter.type), ' ', identifier);
  if (parameter.is_array()) append_all(out, '[', parameter.ports.size(), ']');
}

std::string_view port_name(const Parameter& parameter, const std::vector<Port>& ports) {
  return parameter.is_array() ? std::string_view() : ports[parameter.ports[0]].name;
}

}  // namespace

Statements::Statements(Text& out, const Globals& globals, const Function& function)
    : inlining(function, globals.is_main(function)),
      variables(function, inlining, globals.is_main(function)),
      locals(out, globals, function, variables),
      print(out, globals, function, inlining, locals),
      out_(out),
      globals_(globals),
      function_(function) {
  if (!function.has(Op::call)) return;
  next_result_ = IdMap<ValueId, ValueId>(function.value_count(), ValueId::none);
  function.for_each_instruction([&](ValueId id) {
    if (function[id].op == Op::result)
      next_result_[id] = std::exchange(next_result_[function.operand(id, 0).value], id);
  });
}

void Statements::signature() {
  begin_line();
  if (globals_.is_main(function_)) return append(out_, "void main()");
  const Signature& signature = globals_.signature(function_);
  const Locals::Scope scope = locals.scope_from(function_.entry());
  std::vector<ValueId> leaves(function_.inputs.size(), ValueId::none);
  for (const ValueId id : function_.value_ids()) {
    if (!is_leaf(function_[id].op)) break;
    if (function_[id].op == Op::input) leaves[function_[id].index] = id;
  }
  append_all(out_, function_.outputs.empty() ? "void" : type_name(function_.outputs[0].type), ' ',
             signature.identifier, '(');
  const char* separator = "";
  const auto declare = [&](const Parameter& parameter, std::string_view name, const char* storage,
                           std::vector<std::string>& spellings) {
    const std::string identifier = locals.identifier(name, scope);
    append_all(out_, std::exchange(separator, ", "), storage);
    declare_parameter(out_, parameter, identifier);
    spell_ports(parameter, identifier, spellings);
  };
  std::vector<std::string> inputs(function_.inputs.size());
  for (const Parameter& parameter : signature.inputs) {
    const ValueId leaf = parameter.is_array() ? ValueId::none : leaves[parameter.ports[0]];
    const std::string_view name =
        leaf == ValueId::none ? std::string_view() : variables.name_of(leaf);
    declare(parameter, name.empty() ? port_name(parameter, function_.inputs) : name, "", inputs);
  }
  for (std::size_t port = 0; port < leaves.size(); ++port) {
    if (leaves[port] != ValueId::none) locals.bind(leaves[port], std::move(inputs[port]));
  }
  outputs_.resize(function_.outputs.size());
  for (const Parameter& parameter : signature.outputs) {
    const std::string_view name = port_name(parameter, function_.outputs);
    declare(parameter, name.empty() ? concat("result", parameter.ports[0] + 1) : name, "out ",
            outputs_);
  }
  out_ += ')';
}

void Statements::receive(ValueId id) {
  if (function_[id].type == no_type) return;
  if (!variables.declares(id)) {
    locals.print(id);
  } else if (inlining.is_used(id) || info(function_[id].op).effect != Effect::writes ||
             !name_of(function_, id).empty()) {
    locals.declare(id, locals.scope_from(function_[id].block));
  } else {
    return;
  }
  out_ += " = ";
}

void Statements::call_with_results(ValueId id) {
  const Function& callee = function_.callee_of(function_[id]);
  const Signature& signature = globals_.signature(callee);
  std::vector<std::string_view> names(callee.outputs.size());
  for (ValueId result = next_result_[id]; result != ValueId::none; result = next_result_[result]) {
    if (const std::string_view name = name_of(function_, result); !name.empty())
      names[function_[result].index] = name;
  }
  std::vector<std::string> spellings(callee.outputs.size());
  std::string arguments;
  for (const Parameter& parameter : signature.outputs) {
    const std::string_view name =
        parameter.is_array() ? std::string_view() : names[parameter.ports[0]];
    const std::string identifier =
        locals.identifier(name.empty() ? port_name(parameter, callee.outputs) : name,
                          locals.scope_from(function_[id].block));
    declare_parameter(out_, parameter, identifier);
    out_.end_line(";");
    begin_line();
    spell_ports(parameter, identifier, spellings);
    append_all(arguments, arguments.empty() && signature.inputs.empty() ? "" : ", ", identifier);
  }
  for (ValueId result = next_result_[id]; result != ValueId::none; result = next_result_[result])
    locals.bind(result, spellings[function_[result].index]);
  receive(id);
  print.begin_call(id);
  append_all(out_, arguments, ')');
}

void Statements::output(const Instruction& it, Operand value) {
  const Layout& layout = globals_.layout;
  if (!globals_.is_main(function_)) {
    out_ += outputs_[it.index];
  } else if (layout.stage == Stage::vertex) {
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
    print_constant(out_, Constant::filled(array.type, 0), globals_.has);
    out_.end_line(";");
  }
  line("}");
}

void Statements::instruction(ValueId id) {
  const Instruction& it = function_[id];
  begin_line();
  switch (it.op) {
    case Op::output: output(it, function_.operand(id, 0)); break;
    case Op::set_builtin:
      append_all(out_, builtin_name(it.builtin()), " = ");
      print.operand(function_.operand(id, 0));
      break;
    case Op::store:
    case Op::buffer_store:
    case Op::storage_store: assign({.store = id}, function_.operands(id).back()); break;
    case Op::clear: return clear(it.array());
    case Op::barrier: out_.end_line("groupMemoryBarrier();"); return line("barrier();");
    case Op::call: call_with_results(id); break;
    default:
      if (!variables.declares(id)) {
        update(id, id);
      } else {
        receive(id);
        print.value(id);
      }
  }
  out_.end_line(";");
}

}  // namespace shale::glsl
