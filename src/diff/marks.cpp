// Records what a user says about derivatives. `attach(a, b)` has the value of a and the derivative
// of b, so `detach(x)` is `attach(x, 0)`. A derivative `df` that the user gives is kept as a call,
//   attach(f(x), df(x, seed(x)).dy)
// in which differentiating puts the change of x in the place of the seed.
#include "analysis/summary.hpp"
#include "diff/modes.hpp"
#include "record/objects.hpp"
#include "record/program_data.hpp"
#include "shale/diff.hpp"

namespace shale::detail {
namespace {

using ir::Operand;

std::vector<Port> with_tangents(std::vector<Port> ports) {
  for (std::size_t i = 0, count = ports.size(); i < count; ++i) {
    if (diff::is_real(ports[i].type)) ports.push_back(diff::companion(ports[i], "_tangent"));
  }
  return ports;
}

std::vector<Operand> inputs_of(ir::Function& function) {
  std::vector<Operand> inputs;
  inputs.reserve(function.inputs.size());
  for (std::uint32_t port = 0; port < function.inputs.size(); ++port)
    inputs.push_back(function.input(port));
  return inputs;
}

/// `df` as a named function that takes each change by columns, and gives only the changes.
std::shared_ptr<ir::Function> changes_only(const ir::Function& f, const Program& df) {
  const auto function = std::make_shared<ir::Function>();
  function->name = concat(f.name.empty() ? "custom" : f.name, "_derivative");
  function->inputs = f.inputs;
  ir::Builder builder(*function);
  std::vector<Operand> arguments = inputs_of(*function);
  for (const Port& port : f.inputs) {
    if (!diff::is_real(port.type)) continue;
    Operand columns[4];
    for (unsigned c = 0; c < port.type.columns; ++c) {
      function->inputs.push_back({"", ir::vector_type(ScalarType::f32, port.type.rows)});
      columns[c] = function->input(ir::size_of(function->inputs) - 1);
    }
    arguments.push_back(builder.from_columns({columns, port.type.columns}));
  }
  const std::vector<Operand> results =
      call_or_inline(builder, df.shale_data().shared_function(), arguments);
  const ir::Operands changes = ir::Operands(results).subspan(f.outputs.size());
  for (const Operand change : changes) function->outputs.push_back({"", function->type_of(change)});
  write_outputs(builder, changes);
  function->link();
  function->summary = analysis::summarize(*function);
  return function;
}

}  // namespace

void detach_object(Object object, CallSite site) {
  Recorder* const recorder = recorder_at(site);
  if (recorder == nullptr) return;
  for_each_port(object, {}, [&](Object leaf, const Port& port) {
    for (unsigned c = 0; diff::is_real(port.type) && c < port.type.columns; ++c) {
      const Handle& column = column_of(leaf, c);
      const Operand zero = recorder->function.constant(column.type, 0);
      recorder->write(column, ir::Swizzle::identity(port.type.rows),
                      recorder->builder.lanewise(Op::attach, {recorder->read(column), zero}));
    }
  });
}

Program attach_derivative(const Program& f, const Program& df, CallSite site) {
  const ir::Function& original = f.shale_data().function();
  const std::vector<Port> inputs = with_tangents(original.inputs),
                          outputs = with_tangents(original.outputs);
  const auto have_same_types = [](const std::vector<Port>& a, const std::vector<Port>& b) {
    return std::ranges::equal(a, b, {}, &Port::type, &Port::type);
  };
  if (!have_same_types(df.inputs(), inputs) || !have_same_types(df.outputs(), outputs)) {
    fail(site, concat("this derivative does not match its program.\n  It is:      ",
                      ir::describe(df.inputs()), " -> ", ir::describe(df.outputs()),
                      "\n  It must be: ", ir::describe(inputs), " -> ", ir::describe(outputs)));
  }
  if (std::ranges::any_of(inputs, diff::is_pointer))
    fail(site,
         "a derivative cannot be given for a program that takes a Ptr.\n  Give it for a part that "
         "takes values.");

  ir::Function function;
  function.inputs = original.inputs;
  function.outputs = original.outputs;
  ir::Builder builder(function);
  if (site.file != nullptr)
    builder.location = {function.file(site.file), static_cast<std::uint32_t>(site.line)};
  std::vector<Operand> held = inputs_of(function), seeded = held;
  const auto by_columns = [&](Operand value, const auto& make) {
    Operand columns[4];
    const unsigned count = function.type_of(value).columns;
    for (unsigned c = 0; c < count; ++c) columns[c] = make(builder.column(value, c), c);
    return builder.from_columns({columns, count});
  };
  // `f` sees only constants, so it need not have a derivative of its own.
  for (Operand& input : held) {
    if (!diff::is_real(function.type_of(input))) continue;
    input = by_columns(input, [&](Operand column, unsigned /*c*/) {
      seeded.push_back(builder.lanewise(Op::seed, {column}));
      return builder.lanewise(Op::attach, {column, function.constant(ir::float_type, 0)});
    });
  }
  std::vector<Operand> results = call_or_inline(builder, f.shale_data().shared_function(), held);
  const std::vector<Operand> changes = builder.call(changes_only(original, df), seeded);
  for (auto change = changes.begin(); Operand & result : results) {
    if (!diff::is_real(function.type_of(result))) continue;
    result = by_columns(result, [&](Operand column, unsigned c) {
      return builder.lanewise(Op::attach, {column, builder.column(*change, c)});
    });
    ++change;
  }
  write_outputs(builder, results);
  function.link();
  return make_program(std::move(function), f.shale_data().entry);
}

}  // namespace shale::detail
