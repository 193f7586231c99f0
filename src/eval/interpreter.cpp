#include "eval/interpreter.hpp"

#include <algorithm>

#include "eval/arithmetic.hpp"
#include "eval/printing.hpp"
#include "eval/sampler.hpp"
#include "support/diagnostics.hpp"

namespace shale::eval {

using namespace ir;
using State = Invocation::State;

Interpreter::Interpreter(const Function& function)
    : function_(function),
      value_offsets_(function.value_count()),
      array_offsets_(function.arrays.size()) {
  const auto allocate = [&](std::size_t words) {
    return std::exchange(memory_size_, memory_size_ + words);
  };
  std::vector<std::size_t> input_offsets;
  input_offsets.reserve(function.inputs.size());
  for (const Port& port : function.inputs)
    input_offsets.push_back(allocate(port.type.components()));
  input_size_ = memory_size_;
  for (const Port& port : function.outputs)
    output_offsets_.push_back(allocate(port.type.components()));
  output_size_ = memory_size_ - input_size_;
  for (std::size_t& offset : builtin_offsets_) offset = allocate(4);
  for (const ArrayId id : function.arrays.ids()) {
    const ir::Array& array = function.arrays[id];
    const std::size_t words = std::size_t{array.size()} * array.type.components();
    if (array.storage == Storage::local) array_offsets_[id] = allocate(words);
    if (array.is_shared()) shared_.resize((array_offsets_[id] = shared_.size()) + words);
  }
  initial_.resize(memory_size_);
  initial_[builtin_offsets_[raw(Builtin::front_facing)]] = 1;

  for (const ValueId id : function.value_ids()) {
    const Instruction& leaf = function[id];
    if (leaf.op == Op::input && leaf.index < input_offsets.size())
      value_offsets_[id] = input_offsets[leaf.index];
    if (leaf.op == Op::builtin) value_offsets_[id] = builtin_offsets_[leaf.index];
    if (leaf.op != Op::constant && leaf.op != Op::uniform) continue;
    value_offsets_[id] = allocate(leaf.type.components());
    initial_.resize(memory_size_);
    if (leaf.op == Op::uniform) {
      uniform_leaves_.push_back(id);
    } else {
      std::copy_n(function.constant_bits(id), leaf.type.components(),
                  &initial_[value_offsets_[id]]);
    }
  }
  function.for_each_instruction(
      [&](ValueId id) { value_offsets_[id] = allocate(function[id].type.components()); });
  load_uniforms();
}

void Interpreter::load_uniforms() {
  for (const ValueId id : uniform_leaves_) {
    const std::vector<std::uint32_t>& bits =
        detail::uniform_data(*function_.uniforms[function_[id].uniform()]).bits;
    std::copy(bits.begin(), bits.end(), &initial_[value_offsets_[id]]);
  }
}

void Interpreter::start(Invocation& invocation) const {
  invocation.memory.resize(memory_size_);
  std::copy(initial_.begin(), initial_.end(), invocation.memory.begin());
  invocation.block = function_.entry();
  invocation.next = function_[invocation.block].first;
  invocation.state = State::running;
  invocation.spare_turns.reset();
}

std::span<std::uint32_t> Interpreter::inputs(Invocation& invocation) const {
  return {invocation.memory.data(), input_size_};
}
std::span<std::uint32_t> Interpreter::outputs(Invocation& invocation) const {
  return {invocation.memory.data() + input_size_, output_size_};
}
std::uint32_t* Interpreter::builtin(Invocation& invocation, Builtin which) const {
  return &invocation.memory[builtin_offsets_[raw(which)]];
}

Constant Interpreter::read(const Invocation& invocation, Operand operand) const {
  return Constant::read(function_[operand.value].type,
                        &invocation.memory[value_offsets_[operand.value]], operand);
}

void Interpreter::read_operands(const Invocation& invocation, ValueId id, Constant* values) const {
  for (const Operand operand : function_.operands(id)) {
    (values++)->load(function_[operand.value].type,
                     &invocation.memory[value_offsets_[operand.value]], operand);
  }
}

void Interpreter::write(Invocation& invocation, ValueId id, const std::uint32_t* bits) const {
  std::uint32_t* target = invocation.memory.data() + value_offsets_[id];
  for (unsigned i = 0; i < function_[id].type.components(); ++i) target[i] = bits[i];
}

void Interpreter::run(Invocation& invocation) {
  while (invocation.state == State::running) {
    const ValueId id = invocation.next;
    if (id == ValueId::none) {
      follow_edge(invocation);
    } else if (info(function_[id].op).effect == Effect::convergent ||
               function_[id].op == Op::barrier) {
      invocation.state = State::waiting;
    } else {
      execute(invocation, id);
      invocation.next = function_[id].next;
    }
  }
}

void Interpreter::follow_edge(Invocation& invocation) {
  const Block& block = function_[invocation.block];
  const bool takes_else =
      block.exit == Exit::open_if && read(invocation, block.condition).bits[0] == 0;
  const BlockId target = block.successors[takes_else ? 1 : 0];
  if (target == BlockId::none) {
    invocation.state = block.jump == Jump::discard ? State::discarded : State::finished;
    return;
  }
  if (function_[target].order <= block.order) {
    if (invocation.spare_turns && --*invocation.spare_turns == 0) {
      invocation.state = State::finished;
      return;
    }
    if (turns_left-- == 0)
      fail(function_.site(function_[block.loop].location), "this loop ran for too long");
  }
  enter(invocation, target, block.edge_index);
}

void Interpreter::revive(Invocation& fragment) {
  const Block& block = function_[fragment.block];
  const BlockId next = block.exit == Exit::open_else    ? function_[block.parent].merge
                       : block.exit == Exit::close_loop ? BlockId::none
                                                        : block.next;
  if (!fragment.spare_turns) mute(fragment);
  // No edge comes from the discard, so a phi takes the value of one that there is.
  const bool can_enter =
      next != BlockId::none && (!function_.has_phis(next) || function_[next].predecessor_count > 0);
  fragment.state = can_enter ? State::running : State::finished;
  if (can_enter) enter(fragment, next, 0);
}

void Interpreter::enter(Invocation& invocation, BlockId target, std::uint32_t edge) {
  // All the phis read before any of them writes.
  phi_values_.clear();
  function_.for_each_phi(target, [&](ValueId phi) {
    const Constant value = read(invocation, function_.operand(phi, edge));
    for (unsigned i = 0; i < value.type.rows; ++i) phi_values_.push_back(value.bits[i]);
  });
  invocation.block = target;
  invocation.next = function_[target].first;
  for (std::size_t done = 0; done < phi_values_.size();
       invocation.next = function_[invocation.next].next) {
    write(invocation, invocation.next, &phi_values_[done]);
    done += function_[invocation.next].type.rows;
  }
}

void Interpreter::execute(Invocation& invocation, ValueId id) {
  const Instruction& it = function_[id];
  const OpInfo& row = info(it.op);
  if (row.rule == Rule::array) return access_array(invocation, id);
  if (row.rule == Rule::buffer) return access_buffer(invocation, id);
  if (it.op == Op::print) return print(invocation, id);
  Constant operands[4];
  read_operands(invocation, id, operands);
  if (row.foldable) {
    Constant result;
    evaluate(it, operands, it.operand_count, result);
    write(invocation, id, result.bits);
  } else if (it.op == Op::assign) {
    const Operand target = function_.operand(id, 0);
    for (unsigned i = 0; i < target.size(); ++i) {
      invocation.memory[value_offsets_[target.value] + target.swizzle[i]] = operands[1].bits[i];
    }
  } else if (it.op == Op::output) {
    std::copy_n(operands[0].bits, operands[0].type.components(),
                &invocation.memory[output_offsets_[it.index]]);
  } else if (it.op == Op::set_builtin) {
    *builtin(invocation, it.builtin()) = operands[0].bits[0];
  } else if (it.op == Op::image_store) {
    store_texel(detail::texture_data(*function_.textures[it.texture()]), operands[0], operands[1]);
  } else if (row.rule == Rule::texture) {
    write(invocation, id,
          look_up(detail::texture_data(*function_.textures[it.texture()]), it, operands, nullptr,
                  nullptr)
              .bits);
  } else if (it.op == Op::ddx || it.op == Op::ddy) {
    write(invocation, id, Constant{}.bits);  // there are no neighbours
  } else {
    internal_error(concat("the interpreter cannot run ", row.name));
  }
}

void Interpreter::access_memory(Invocation& invocation, ValueId id, std::uint32_t* element,
                                unsigned first_value) {
  const Instruction& it = function_[id];
  write(invocation, id, element != nullptr ? element : Constant{}.bits);
  if (element == nullptr || it.operand_count == first_value) return;
  const Constant value = read(invocation, function_.operand(id, first_value));
  if (it.type == no_type) {
    std::copy_n(value.bits, value.type.rows, element);
  } else {
    const Constant last = read(invocation, function_.operands(id).back());
    *element = apply_atomic(it.atomic, it.type.scalar, *element, value.bits[0], last.bits[0]);
  }
}

void Interpreter::access_array(Invocation& invocation, ValueId id) {
  const Instruction& it = function_[id];
  const ir::Array& array = function_.arrays[it.array()];
  std::uint32_t* base = nullptr;
  switch (array.storage) {
    case Storage::local: base = &invocation.memory[array_offsets_[it.array()]]; break;
    case Storage::uniform:
      base = detail::uniform_data(*function_.uniforms[array.uniform]).bits.data();
      break;
    case Storage::constant: base = const_cast<std::uint32_t*>(array.constants->data()); break;
    case Storage::shared:
    case Storage::shared_uninitialized: base = &shared_[array_offsets_[it.array()]];
  }
  if (it.op == Op::clear) {
    std::fill_n(base, std::size_t{array.size()} * array.type.components(), 0U);
    return;
  }
  std::size_t flat = 0;
  bool is_inside = true;
  for (std::uint32_t i = 0; i < array.rank(); ++i) {
    const std::uint32_t index = read(invocation, function_.operand(id, i)).bits[0];
    is_inside &= index < array.extents[i];
    flat = flat * array.extents[i] + index;
  }
  if (!is_inside && it.in_bounds && !invocation.spare_turns)
    fail(function_.site(id), "an unchecked access is outside its array");
  access_memory(invocation, id, is_inside ? base + flat * array.type.components() : nullptr,
                array.rank());
}

void Interpreter::access_buffer(Invocation& invocation, ValueId id) {
  const Instruction& it = function_[id];
  const Constant pointer = read(invocation, function_.operand(id, 0));
  const std::uint32_t argument = pointer.bits[0] - 1;
  if (argument >= buffers_.size()) {
    fail(function_.site(id),
         "this pointer has no buffer behind it. Derive it from a kernel's Ptr parameter.");
  }
  const std::span<std::uint32_t> buffer = buffers_[argument];
  if (it.op == Op::buffer_words) {
    const std::uint32_t words = size_of(buffer);
    return write(invocation, id, &words);
  }
  const std::size_t lanes =
      it.op == Op::buffer_store ? function_.operand(id, 1).size() : it.type.rows;
  const bool is_inside = pointer.bits[1] + lanes <= buffer.size();
  access_memory(invocation, id, is_inside ? &buffer[pointer.bits[1]] : nullptr, 1);
}

void Interpreter::print(Invocation& invocation, ValueId id) const {
  if (invocation.is_helper || invocation.spare_turns) return;
  std::vector<Constant> values(function_[id].operand_count);
  read_operands(invocation, id, values.data());
  std::uint32_t position[3];
  for (unsigned i = 0; i < 3; ++i) {
    position[i] = function_.stage == Stage::fragment
                      ? from_number(ScalarType::u32,
                                    from_bits<float>(builtin(invocation, Builtin::frag_coord)[i]))
                      : builtin(invocation, Builtin::global_id)[i];
  }
  print_line(function_.site(id), describe_invocation(function_.stage, position),
             *function_.messages[function_[id].message()], values);
}

}  // namespace shale::eval
