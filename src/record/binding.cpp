// The part of the algebra that trades inputs, uniforms and constants for each other.
#include "ir/inline.hpp"
#include "ir/verify.hpp"
#include "record/objects.hpp"
#include "record/program_data.hpp"
#include "shale/algebra.hpp"

namespace shale::detail {
namespace {

using ir::Operand;

/// Copies a function, reading something else wherever it read some uniforms.
class UniformReplacer : public ir::Inliner {
 public:
  using Inliner::Inliner;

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
  bool intercept(ir::ValueId id) override {
    const ir::Instruction& load = source_[id];
    const ir::UniformId uniform =
        load.op == Op::load ? source_.arrays[load.array()].uniform : ir::UniformId::none;
    if (!first_columns_.contains(uniform) || first_columns_[uniform] == ir::ArrayId::none)
      return Inliner::intercept(id);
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

  ir::IdMap<ir::UniformId, ir::ArrayId> first_columns_;
};

}  // namespace

Program source_of(Object value, CallSite site) {
  recorder_at(site);
  // Constants of an enclosing recording are read before the new one hides it.
  std::vector<std::array<Handle, 4>> leaves;
  std::vector<Port> ports;
  for_each_port(value, {}, [&](Object leaf, const Port& port) {
    ports.push_back(port);
    std::array<Handle, 4>& columns = leaves.emplace_back();
    for (unsigned c = 0; c < port.type.columns; ++c) {
      const Handle& handle = column_of(leaf, c);
      columns[c] = handle.kind == Handle::Kind::uniform
                       ? handle
                       : host_handle(known_value(handle, "a value bound to an input"));
    }
  });
  Recorder recorder(Stage::none, site);
  std::vector<Operand> outputs;
  for (std::size_t i = 0; i < leaves.size(); ++i) {
    const Handle* column = leaves[i].data();
    outputs.push_back(read_columns(
        recorder, {{column, column + 1, column + 2, column + 3}, ports[i].type.columns}));
  }
  recorder.function.outputs = ports;
  write_outputs(recorder.builder, outputs);
  return make_program(std::move(recorder.function));
}

Program bind_number(const Program& f, double number, CallSite site) {
  const std::vector<Port> first = f.shale_data().part().inputs.split(1).first.to_vector();
  const ValueType type =
      !first.empty() && first[0].type.components() == 1 ? first[0].type : ir::float_type;
  if (type != ir::float_type &&
      ir::to_number(type.scalar, ir::from_number(type.scalar, number)) != number) {
    fail(site, concat("this number does not fit the input ", ir::describe(first[0]), '.'));
  }
  ir::Function function;
  function.outputs = {{"", type}};
  ir::Builder builder(function);
  const Operand value = function.constant(type, number);
  write_outputs(builder, {&value, 1});
  return bind_first(f, make_program(std::move(function)), site);
}

Program bind_first(const Program& f, const Program& source, CallSite site) {
  if (source.shale_data().part().outputs.size() > f.shale_data().part().inputs.size()) {
    fail(site, concat("there are not enough inputs to bind ", ir::describe(source.outputs()),
                      " to. The program takes ", ir::describe(f.inputs()), '.'));
  }
  return connect(source, f, site);
}

Program finish_passing_on(Recording& recording, Object value, int copies, CallSite site) {
  const Program program = copies == 0   ? recording.finish({})
                          : copies == 1 ? recording.finish({value})
                                        : recording.finish({value, value});
  std::vector<std::string> names;
  for (int copy = 0; copy < copies; ++copy) {
    for (const Port& port : program.inputs()) names.push_back(port.name);
  }
  return name_outputs(program, names, site);
}

Program replace_uniform(const Program& f, Object uniform, const UniformParts& parts,
                        bool by_input) {
  const ir::Function& original = f.shale_data().function();
  ir::Function function;
  static_cast<ir::Interface&>(function) = original;
  std::vector<Operand> arguments;
  arguments.reserve(original.inputs.size());
  for (std::uint32_t port = 0; port < original.inputs.size(); ++port)
    arguments.push_back(function.input(port));

  // The new inputs come in the order in which `f << uniform` would bind them.
  std::unordered_map<const UniformData*, std::vector<Operand>> elements;
  for_each_port(uniform, {}, [&](Object leaf, Port port) {
    const auto& [data, element, column] = column_of(leaf, 0).uniform;
    port.name = data->extents.empty() ? data->name : concat(data->name, '[', element, ']');
    if (by_input) function.inputs.push_back(port);
    elements[data].push_back(
        by_input ? function.input(ir::size_of(function.inputs) - 1)
                 : function.constant(known_columns(columns_of_leaf(leaf), "a uniform")));
  });
  ir::Builder builder(function);
  UniformReplacer replacer(original, builder);
  for (const UniformInfo& part : parts.list())
    replacer.replace(*part.shale_data(), elements[part.shale_data().get()]);
  write_outputs(builder, replacer.call(arguments));
  return make_program(std::move(function));
}

}  // namespace shale::detail
