#include "printer/statements.hpp"

#include "support/diagnostics.hpp"

namespace shale::printer {

using namespace ir;

namespace {

/// Lists, by port, where each value of a parameter with this identifier is.
void spell_ports(const Parameter& parameter, const std::string& identifier,
                 std::vector<std::string>& spellings) {
  for (std::size_t i = 0; i < parameter.ports.size(); ++i)
    spellings[parameter.ports[i]] =
        parameter.is_array() ? concat(identifier, '[', i, ']') : identifier;
}

std::string_view port_name(const Parameter& parameter, const std::vector<Port>& ports) {
  return parameter.is_array() ? std::string_view() : ports[parameter.ports[0]].name;
}

}  // namespace

Statements::Statements(Plan& its_plan, Expressions& expressions)
    : plan(its_plan),
      print(expressions),
      out_(plan.out),
      globals_(plan.globals),
      function_(plan.function),
      inlining_(plan.inlining),
      variables_(plan.variables),
      locals_(plan.locals) {
  const Function& function = function_;
  if (!function.has(Op::call)) return;
  next_result_ = IdMap<ValueId, ValueId>(function.value_count(), ValueId::none);
  function.for_each_instruction([&](ValueId id) {
    if (function[id].op == Op::result)
      next_result_[id] = std::exchange(next_result_[function.operand(id, 0).value], id);
  });
}

void Statements::parameters(const char* separator) {
  const Signature& signature = globals_.signature(function_);
  const Locals::Scope scope = locals_.scope_from(function_.entry());
  std::vector<ValueId> leaves(function_.inputs.size(), ValueId::none);
  for (const ValueId id : function_.value_ids()) {
    if (!is_leaf(function_[id].op)) break;
    if (function_[id].op == Op::input) leaves[function_[id].index] = id;
  }
  const auto declare = [&](const Parameter& parameter, std::string_view name, Role role,
                           std::vector<std::string>& spellings) {
    const std::string identifier = locals_.identifier(name, scope);
    out_ += std::exchange(separator, ", ");
    declare_parameter(parameter, identifier, role);
    const bool is_pointer = role == Role::output && !globals_.syntax.c_statements;
    spell_ports(parameter,
                !is_pointer            ? identifier
                : parameter.is_array() ? concat("(*", identifier, ')')
                                       : concat('*', identifier),
                spellings);
  };
  std::vector<std::string> inputs(function_.inputs.size());
  for (const Parameter& parameter : signature.inputs) {
    const ValueId leaf = parameter.is_array() ? ValueId::none : leaves[parameter.ports[0]];
    const std::string_view name =
        leaf == ValueId::none ? std::string_view() : variables_.name_of(leaf);
    declare(parameter, name.empty() ? port_name(parameter, function_.inputs) : name, Role::input,
            inputs);
  }
  for (std::size_t port = 0; port < leaves.size(); ++port) {
    if (leaves[port] != ValueId::none) locals_.bind(leaves[port], std::move(inputs[port]));
  }
  outputs_.resize(function_.outputs.size());
  for (const Parameter& parameter : signature.outputs) {
    const std::string_view name = port_name(parameter, function_.outputs);
    declare(parameter, name.empty() ? concat("result", parameter.ports[0] + 1) : name, Role::output,
            outputs_);
  }
}

bool Statements::receive(ValueId id) {
  if (function_[id].type == no_type) return false;
  if (!variables_.declares(id)) {
    locals_.print(id);
  } else if (inlining_.is_used(id) || info(function_[id].op).effect != Effect::writes ||
             !name_of(function_, id).empty()) {
    locals_.declare(id, locals_.scope_from(function_[id].block));
  } else {
    return false;
  }
  out_ += " = ";
  return true;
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
        locals_.identifier(name.empty() ? port_name(parameter, callee.outputs) : name,
                           locals_.scope_from(function_[id].block));
    declare_parameter(parameter, identifier, Role::result);
    out_.end_line(";");
    begin_line();
    spell_ports(parameter, identifier, spellings);
    append_all(arguments, arguments.empty() ? "" : ", ", globals_.syntax.c_statements ? "" : "&",
               identifier);
  }
  for (ValueId result = next_result_[id]; result != ValueId::none; result = next_result_[result])
    locals_.bind(result, spellings[function_[result].index]);
  receive(id);
  const char* const separator = print.begin_call(id);
  append_all(out_, arguments.empty() ? "" : separator, arguments, ')');
}

void Statements::instruction(ValueId id) {
  const std::size_t start = out_.size();
  print_instruction(id);
  plan.credits.give(start, id);
  if (function_[id].op != Op::call) return;
  for (ValueId result = next_result_[id]; result != ValueId::none; result = next_result_[result])
    plan.credits.give(start, result);
}

void Statements::print_instruction(ValueId id) {
  const Instruction& it = function_[id];
  begin_line();
  if (info(it.op).effect == Effect::writes && effect(id)) return;
  switch (it.op) {
    case Op::output:
      append_all(out_, outputs_[it.index], " = ");
      print.operand(function_.operand(id, 0));
      break;
    case Op::store:
    case Op::buffer_store:
    case Op::storage_store: assign({.store = id}, function_.operands(id).back()); break;
    case Op::call: call_with_results(id); break;
    default:
      if (!variables_.declares(id)) {
        update(id, id);
      } else {
        receive(id);
        print.value(id);
      }
  }
  out_.end_line(";");
}

}  // namespace shale::printer
