#include "wgsl/globals.hpp"

#include <cmath>

#include "ir/storage_access.hpp"
#include "support/diagnostics.hpp"

namespace shale::wgsl {

using namespace ir;

namespace {

constexpr printer::Syntax wgsl_syntax{.type_name = spelled,
                                      .print_odd_float = print_odd_float,
                                      .vector_operators = true,
                                      .ordered_inequality = true,
                                      .splits_coordinates = true,
                                      .repeats_swaps = true};

bool has_no_literal(Type type, std::span<const std::uint32_t> numbers) {
  return type.scalar == ScalarType::f32 && std::ranges::any_of(numbers, [](std::uint32_t bits) {
           return !std::isfinite(from_bits<float>(bits));
         });
}

}  // namespace

Globals::Globals(const Module& its_module, const Layout& its_layout,
                 std::span<const lower::BufferUse> its_buffers, const target::Capabilities& target)
    : printer::Globals(its_module, its_layout, its_buffers, target, wgsl_syntax) {
  for (const Function& function : module.functions()) {
    note_leaves(function);
    if (function.has(Op::call) || function.has(Op::set_builtin) || function.has(Op::atomic) ||
        function.has(Op::buffer_atomic) || function.has(Op::storage_atomic))
      function.for_each_instruction([&](ValueId id) { note_instruction(function, id); });
    for (const ArrayId id : function.arrays.ids()) {
      const ir::Array& array = function.arrays[id];
      if (array.constants && has_no_literal(array.type, *array.constants))
        odd_tables_.insert(array.constants.get());
    }
    if (is_main(function)) continue;
    std::string arguments;
    read_in(function).for_each([&](Builtin builtin) {
      append_all(arguments, arguments.empty() ? "" : ", ", spelled(builtin).identifier);
    });
    pass_on(function, std::move(arguments));
  }
}

void Globals::note_leaves(const Function& function) {
  Builtins& read = read_[&function];
  for (const ValueId id : function.value_ids()) {
    const Instruction& it = function[id];
    if (!is_leaf(it.op)) break;
    if (it.op == Op::builtin) read.add(it.builtin());
    if (it.op == Op::constant)
      needs_float_from_bits |=
          has_no_literal(it.type, {function.constant_bits(id), it.type.components()});
  }
}

void Globals::note_instruction(const Function& function, ValueId id) {
  const Instruction& it = function[id];
  switch (it.op) {
    case Op::call: return read_.at(&function).add(read_in(function.callee_of(it)));
    case Op::set_builtin:
      written.add(it.builtin());
      writes_builtins_ = true;
      callee_writes_builtin |= !is_main(function);
      return;
    case Op::atomic: arrays_.insert(it.array()); return;
    case Op::buffer_atomic: buffers_.insert(it.index); return;
    case Op::storage_atomic: {
      const Member& member = end_of(function, id).member();
      if (member.type.components() > 1) {
        fail(function.site(id),
             concat("WGSL has no atomics on a lane of a vector, and this line uses ",
                    in_quotes(member.name), ".\n  Make it a scalar, or an array of scalars."));
      }
      members_.insert(&member);
      return;
    }
    default: return;
  }
}

Cursor Globals::end_of(const Function& function, ValueId access) const {
  return follow_steps(function, access, storage(function, function[access].buffer()).elements,
                      [](auto&&...) {});
}

bool Globals::is_atomic(const Function& function, ValueId access) const {
  const Instruction& it = function[access];
  switch (info(it.op).rule) {
    case Rule::array: return function.arrays[it.array()].is_shared() && is_atomic(it.array());
    case Rule::buffer: return buffers_.contains(it.index);
    default: return !members_.empty() && is_atomic(end_of(function, access).member());
  }
}

std::string narrowing_function(Type matrix) { return concat("narrow__", spelled(matrix)); }

}  // namespace shale::wgsl
