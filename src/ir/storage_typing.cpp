// The types that operations on storage buffers take and give.
#include "ir/storage_access.hpp"
#include "ir/verify.hpp"

namespace shale::ir {

bool is_well_typed_on_buffer(const Function& function, ValueId id) {
  const Instruction& it = function[id];
  if (!function.buffers.contains(it.buffer())) return false;
  const Memory& buffer = *function.buffers[it.buffer()];
  if (it.op == Op::storage_length) return it.operand_count == 0 && it.type == uint_type;
  if (it.op == Op::storage_pointer)
    return it.operand_count == 0 && it.type == vector_type(ScalarType::u32, 2) &&
           is_tightly_packed(buffer);

  const std::uint32_t steps = step_count(it);
  if (steps > it.operand_count) return false;
  Cursor at(buffer.root);
  for (const Operand index : function.operands(id).first(steps)) {
    if (function.type_of(index) != int_type || at.level() == Cursor::Level::scalar) return false;
    std::uint32_t member = 0;
    if (at.level() == Cursor::Level::structure) {
      if (!function.is_constant(index)) return false;
      member = function.constant_of(index).bits[0];
      if (member >= at.count()) return false;
    }
    at = at.child(member);
  }
  if (at.level() != Cursor::Level::vector && at.level() != Cursor::Level::scalar) return false;
  for (const Operand value : function.operands(id).subspan(steps)) {
    if (function.type_of(value) != at.type()) return false;
  }
  if (it.op == Op::storage_load) return it.type == at.type();
  if (buffer.use == Memory::Use::read_only_buffer) return false;
  if (it.op == Op::storage_store) return it.type == no_type;
  return it.type == at.type() && it.type.rows == 1 &&
         (is_integer(it.type.scalar) || it.atomic == Atomic::add);
}

}  // namespace shale::ir
