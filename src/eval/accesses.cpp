// The interpreter's loads, stores and atomics on arrays and buffers.
#include <algorithm>

#include "eval/arithmetic.hpp"
#include "eval/interpreter.hpp"
#include "ir/storage_access.hpp"
#include "support/diagnostics.hpp"

namespace shale::eval {

using namespace ir;

namespace {

/// A pointer's first lane counts a kernel's parameters from 1, and storage buffers from here.
constexpr std::uint32_t first_storage_number = 1U << 20;

}  // namespace

void refuse_pointer(CallSite site) {
  fail(site, "this pointer has no buffer behind it. Derive it from a kernel's Ptr parameter.");
}

void Interpreter::access_memory(Invocation& invocation, ValueId id, std::uint32_t* element,
                                unsigned first_value) {
  const Function& function = invocation.function();
  const Instruction& it = function[id];
  write(invocation, id, element != nullptr ? element : Constant{}.bits);
  if (element == nullptr || it.operand_count == first_value) return;
  const Constant value = read(invocation, function.operand(id, first_value));
  if (it.type == no_type) {
    std::copy_n(value.bits, value.type.rows, element);
  } else {
    const Constant last = read(invocation, function.operands(id).back());
    *element = apply_atomic(it.atomic, it.type.scalar, *element, value.bits[0], last.bits[0]);
  }
}

void Interpreter::access_array(Invocation& invocation, ValueId id) {
  const Function& function = invocation.function();
  const Instruction& it = function[id];
  const ir::Array& array = function.arrays[it.array()];
  std::uint32_t* base = nullptr;
  switch (array.storage) {
    case Storage::local: base = &invocation.memory[invocation.frame->arrays[it.array()]]; break;
    case Storage::uniform:
      base = detail::uniform_data(*function.uniforms[array.uniform]).bits.data();
      break;
    case Storage::constant: base = const_cast<std::uint32_t*>(array.constants->data()); break;
    case Storage::shared:
    case Storage::shared_uninitialized: base = &shared_[invocation.frame->arrays[it.array()]];
  }
  if (it.op == Op::clear) {
    std::fill_n(base, std::size_t{array.size()} * array.type.components(), 0U);
    return;
  }
  std::size_t flat = 0;
  bool is_inside = true;
  for (std::uint32_t i = 0; i < array.rank(); ++i) {
    const std::uint32_t index = read(invocation, function.operand(id, i)).bits[0];
    is_inside &= index < array.extents[i];
    flat = flat * array.extents[i] + index;
  }
  if (!is_inside && it.in_bounds && !invocation.spare_turns)
    fail(function.site(id), "an unchecked access is outside its array");
  access_memory(invocation, id, is_inside ? base + flat * array.type.components() : nullptr,
                array.rank());
}

void Interpreter::access_buffer(Invocation& invocation, ValueId id) {
  const Function& function = invocation.function();
  const Instruction& it = function[id];
  const Constant pointer = read(invocation, function.operand(id, 0));
  const std::uint32_t argument = pointer.bits[0] - 1;
  const std::uint32_t storage = pointer.bits[0] - first_storage_number;
  if (argument >= buffers_.size() && storage >= pointed_at_.size()) {
    refuse_pointer(function.site(id));
  }
  const std::span<std::uint32_t> buffer =
      argument < buffers_.size() ? buffers_[argument] : pointed_at_[storage]->words();
  if (it.op == Op::buffer_words) {
    const std::uint32_t words = size_of(buffer);
    return write(invocation, id, &words);
  }
  const std::size_t lanes =
      it.op == Op::buffer_store ? function.operand(id, 1).size() : it.type.rows;
  const bool is_inside = pointer.bits[1] + lanes <= buffer.size();
  if (it.op != Op::buffer_load && is_mute(invocation))
    return access_memory(invocation, id, nullptr, 1);
  access_memory(invocation, id, is_inside ? &buffer[pointer.bits[1]] : nullptr, 1);
  if (it.op != Op::buffer_load && argument >= buffers_.size()) pointed_at_[storage]->host_wrote();
}

void Interpreter::access_storage(Invocation& invocation, ValueId id) {
  const Function& function = invocation.function();
  const Instruction& it = function[id];
  detail::BufferData& buffer = detail::buffer_data(*function.buffers[it.buffer()]);
  const auto elements = static_cast<std::uint32_t>(buffer.element_count());
  if (it.op == Op::storage_length) return write(invocation, id, &elements);
  if (it.op == Op::storage_pointer) {
    const auto position = std::ranges::find(pointed_at_, &buffer) - pointed_at_.begin();
    if (position == std::ssize(pointed_at_)) pointed_at_.push_back(&buffer);
    const std::uint32_t pointer[] = {first_storage_number + static_cast<std::uint32_t>(position),
                                     0};
    return write(invocation, id, pointer);
  }
  std::size_t offset = 0;
  bool is_inside = true;
  follow_steps(function, id, buffer.root, [&](const Cursor& at, Operand step) {
    const std::uint32_t index = read(invocation, step).bits[0];
    is_inside &= index < (at.count() == 0 ? elements : at.count());
    offset += at.offset_of(index);
  });
  const bool writes = it.op != Op::storage_load;
  if (writes && is_mute(invocation)) is_inside = false;
  access_memory(invocation, id, is_inside ? &buffer.words()[offset / 4] : nullptr, step_count(it));
  if (writes && is_inside) buffer.host_wrote();
}

}  // namespace shale::eval
