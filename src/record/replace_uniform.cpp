// Trades a uniform for its present value or for inputs, in each function that reads it.
#include "analysis/summary.hpp"
#include "ir/cloner.hpp"
#include "record/objects.hpp"
#include "record/program_data.hpp"
#include "shale/algebra.hpp"

namespace shale::detail {
namespace {

using ir::Operand;
using Replacements = ir::FunctionMap<std::shared_ptr<ir::Function>>;

/// Copies a function, reading something else wherever it read some uniforms.
class UniformReplacer : public ir::Cloner {
 public:
  /// `extra` is what the callees in `replaced` take after their old inputs.
  UniformReplacer(const ir::Function& source, ir::Builder& builder, const Replacements& replaced,
                  std::vector<Operand> extra)
      : Cloner(source, builder), replaced_(replaced), extra_(std::move(extra)) {}

  /// `elements` has a value for each element of the uniform, or one if it is not an array.
  void replace(const UniformData& data, const std::vector<Operand>& elements) {
    const ir::UniformId uniform = source_.uniforms.find(&data);
    if (uniform == ir::UniformId::none) return;
    for (const ir::ValueId id : source_.value_ids()) {
      if (source_[id].op == Op::uniform && source_[id].uniform() == uniform) map(id, elements[0]);
    }
    if (data.extents.empty()) return;
    // A local array cannot hold matrices, so there is one for each column.
    ir::Function& function = builder_.function();
    first_columns_.grown_to(uniform, ir::ArrayId::none) = ir::ArrayId{function.arrays.size()};
    for (unsigned c = 0; c < data.type.columns; ++c) {
      const ir::ArrayId array = function.arrays.add(
          {ir::Storage::local, ir::vector_type(data.type.scalar, data.type.rows), data.extents});
      for (std::uint32_t element = 0; element < elements.size(); ++element) {
        std::vector<Operand> operands = function.indices_of(data.extents, element);
        operands.push_back(builder_.column(elements[element], c));
        builder_.emit({Op::store, ir::no_type, raw(array)}, operands);
      }
    }
  }

 private:
  bool redirect(ir::ValueId call) {
    const auto replacement = replaced_.find(&source_.callee_of(source_[call]));
    if (replacement == replaced_.end()) return false;
    std::vector<Operand> arguments;
    for (const Operand argument : source_.operands(call)) arguments.push_back(translate(argument));
    arguments.insert(arguments.end(), extra_.begin(), extra_.end());
    const ir::CalleeId callee = builder_.function().callees.intern(replacement->second);
    map(call, builder_.emit({Op::call, source_[call].type, raw(callee)}, arguments));
    return true;
  }

  bool intercept(ir::ValueId id) override {
    if (source_[id].op == Op::call) return redirect(id);
    const ir::Instruction& load = source_[id];
    const ir::UniformId uniform =
        load.op == Op::load ? source_.arrays[load.array()].uniform : ir::UniformId::none;
    if (!first_columns_.contains(uniform) || first_columns_[uniform] == ir::ArrayId::none)
      return false;
    std::vector<Operand> indices;
    for (const Operand index : source_.operands(id)) indices.push_back(translate(index));
    Operand columns[4];
    for (unsigned c = 0; c < load.type.columns; ++c) {
      columns[c] = builder_.emit({Op::load, ir::vector_type(load.type.scalar, load.type.rows),
                                  raw(first_columns_[uniform]) + c},
                                 indices);
    }
    map(id, builder_.from_columns({columns, load.type.columns}));
    return true;
  }

  const Replacements& replaced_;
  std::vector<Operand> extra_;
  ir::IdMap<ir::UniformId, ir::ArrayId> first_columns_;
};

/// A scalar, vector or matrix in the uniform.
struct Element {
  const UniformData* data;
  Port port;
  ir::Constant value;
};

bool is_affected(const ir::Function& function, const UniformParts& parts,
                 const Replacements& replaced) {
  for (const ir::CalleeId id : function.callees.ids()) {
    if (replaced.contains(function.callees[id].get())) return true;
  }
  return std::ranges::any_of(parts.list(), [&](const UniformInfo& part) {
    return function.uniforms.find(part.shale_data().get()) != ir::UniformId::none;
  });
}

ir::Function without_uniform(const ir::Function& original, const UniformParts& parts,
                             const std::vector<Element>& elements, bool by_input,
                             const Replacements& replaced) {
  ir::Function function;
  static_cast<ir::Interface&>(function) = original;
  std::unordered_map<const UniformData*, std::vector<Operand>> values;
  std::vector<Operand> extra;
  for (const Element& element : elements) {
    if (by_input) {
      function.inputs.push_back(element.port);
      extra.push_back(function.input(ir::size_of(function.inputs) - 1));
    }
    values[element.data].push_back(by_input ? extra.back() : function.constant(element.value));
  }
  ir::Builder builder(function);
  UniformReplacer replacer(original, builder, replaced, std::move(extra));
  for (const UniformInfo& part : parts.list())
    replacer.replace(*part.shale_data(), values[part.shale_data().get()]);
  replacer.clone_body();
  function.link();
  return function;
}

}  // namespace

Program replace_uniform(const Program& f, Object uniform, const UniformParts& parts,
                        bool by_input) {
  // The new inputs come in the order in which `f << uniform` would bind them.
  std::vector<Element> elements;
  for_each_port(uniform, {}, [&](Object leaf, Port port) {
    const auto& [data, element, column] = column_of(leaf, 0).uniform;
    port.name = data->extents.empty() ? data->name : concat(data->name, '[', element, ']');
    elements.push_back({data, std::move(port), known_columns(columns_of_leaf(leaf), "a uniform")});
  });
  const ir::Module& module = f.shale_data().module();
  Replacements replaced;
  for (const ir::Function& original : module.functions()) {
    if (&original == &module.main() || !is_affected(original, parts, replaced)) continue;
    const auto function = std::make_shared<ir::Function>(
        without_uniform(original, parts, elements, by_input, replaced));
    function->summary = analysis::summarize(*function);
    replaced[&original] = function;
  }
  return make_program(without_uniform(module.main(), parts, elements, by_input, replaced),
                      module.entry);
}

}  // namespace shale::detail
