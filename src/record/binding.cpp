// The part of the algebra that binds inputs to uniforms and constants.
#include "ir/verify.hpp"
#include "record/objects.hpp"
#include "record/program_data.hpp"
#include "shale/algebra.hpp"

namespace shale::detail {
using ir::Operand;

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
  Recorder recorder(site);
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

}  // namespace shale::detail
