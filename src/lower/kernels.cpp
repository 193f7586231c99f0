// A kernel's parameters, shared memory and prints.
#include "lower/lower.hpp"
#include "lower/term.hpp"
#include "support/diagnostics.hpp"

namespace shale::lower {

using namespace ir;

namespace {

/// A uvec3, made of the specialization constants where there are any.
Term size_of_group(Builder& builder, const EntryPoint& entry) {
  Function& function = builder.function();
  Operand sizes[3];
  for (std::size_t axis = 0; axis < 3; ++axis) {
    const std::shared_ptr<Global>& constant = entry.group_constants[axis];
    sizes[axis] = constant ? builder.convert(ScalarType::u32, function.uniform(constant))
                           : function.constant(uint_type, entry.group_size[axis]);
  }
  return {builder, builder.vector(sizes)};
}

void offset_group_ids(Function& function, const EntryPoint& entry,
                      const KernelParameters& parameters) {
  const std::uint32_t old_values = function.value_count();
  Builder builder(function);
  move_to_start(builder);
  const Term first(builder, function.uniform(parameters.first_group));
  const Operand group = first.with(function.builtin(Builtin::group_id)) + first;
  const Operand global =
      first.with(function.builtin(Builtin::global_id)) + first * size_of_group(builder, entry);
  const Operand count = function.uniform(parameters.group_count);
  const auto replace = [&](Operand& operand) {
    if (function.op_of(operand) != Op::builtin) return;
    const Builtin which = function[operand.value].builtin();
    if (which == Builtin::group_id) operand = operand.through(group);
    if (which == Builtin::global_id) operand = operand.through(global);
    if (which == Builtin::group_count) operand = operand.through(count);
  };
  function.for_each_instruction([&](ValueId id) {
    if (raw(id) < old_values) std::ranges::for_each(function.operands(id), replace);
  });
}

}  // namespace

KernelParameters bind_parameters(Module& module, bool splits_launch) {
  Function& function = module.main();
  KernelParameters parameters;
  parameters.ports = function.inputs;
  std::vector<Operand> replacements;
  for (const Port& port : function.inputs) {
    std::shared_ptr<detail::UniformData>& value = parameters.values.emplace_back();
    if (port.pointee_size != 0) {
      replacements.push_back(function.constant({port.type, {++parameters.buffer_count, 0}}));
    } else {
      value = std::make_shared<detail::UniformData>(
          port.name.empty() ? concat("argument", replacements.size()) : port.name, port.type);
      replacements.push_back(function.uniform(value));
    }
  }
  replace_inputs(function, replacements);
  function.inputs.clear();
  if (!splits_launch) return parameters;
  const Type type = vector_type(ScalarType::u32, 3);
  parameters.first_group = std::make_shared<detail::UniformData>("first_group", type);
  parameters.group_count = std::make_shared<detail::UniformData>("group_count", type);
  for (Function& each : module.functions()) {
    if (each.has(Op::builtin)) offset_group_ids(each, module.entry, parameters);
  }
  return parameters;
}

bool clear_shared_arrays(Module& module) {
  Function& function = module.main();
  IdMap<ArrayId, bool> is_used(function.arrays.size());
  function.for_each_instruction([&](ValueId id) {
    if (ir::info(function[id].op).rule == Rule::array) is_used[function[id].array()] = true;
  });
  Builder builder(function);
  bool changed = false;

  for (const ArrayId id : function.arrays.ids()) {
    const ir::Array array = function.arrays[id];
    if (array.storage != Storage::shared || !is_used[id]) continue;
    if (!std::exchange(changed, true)) move_to_start(builder);
    const Term own(builder, function.builtin(Builtin::local_index));
    const Term first = own.as(ScalarType::i32);
    const Term size = size_of_group(builder, module.entry);
    const Term members = (size[0] * size[1] * size[2]).as(ScalarType::i32);
    const auto clear = [&](Operand index) {
      builder.emit({Op::store, no_type, raw(id), {}, true},
                   {index, function.constant(array.type, 0)});
    };
    if ((members >= array.size()).is(1)) {
      builder.begin_if(own < array.size());
      clear(first);
      builder.begin_else();
      builder.end_if();
      continue;
    }
    builder.begin_loop();
    const Term index = first.with(builder.emit({Op::phi, int_type}, {first, first}));
    builder.jump_if(!(index < array.size()), Jump::break_loop);
    clear(index);
    const Operand next = index + members;
    function.operands(Operand(index).value)[1] = next;
    builder.end_loop();
  }
  if (changed) builder.emit({Op::barrier}, {});
  return changed;
}

bool drop_fences_at_barriers(Function& function) {
  bool changed = false;
  function.for_each_instruction([&](ValueId id) {
    if (function[id].op != Op::memory_barrier) return;
    const auto reaches_barrier = [&](ValueId Instruction::* step) {
      ValueId at = id;
      while (at != ValueId::none && function[at].op == Op::memory_barrier) at = function[at].*step;
      return at != ValueId::none && function[at].op == Op::barrier;
    };
    if (!reaches_barrier(&Instruction::previous) && !reaches_barrier(&Instruction::next)) return;
    function.remove(id);
    changed = true;
  });
  return changed;
}

namespace {

void lower_prints(Function& function, Stage stage, std::uint32_t buffer_number,
                  std::vector<PrintFormat>& formats) {
  Builder builder(function);
  function.for_each_instruction([&](ValueId id) {
    if (function[id].op != Op::print) return;
    builder.move_before(id);
    const CallSite site = function.site(id);
    if (function.value_count() > max_values)
      fail(site,
           "the code for this program's prints is past the limit of 12,000,000 operations, copies "
           "and constants.");
    PrintFormat& format =
        formats.emplace_back(PrintFormat{function.messages[function[id].message()],
                                         site.file != nullptr ? site.file : "",
                                         site.line,
                                         {}});
    const Term buffer(builder, function.constant(uint_type, buffer_number));
    const Term position = buffer.with(
        function.builtin(stage == Stage::compute ? Builtin::global_id : Builtin::frag_coord));
    std::vector<Term> record{
        buffer.number(size_of(formats) - 1),
        buffer.with(Operand(position).swizzled(Swizzle::identity(3))).as(ScalarType::u32)};
    std::uint32_t words = print_header_words;
    for (std::uint32_t i = 0; i < function[id].operand_count; ++i) {
      const Term value = buffer.with(function.operand(id, i));
      format.values.push_back(value.type());
      record.push_back(value.bits_as(ScalarType::u32));
      words += value.size();
    }
    const auto pointer = [&](Term word) {
      return builder.vector(std::array<Operand, 2>{buffer, word});
    };
    const Operand counter = pointer(buffer.number(0));
    // Once the buffer has overflowed the count stops growing, so it cannot wrap around.
    const Term used = buffer.emit({Op::buffer_load, uint_type}, {counter});
    builder.begin_if(used < buffer.emit({Op::buffer_words, uint_type}, {buffer}));
    Term next = buffer.emit({Op::buffer_atomic, uint_type}, {counter, buffer.number(words)}) + 1;
    for (const Term& part : record) {
      builder.emit({Op::buffer_store}, {pointer(next), part});
      next = next + part.size();
    }
    builder.begin_else();
    builder.end_if();
    function.remove(id);
  });
}

}  // namespace

std::vector<PrintFormat> lower_prints(Module& module, std::uint32_t buffer_number) {
  std::vector<PrintFormat> formats;
  for (Function& function : module.functions())
    lower_prints(function, module.entry.stage, buffer_number, formats);
  return formats;
}

}  // namespace shale::lower
