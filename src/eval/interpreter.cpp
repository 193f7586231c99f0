#include "eval/interpreter.hpp"

#include <algorithm>

#include "eval/arithmetic.hpp"
#include "eval/printing.hpp"
#include "eval/sampler.hpp"
#include "support/diagnostics.hpp"

namespace shale::eval {

using namespace ir;
using State = Invocation::State;

Interpreter::Interpreter(const Module& module)
    : entry_(module.entry),
      has_barriers_(module.has(Op::barrier)),
      has_subgroups_(std::ranges::any_of(module.functions(), [](const Function& function) {
        return function.has_any(involves_subgroup);
      })) {
  entry_.group_size = detail::present_group_size(entry_);
  for (std::size_t& offset : builtin_offsets_) offset = allocate(4);
  frames_.reserve(module.function_count());
  FunctionMap<const Frame*> frame_of;
  for (const Function& function : module.functions()) {
    Frame& frame = frames_.emplace_back(Frame{&function});
    lay_out_leaves(frame);
    for (const CalleeId id : function.callees.ids())
      frame.callees.add(frame_of[function.callees[id].get()]);
    if (&function != &module.main()) frame_of[&function] = &frame;
  }
  for (unsigned which = 0; which < builtin_count; ++which)
    std::fill_n(&initial_[builtin_offsets_[which]], 4, usual_bits(static_cast<Builtin>(which)));
  for (Frame& frame : frames_) lay_out_values(frame);
  load_uniforms();
}

void Interpreter::lay_out_leaves(Frame& frame) {
  const Function& function = *frame.function;
  frame.inputs = memory_size_;
  std::vector<std::size_t> inputs;
  inputs.reserve(function.inputs.size());
  for (const Port& port : function.inputs) inputs.push_back(allocate(port.type.components()));
  for (const Port& port : function.outputs)
    frame.outputs.push_back(allocate(port.type.components()));
  frame.outputs.push_back(memory_size_);
  frame.arrays = IdMap<ArrayId, std::size_t>(function.arrays.size());
  for (const ArrayId id : function.arrays.ids()) {
    const ir::Array& array = function.arrays[id];
    const std::size_t words = std::size_t{array.size()} * array.type.components();
    if (array.storage == Storage::local) frame.arrays[id] = allocate(words);
    if (array.is_shared()) shared_.resize((frame.arrays[id] = shared_.size()) + words);
  }
  initial_.resize(memory_size_);

  frame.values = IdMap<ValueId, std::size_t>(function.value_count());
  for (const ValueId id : function.value_ids()) {
    const Instruction& leaf = function[id];
    std::size_t& offset = frame.values[id];
    if (leaf.op == Op::input && leaf.index < inputs.size()) offset = inputs[leaf.index];
    if (leaf.op == Op::builtin) offset = builtin_offsets_[leaf.index];
    if (leaf.op != Op::constant && leaf.op != Op::uniform) continue;
    offset = allocate(leaf.type.components());
    initial_.resize(memory_size_);
    if (leaf.op == Op::uniform) {
      uniform_leaves_.emplace_back(function.uniforms[leaf.uniform()].get(), offset);
    } else {
      std::copy_n(function.constant_bits(id), leaf.type.components(), &initial_[offset]);
    }
  }
}

void Interpreter::lay_out_values(Frame& frame) {
  frame.function->for_each_instruction([&](ValueId id) {
    const Instruction& it = (*frame.function)[id];
    const Frame* callee = it.op == Op::call ? frame.callees[it.callee()] : nullptr;
    frame.values[id] = allocate(callee != nullptr ? callee->outputs.back() - callee->outputs.front()
                                                  : it.type.components());
    // So that offsets tell the order of a block's instructions.
    if (has_subgroups_) allocate(1);
  });
  if (!has_subgroups_) return;
  frame.turns = IdMap<BlockId, std::size_t>(frame.function->block_count());
  for (const BlockId block : frame.function->blocks()) {
    if ((*frame.function)[block].exit == Exit::open_loop) frame.turns[block] = allocate(1);
  }
}

void Interpreter::load_uniforms() {
  for (const auto& [uniform, offset] : uniform_leaves_)
    std::ranges::copy(detail::uniform_data(*uniform).bits, &initial_[offset]);
}

void Interpreter::start(Invocation& invocation) const {
  invocation.memory.resize(memory_size_);
  std::copy(initial_.begin(), initial_.end(), invocation.memory.begin());
  invocation.frame = &frames_.back();
  invocation.calls.clear();
  invocation.block = invocation.function().entry();
  invocation.next = invocation.function()[invocation.block].first;
  invocation.state = State::running;
  invocation.spare_turns.reset();
}

std::span<std::uint32_t> Interpreter::inputs(Invocation& invocation) const {
  const Frame& main = frames_.back();
  return {invocation.memory.data() + main.inputs, main.outputs.front() - main.inputs};
}
std::span<std::uint32_t> Interpreter::outputs(Invocation& invocation) const {
  const std::vector<std::size_t>& offsets = frames_.back().outputs;
  return {invocation.memory.data() + offsets.front(), offsets.back() - offsets.front()};
}
std::uint32_t* Interpreter::builtin(Invocation& invocation, Builtin which) const {
  return &invocation.memory[builtin_offsets_[raw(which)]];
}

Constant Interpreter::read(const Invocation& invocation, Operand operand) {
  return Constant::read(invocation.function()[operand.value].type, invocation.value(operand.value),
                        operand);
}

void Interpreter::read_operands(const Invocation& invocation, ValueId id, Constant* values) {
  const Function& function = invocation.function();
  for (const Operand operand : function.operands(id))
    (values++)->load(function[operand.value].type, invocation.value(operand.value), operand);
}

void Interpreter::write(Invocation& invocation, ValueId id, const std::uint32_t* bits) {
  std::uint32_t* target = invocation.value(id);
  const unsigned count = invocation.function()[id].type.components();
  for (unsigned i = 0; i < count; ++i) target[i] = bits[i];
}

void Interpreter::run(Invocation& invocation) {
  while (invocation.state == State::running) {
    if (invocation.next == ValueId::none) {
      follow_edge(invocation);
      continue;
    }
    const Instruction& it = invocation.function()[invocation.next];
    if (it.op == Op::call) {
      call(invocation);
    } else if (info(it.op).effect == Effect::convergent || it.op == Op::barrier ||
               (has_subgroups_ && involves_subgroup(it.op))) {
      invocation.state = State::waiting;
      if (has_subgroups_) note_progress(invocation);
    } else {
      execute(invocation, invocation.next);
      invocation.next = it.next;
    }
  }
}

void Interpreter::call(Invocation& invocation) {
  const Function& caller = invocation.function();
  const Frame& callee = *invocation.frame->callees[caller[invocation.next].callee()];
  std::uint32_t* input = invocation.memory.data() + callee.inputs;
  for (const Operand argument : caller.operands(invocation.next)) {
    const Constant value = read(invocation, argument);
    input = std::copy_n(value.bits, value.type.components(), input);
  }
  invocation.calls.push_back({invocation.frame, invocation.next});
  invocation.frame = &callee;
  invocation.block = callee.function->entry();
  invocation.next = (*callee.function)[invocation.block].first;
}

void Interpreter::return_from_call(Invocation& invocation) {
  const std::vector<std::size_t>& outputs = invocation.frame->outputs;
  const auto [caller, call] = invocation.calls.back();
  invocation.calls.pop_back();
  invocation.frame = caller;
  std::copy(invocation.memory.data() + outputs.front(), invocation.memory.data() + outputs.back(),
            invocation.value(call));
  invocation.block = invocation.function()[call].block;
  invocation.next = invocation.function()[call].next;
}

void Interpreter::follow_edge(Invocation& invocation) {
  const Function& function = invocation.function();
  const Block& block = function[invocation.block];
  const bool takes_else =
      block.exit == Exit::open_if && read(invocation, block.condition).bits[0] == 0;
  const BlockId target = block.successors[takes_else ? 1 : 0];
  if (target == BlockId::none) {
    if (block.jump != Jump::discard && !invocation.calls.empty())
      return return_from_call(invocation);
    invocation.state = block.jump == Jump::discard ? State::discarded : State::finished;
    return;
  }
  if (function[target].order <= block.order) {
    if (invocation.spare_turns && --*invocation.spare_turns == 0) {
      invocation.state = State::finished;
      return;
    }
    if (turns_left-- == 0)
      fail(function.site(function[block.loop].location), "this loop ran for too long");
    if (has_subgroups_) ++invocation.memory[invocation.frame->turns[block.loop]];
  } else if (has_subgroups_ && block.exit == Exit::open_loop) {
    invocation.memory[invocation.frame->turns[invocation.block]] = 0;
  }
  enter(invocation, target, block.edge_index);
}

void Interpreter::revive(Invocation& fragment) {
  const Function& function = fragment.function();
  const Block& block = function[fragment.block];
  const BlockId next = block.exit == Exit::open_else    ? function[block.parent].merge
                       : block.exit == Exit::close_loop ? BlockId::none
                                                        : block.next;
  if (!fragment.spare_turns) mute(fragment);
  // No edge comes from the discard, so a phi takes the value of one that there is.
  const bool can_enter =
      next != BlockId::none && (!function.has_phis(next) || function[next].predecessor_count > 0);
  fragment.state = can_enter || !fragment.calls.empty() ? State::running : State::finished;
  if (can_enter) {
    enter(fragment, next, 0);
  } else if (!fragment.calls.empty()) {
    return_from_call(fragment);
  }
}

void Interpreter::enter(Invocation& invocation, BlockId target, std::uint32_t edge) {
  const Function& function = invocation.function();
  // All the phis read before any of them writes.
  phi_values_.clear();
  function.for_each_phi(target, [&](ValueId phi) {
    const Constant value = read(invocation, function.operand(phi, edge));
    for (unsigned i = 0; i < value.type.rows; ++i) phi_values_.push_back(value.bits[i]);
  });
  invocation.block = target;
  invocation.next = function[target].first;
  for (std::size_t done = 0; done < phi_values_.size();
       invocation.next = function[invocation.next].next) {
    write(invocation, invocation.next, &phi_values_[done]);
    done += function[invocation.next].type.rows;
  }
}

void Interpreter::execute(Invocation& invocation, ValueId id) {
  const Function& function = invocation.function();
  const Instruction& it = function[id];
  const OpInfo& row = info(it.op);
  if (row.rule == Rule::array) return access_array(invocation, id);
  if (row.rule == Rule::buffer) return access_buffer(invocation, id);
  if (row.rule == Rule::storage) return access_storage(invocation, id);
  if (it.op == Op::print) return print(invocation, id);
  if (it.op == Op::result) {
    const ValueId call = function.operand(id, 0).value;
    const std::vector<std::size_t>& outputs =
        invocation.frame->callees[function[call].callee()]->outputs;
    return write(invocation, id, invocation.value(call) + (outputs[it.index] - outputs[0]));
  }
  if (it.op == Op::is_case) {
    const std::uint32_t matches =
        is_case(function, id, read(invocation, function.operand(id, 0)).bits[0]) ? 1 : 0;
    return write(invocation, id, &matches);
  }
  Constant operands[5];
  read_operands(invocation, id, operands);
  if (row.foldable) {
    Constant result;
    evaluate(it, operands, it.operand_count, result);
    write(invocation, id, result.bits);
  } else if (it.op == Op::assign) {
    const Operand target = function.operand(id, 0);
    for (unsigned i = 0; i < target.size(); ++i) {
      invocation.value(target.value)[target.swizzle[i]] = operands[1].bits[i];
    }
  } else if (it.op == Op::output) {
    std::copy_n(operands[0].bits, operands[0].type.components(),
                &invocation.memory[invocation.frame->outputs[it.index]]);
  } else if (it.op == Op::set_builtin) {
    *builtin(invocation, it.builtin()) = operands[0].bits[0];
  } else if (row.rule == Rule::texture && row.effect == Effect::writes) {
    write(invocation, id,
          is_mute(invocation)
              ? Constant{}.bits
              : write_image(detail::texture_data(*function.textures[it.texture()]), it, operands)
                    .bits);
  } else if (row.rule == Rule::texture) {
    write(invocation, id,
          look_up(detail::texture_data(*function.textures[it.texture()]), it, operands, nullptr,
                  nullptr)
              .bits);
  } else if (is_derivative(it.op)) {
    write(invocation, id, Constant{}.bits);  // there are no neighbours
  } else if (it.op != Op::memory_barrier && it.op != Op::early_tests) {
    internal_error(concat("the interpreter cannot run ", row.name));
  }
}

void Interpreter::print(Invocation& invocation, ValueId id) const {
  const Function& function = invocation.function();
  if (is_mute(invocation)) return;
  std::vector<Constant> values(function[id].operand_count);
  read_operands(invocation, id, values.data());
  std::uint32_t position[3];
  for (unsigned i = 0; i < 3; ++i) {
    position[i] = entry_.stage == Stage::fragment
                      ? from_number(ScalarType::u32,
                                    from_bits<float>(builtin(invocation, Builtin::frag_coord)[i]))
                      : builtin(invocation, Builtin::global_id)[i];
  }
  print_line(function.site(id), describe_invocation(entry_.stage, position),
             *function.messages[function[id].message()], values);
}

std::vector<std::uint32_t> evaluate_formula(const Module& formula) {
  Interpreter interpreter(formula);
  Invocation invocation;
  interpreter.start(invocation);
  interpreter.run_alone(invocation);
  const std::span<const std::uint32_t> outputs = interpreter.outputs(invocation);
  return {outputs.begin(), outputs.end()};
}

std::vector<Constant> fold_call(const std::shared_ptr<Function>& callee,
                                std::span<const Constant> arguments) {
  const Module module({}, callee);
  Interpreter interpreter(module);
  Invocation invocation;
  interpreter.start(invocation);
  auto input = interpreter.inputs(invocation).begin();
  for (const Constant& argument : arguments)
    input = std::copy_n(argument.bits, argument.type.components(), input);
  interpreter.run_alone(invocation);
  std::vector<Constant> results;
  const std::uint32_t* output = interpreter.outputs(invocation).data();
  for (const Port& port : callee->outputs) {
    std::copy_n(output, port.type.components(), results.emplace_back(Constant{port.type, {}}).bits);
    output += port.type.components();
  }
  return results;
}

}  // namespace shale::eval
