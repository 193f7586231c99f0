#include "ir/printer.hpp"

#include <cmath>

#include "support/diagnostics.hpp"

namespace shale::ir {
namespace {

void print_constant(std::string& out, const Constant& constant) {
  const unsigned count = constant.type.components();
  if (count > 1) append_all(out, type_name(constant.type), '(');
  for (unsigned i = 0; i < (constant.is_uniform() && !constant.type.is_matrix() ? 1 : count); ++i) {
    if (i > 0) out += ", ";
    print_scalar(out, constant.type.scalar, constant.bits[i]);
  }
  if (count > 1) out += ')';
}

}  // namespace

void print_scalar(std::string& out, ScalarType scalar, std::uint32_t bits) {
  switch (scalar) {
    case ScalarType::f32:
      if (std::isnan(from_bits<float>(bits))) {
        append_all(out, "nan:", bits);  // its bits, which a bit cast can see
      } else {
        append_float(out, from_bits<float>(bits));
      }
      break;
    case ScalarType::i32: append(out, from_bits<std::int32_t>(bits)); break;
    case ScalarType::u32: append_all(out, bits, 'u'); break;
    case ScalarType::boolean: out += bits != 0 ? "true" : "false"; break;
  }
}

Labels labels_of(const Function& function, Labelling labelling) {
  Labels labels(function.value_count(), no_label);
  std::uint32_t next = 0;
  function.for_each_instruction([&](ValueId id) {
    if (labelling == Labelling::ids) {
      labels[id] = raw(id);
    } else if (function[id].type != no_type) {
      labels[id] = next++;
    }
  });
  return labels;
}

ModuleNumbers::ModuleNumbers(const Module& module)
    : uniforms(module.uniforms()), textures(module.textures()), buffers(module.buffers()) {
  for (std::uint32_t i = 0; i < buffers.size(); ++i) globals_.emplace(buffers[i].get(), i);
  for (const auto* list : {&uniforms, &textures}) {
    for (std::uint32_t i = 0; i < list->size(); ++i) globals_.emplace((*list)[i].get(), i);
  }
  for (const Function& function : module.functions())
    functions_.emplace(&function, size_of(functions_));
}

std::string ModuleNumbers::title_of(const Function& function) const {
  constexpr std::size_t longest = 60;
  const std::string_view name = function.name;
  if (name.empty()) return concat("fn", of(function));
  return concat("fn", of(function), ' ', in_quotes(name.substr(0, longest)),
                name.size() > longest ? "..." : "");
}

std::vector<const std::string*> parameter_names(const Function& function) {
  std::vector<const std::string*> names(function.inputs.size());
  for (const auto& [id, name] : function.names) {
    // A pass that removes an input leaves its leaf behind.
    if (function[id].op == Op::input && function[id].index < names.size())
      names[function[id].index] = &name;
  }
  return names;
}

void Printer::name(std::string& out, std::string_view user_name, const char* prefix,
                   std::uint32_t index) const {
  if (by_name_ && !user_name.empty()) {
    out += user_name;
  } else {
    append_all(out, prefix, index);
  }
}

std::string_view Printer::input_name(ValueId leaf) const {
  const std::string& of_port = function_.inputs[function_[leaf].index].name;
  const auto of_value = function_.names.find(leaf);
  return of_port.empty() && of_value != function_.names.end() ? of_value->second : of_port;
}

void Printer::operand(std::string& out, Operand operand) const {
  const Instruction& source = function_[operand.value];
  if (source.op == Op::constant) return print_constant(out, function_.constant_of(operand));
  if (operand.negated) out += source.type.scalar == ScalarType::boolean ? '!' : '-';
  switch (source.op) {
    case Op::input: name(out, input_name(operand.value), "in", source.index); break;
    case Op::uniform: {
      const Global& uniform = *function_.uniforms[source.uniform()];
      name(out, uniform.name, "u", numbers_.of(uniform));
      break;
    }
    case Op::builtin: out += info(source.builtin()).name; break;
    default: append_all(out, '%', labels_[operand.value]);
  }
  if (operand.swizzle == Swizzle::identity(source.type.rows)) return;
  out += '.';
  for (unsigned i = 0; i < operand.size(); ++i) out += "xyzw"[operand.swizzle[i]];
}

void Printer::subject(std::string& out, const Instruction& it) const {
  const Rule rule = info(it.op).rule;
  if (it.in_bounds) out += " unchecked";
  if (!variant_names(it.op).empty()) append_all(out, ' ', variant_names(it.op)[it.index]);
  if (is_atomic(it.op)) append_all(out, ' ', atomic_names[raw(it.atomic)]);
  if (rule == Rule::array) {
    const Array& array = function_.arrays[it.array()];
    const bool is_uniform = array.storage == Storage::uniform;
    name(out += ' ', is_uniform ? function_.uniforms[array.uniform]->name : std::string(), "a",
         it.index);
  }
  if (rule == Rule::texture) {
    const Global& texture = *function_.textures[it.texture()];
    name(out += ' ', texture.name, "t", numbers_.of(texture));
  }
  if (rule == Rule::storage) {
    const Memory& buffer = *function_.buffers[it.buffer()];
    name(out += ' ', buffer.name, "b", numbers_.of(buffer));
  }
  if (it.op == Op::call) {
    const Function& callee = function_.callee_of(it);
    append_all(out, ' ', by_name_ ? numbers_.title_of(callee) : concat("fn", numbers_.of(callee)));
  }
  if (it.op == Op::output) name(out += ' ', function_.outputs[it.index].name, "out", it.index);
  if (it.op == Op::print)
    name(out += ' ', by_name_ ? in_quotes(*function_.messages[it.message()]) : "", "m", it.index);
  if (it.op == Op::set_builtin) append_all(out, ' ', info(it.builtin()).name);
  if (rule == Rule::buffer && it.index != 0) append_all(out, " buffer", it.index);
  if (it.op == Op::column || it.op == Op::result) append_all(out, ' ', it.index);
}

void Printer::label(std::string& out, ValueId id) const {
  const Type type = function_[id].type;
  if (type != no_type || labels_[id] != no_label) append_all(out, '%', labels_[id], ": ");
  if (type == no_type) return;
  out += type_name(type);
  if (const auto name = function_.names.find(id); name != function_.names.end())
    append_all(out, ' ', in_quotes(name->second));
  out += " = ";
}

std::string Printer::statement(ValueId id) const {
  const Instruction& instruction = function_[id];
  std::string out;
  label(out, id);
  out += info(instruction.op).name;
  subject(out, instruction);
  bool needs_comma = has_subject_before_comma(instruction.op);
  for (const Operand read : function_.operands(id)) {
    out += std::exchange(needs_comma, true) ? ", " : " ";
    operand(out, read);
  }
  return out;
}

std::string Printer::terminator(BlockId block) const {
  if (function_[block].exit == Exit::open_loop) return "loop";
  if (function_[block].exit != Exit::open_if)
    return std::string(jump_names[raw(function_[block].jump)]);
  std::string out = "if ";
  operand(out, function_[block].condition);
  return out;
}

}  // namespace shale::ir
