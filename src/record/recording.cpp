// Begins and ends a recording, builds its interface, and calls other programs.
#include "eval/interpreter.hpp"
#include "ir/inline.hpp"
#include "ir/verify.hpp"
#include "record/objects.hpp"
#include "record/program_data.hpp"

namespace shale::detail {

using ir::Operand;

namespace {

/// A recording, and what its thread was doing before it.
struct Nested {
  Nested(Stage its_stage, CallSite site)
      : stage(its_stage), recorder(site), outer(std::exchange(thread_state, {&recorder})) {}
  Stage stage;
  Recorder recorder;
  ThreadState outer;
};

struct Leaves {
  explicit Leaves(Objects objects) {
    for (const Object object : objects) {
      for_each_port(object, {}, [&](Object leaf, Port port) {
        list.push_back(leaf);
        ports.push_back(std::move(port));
      });
    }
  }
  std::vector<Operand> read(Recorder& recorder) const {
    std::vector<Operand> operands;
    operands.reserve(list.size());
    for (const Object leaf : list)
      operands.push_back(read_columns(recorder, columns_of_leaf(leaf)));
    return operands;
  }
  std::vector<Object> list;
  std::vector<Port> ports;
};

/// A whole number written as `2` may stand for a Float or a UInt where no C++ type says so.
bool is_whole_literal(Object leaf) {
  if (leaf.shape->type != ir::int_type) return false;
  const Handle& handle = column_of(leaf, 0);
  const Recorder* recorder = thread_state.recorder;
  if (recorder == nullptr || handle.kind != Handle::Kind::variable)
    return handle.kind == Handle::Kind::host;
  const ir::Function& function = recorder->function;
  const ir::ValueId id{handle.recorded.id};
  return raw(id) < function.value_count() && function[id].op == Op::copy &&
         !recorder->was_assigned(id) && function.is_constant(function.operand(id, 0));
}

bool fits(const Port& given, const Port& wanted, bool is_literal) {
  if (is_literal && wanted.type.components() == 1 && wanted.type != ir::bool_type) return true;
  return given.type == wanted.type && given.pointee_size == wanted.pointee_size;
}

bool all_fit(const std::vector<Port>& given, const std::vector<Port>& wanted,
             const std::vector<bool>& is_literal) {
  if (given.size() != wanted.size()) return false;
  for (std::size_t i = 0; i < given.size(); ++i) {
    if (!fits(given[i], wanted[i], i < is_literal.size() && is_literal[i])) return false;
  }
  return true;
}

std::vector<bool> find_literals(const Leaves& leaves) {
  std::vector<bool> is_literal;
  for (const Object leaf : leaves.list) is_literal.push_back(is_whole_literal(leaf));
  return is_literal;
}

void write_results(Recorder& recorder, std::vector<Operand> values) {
  for (std::size_t i = 0; i < values.size(); ++i) {
    values[i] = recorder.builder.convert(recorder.function.outputs[i].type.scalar, values[i]);
  }
  for (const Recorder::NamedOutput& named : recorder.named_outputs) {
    values.push_back(
        recorder.builder.from_columns({named.columns.data(), named.port.type.columns}));
  }
  write_outputs(recorder.builder, values);
}

/// Each SH_RETURN writes every named output, which a short recording can make a great many writes.
void count_writes_at_returns(Recorder& recorder) {
  const std::uint64_t total =
      recorder.operations + std::uint64_t{recorder.returns.size()} * recorder.named_outputs.size();
  if (total > ir::max_operations) {
    recorder.fail(concat("each of ", recorder.returns.size(), " SH_RETURNs writes ",
                         recorder.named_outputs.size(),
                         " outputs, which is past the limit of 4,000,000 operations."));
  }
  recorder.operations = static_cast<std::uint32_t>(total);
}

void call_in_recording(Recorder& recorder, const ProgramData& callee, const Leaves& arguments,
                       const Leaves& results) {
  const ir::Function& function = callee.function();
  const bool is_call = stays_a_call(function);
  if (!function.name.empty()) {
    recorder.make_room(1, 1);
  } else {
    const std::uint32_t nesting = is_call ? function.summary.nesting : ir::nesting_depth(function);
    if (recorder.depth() + nesting > ir::max_nesting)
      recorder.fail("this call nests control flow past the limit of 1,000 levels.");
    recorder.make_room(callee.size.operations, callee.size.values);
    if (is_call || function.has(Op::call))
      recorder.deferred_values +=
          callee.size.values -
          (is_call ? 0 : std::min<std::uint64_t>(callee.size.values, function.value_count()));
  }
  std::vector<Operand> operands = arguments.read(recorder);
  for (std::size_t i = 0; i < operands.size(); ++i) {
    operands[i] = recorder.builder.convert(function.inputs[i].type.scalar, operands[i]);
  }
  const std::vector<Operand> outputs =
      call_or_inline(recorder.builder, callee.shared_function(), operands);
  for (std::size_t i = 0; i < results.list.size(); ++i) {
    for (unsigned c = 0; c < results.ports[i].type.columns; ++c) {
      const Handle& target = column_of(results.list[i], c);
      const Operand column = recorder.builder.column(outputs[i], c);
      is_call ? recorder.initialise_with_result(target, column)
              : recorder.initialise(target, column);
    }
  }
}

void call_on_host(const ir::Module& module, const Leaves& arguments, const Leaves& results) {
  const ir::Function& function = module.main();
  // After a jump a call must have no effect, but its result may be for a static.
  const bool is_skipped = thread_state.jump != ThreadState::Pending::none;
  eval::Interpreter interpreter(module);
  eval::Invocation invocation;
  interpreter.start(invocation);
  auto input = interpreter.inputs(invocation).begin();
  for (std::size_t i = 0; i < arguments.list.size(); ++i) {
    ir::Constant value = known_columns(columns_of_leaf(arguments.list[i]), "an argument");
    const ScalarType wanted = function.inputs[i].type.scalar;
    if (value.type.scalar != wanted) value.bits[0] = ir::from_number(wanted, value.as_int(0));
    input = std::copy_n(value.bits, value.type.components(), input);
  }
  if (is_skipped) eval::Interpreter::mute(invocation);
  interpreter.run_alone(invocation);
  if (invocation.state == eval::Invocation::State::discarded && !is_skipped) {
    fail_here("the program called here reached discard(), which has no meaning on the host.");
  }
  const std::uint32_t* output = interpreter.outputs(invocation).data();
  for (const Object leaf : results.list) {
    for (unsigned c = 0; c < leaf.shape->type.columns; ++c, output += leaf.shape->type.rows) {
      std::copy_n(output, leaf.shape->type.rows, column_of(leaf, c).bits);
    }
  }
}

}  // namespace

Recording::Recording(Stage stage, CallSite site) : recorder_(new Nested(stage, site)) {}

Recording::Recording(std::string_view name, CallSite site) : Recording(Stage::none, site) {
  static_cast<Nested*>(recorder_)->recorder.function.name = name;
}

Recording::~Recording() {
  const auto* nested = static_cast<Nested*>(recorder_);
  thread_state = nested->outer;
  delete nested;
}

Program Recording::finish(Objects results) {
  Recorder& recorder = static_cast<Nested*>(recorder_)->recorder;
  if (!recorder.deferred_error.empty()) throw Error(recorder.deferred_error);
  recorder.at(latest_site);
  count_writes_at_returns(recorder);
  ir::Function& function = recorder.function;
  const Leaves leaves(results);
  function.outputs = leaves.ports;
  for (const Recorder::NamedOutput& named : recorder.named_outputs)
    function.outputs.push_back(named.port);
  write_results(recorder, leaves.read(recorder));
  for (const Recorder::Return& early : recorder.returns) {
    recorder.builder.move_to_end(early.block);
    recorder.builder.location = early.location;
    if (!all_fit(early.ports, leaves.ports, early.is_literal)) {
      recorder.fail(concat("this SH_RETURN gives ", ir::describe(early.ports),
                           ", but the program returns ", ir::describe(leaves.ports), '.'));
    }
    write_results(recorder, early.values);
  }
  const ir::EntryPoint entry{static_cast<Nested*>(recorder_)->stage};
  const ProgramSize size{recorder.operations,
                         function.value_count() + recorder.deferred_values + 1};
  const auto data = std::make_shared<ProgramData>(std::move(function), entry, size);
  if (entry.stage != Stage::none) ir::check_stage(data->module(), recorder.start);
  return Program(data);
}

void add_input(Object object, std::string_view name, CallSite site) {
  Recorder& recorder = require_recorder(site, "input()");
  for_each_port(object, std::string(name), [&](Object leaf, Port port) {
    recorder.function.inputs.push_back(std::move(port));
    const Operand value = recorder.function.input(ir::size_of(recorder.function.inputs) - 1);
    for (unsigned c = 0; c < leaf.shape->type.columns; ++c) {
      recorder.initialise(column_of(leaf, c), recorder.builder.column(value, c));
    }
  });
}

void add_output(Object object, std::string_view name, CallSite site) {
  Recorder& recorder = require_recorder(site, "output()");
  ir::Function& function = recorder.function;
  for_each_port(object, std::string(name), [&](Object leaf, const Port& port) {
    const std::size_t count = recorder.named_outputs.size();
    const std::size_t index =
        port.name.empty() ? count
                          : recorder.named_output_index.emplace(port.name, count).first->second;
    if (index == count) {
      // Declared at the very start, so that every path out of the program can read it.
      Recorder::NamedOutput& named =
          recorder.named_outputs.emplace_back(Recorder::NamedOutput{port, {}});
      const ValueType column = ir::vector_type(port.type.scalar, port.type.rows);
      for (unsigned c = 0; c < port.type.columns; ++c) {
        const Operand zero = function.constant(column, 0);
        named.columns[c] = function.whole(
            function.create({Op::copy, column}, {&zero, 1}, recorder.builder.location));
        function.insert(named.columns[c].value, function.entry(), function[function.entry()].first);
      }
    }
    const Recorder::NamedOutput& named = recorder.named_outputs[index];
    if (named.port != port) {
      recorder.fail(concat("this output was ", ir::describe(named.port), " before, and is now ",
                           ir::describe(port), '.'));
    }
    for (unsigned c = 0; c < port.type.columns; ++c)
      recorder.builder.assign(named.columns[c], recorder.read(column_of(leaf, c)));
  });
}

void name_object(Object object, std::string_view name, CallSite site) {
  constexpr std::size_t longest_name = 200;
  Recorder* recorder = recorder_at(site);
  if (recorder == nullptr || name.empty()) return;
  const auto visit = [&](const auto& self, Object part, const std::string& path) -> void {
    // The elements of an array are in memory, and are not values.
    if (part.shape->kind == Shape::Kind::array) return;
    for (std::uint32_t i = 0; !is_leaf(part) && i < part.shape->count; ++i)
      self(self, member_of(part, i), concat(path, '.', part.shape->members[i].name));
    for (unsigned c = 0; is_leaf(part) && c < part.shape->type.columns; ++c) {
      const Handle& handle = column_of(part, c);
      if (handle.kind != Handle::Kind::variable) continue;
      const ir::ValueId variable = recorder->read(handle).value;
      // A matrix is a variable for each column, which most likely came from one value.
      const ir::Function& function = recorder->function;
      const Operand source = function.source_of(function.whole(variable));
      const bool is_column = part.shape->type.is_matrix() && function.op_of(source) == Op::column;
      if (is_column)
        recorder->function.names.emplace(function.operand(source.value, 0).value, path);
      recorder->function.names[variable] = part.shape->type.is_matrix() ? concat(path, c) : path;
    }
  };
  visit(visit, object, std::string(name.substr(0, longest_name)));
}

void warn_of_reference_parameter(CallSite site) {
  warn(site,
       "this program takes a parameter by reference, but a program gets copies of its arguments, "
       "so its caller will not see a change.\n  Return the new value, in a std::tuple if there are "
       "others. Otherwise take the parameter by value, or as const.");
}

void return_objects(Objects values, CallSite site) {
  Recorder& recorder = require_recorder(site, "SH_RETURN");
  if (!recorder.loops.empty() && recorder.loops.back().first_of_step != ir::ValueId::none) {
    recorder.fail("SH_RETURN cannot be part of a loop's step or of its closing test.");
  }
  const Leaves leaves(values);
  std::vector<Operand> operands = leaves.read(recorder);
  recorder.leave_program(ir::Jump::leave);
  recorder.returns.push_back({recorder.builder.block(), recorder.builder.location, leaves.ports,
                              std::move(operands), find_literals(leaves)});
}

void call_program(const Program& program, Objects argument_objects, Objects result_objects,
                  CallSite site) {
  Recorder* recorder = recorder_at(site);
  const ir::Function& function = program.shale_data().function();
  const Leaves arguments(argument_objects);
  const Leaves results(result_objects);
  if (!all_fit(arguments.ports, function.inputs, find_literals(arguments)) ||
      !all_fit(results.ports, function.outputs, {})) {
    fail_here(concat(
        "this call does not match the program.\n  The call:    ", ir::describe(arguments.ports),
        " -> ", ir::describe(results.ports), "\n  The program: ", ir::describe(function.inputs),
        " -> ", ir::describe(function.outputs),
        "\n  Program::call can pass what input() and output() add."));
  }
  if (recorder != nullptr) {
    call_in_recording(*recorder, program.shale_data(), arguments, results);
  } else {
    call_on_host(program.shale_data().module(), arguments, results);
  }
}

}  // namespace shale::detail
