// Edits the list of blocks.
#include "ir/function.hpp"

namespace shale::ir {

BlockId Function::insert_block(BlockId previous) {
  const BlockId id = blocks_.add({});
  BlockId& from_previous = previous == BlockId::none ? entry_ : blocks_[previous].next;
  blocks_[id].previous = previous;
  blocks_[id].next = from_previous;
  if (from_previous != BlockId::none) blocks_[from_previous].previous = id;
  from_previous = id;
  structure_changed();
  return id;
}

void Function::remove_block(BlockId block) {
  for (const ValueId id : instructions(block)) remove(id);
  const Block& removed = blocks_[block];
  (removed.previous == BlockId::none ? entry_ : blocks_[removed.previous].next) = removed.next;
  if (removed.next != BlockId::none) blocks_[removed.next].previous = removed.previous;
  structure_changed();
}

void Function::absorb_next(BlockId block) {
  Block& first = blocks_[block];
  const Block& second = blocks_[first.next];
  for (const ValueId id : instructions(first.next)) move(id, block);
  first.exit = second.exit;
  first.jump = second.jump;
  first.condition = second.condition;
  first.location = second.location;
  first.successors[1] = second.successors[1];
  first.merge = second.merge;
  remove_block(first.next);
}

void Function::remove_construct(BlockId opener) {
  while (blocks_[opener].next != blocks_[opener].merge) remove_block(blocks_[opener].next);
  blocks_[opener].exit = Exit::next;
}

bool Function::is_visible(ValueId id, BlockId block) const {
  const Instruction& instruction = values_[id];
  if (instruction.block == BlockId::none) return is_leaf(instruction.op);
  const Block& home = blocks_[instruction.block];
  const std::uint32_t order = blocks_[block].order;
  if (order < home.order) return false;
  if (order <= home.scope_end) return true;
  return instruction.op == Op::phi && is_loop_header(instruction.block) &&
         order <= blocks_[home.previous].scope_end;
}

}  // namespace shale::ir
