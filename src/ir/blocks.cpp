// Edits the list of blocks, and derives the control-flow graph from it.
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

void Function::relink() {
  has_branches_ = has_loops_ = false;
  std::uint32_t order = 0;
  BlockId last = entry_;
  BlockId parent = BlockId::none;
  BlockId loop = BlockId::none;
  for (const BlockId id : blocks()) {
    Block& block = blocks_[last = id];
    block.order = order++;
    block.parent = parent;
    block.loop = loop;
    block.predecessor_count = 0;
    block.successors[1] = BlockId::none;
    if (block.opens()) {
      parent = id;
      (block.exit == Exit::open_if ? has_branches_ : has_loops_) = true;
      if (block.exit == Exit::open_loop) loop = id;
    } else if (block.exit == Exit::open_else) {
      blocks_[parent].successors[1] = block.next;
    } else if (block.exit == Exit::close_if || block.exit == Exit::close_loop) {
      blocks_[parent].merge = block.next;
      loop = blocks_[parent].loop;
      parent = blocks_[parent].parent;
    }
  }

  for (BlockId id = last; id != BlockId::none; id = blocks_[id].previous) {
    Block& block = blocks_[id];
    BlockId follower = BlockId::none;  // the next block in the same arm or body
    block.successors[0] = block.next;
    switch (block.exit) {
      case Exit::next: follower = block.next; break;
      case Exit::open_if:
      case Exit::open_loop: follower = block.merge; break;
      case Exit::open_else: block.successors[0] = blocks_[block.parent].merge; break;
      case Exit::close_loop: block.successors[0] = blocks_[block.parent].next; break;
      case Exit::close_if:
      case Exit::end: break;
    }
    block.scope_end = follower == BlockId::none ? block.order : blocks_[follower].scope_end;
    if (block.jump == Jump::break_loop) {
      block.successors[0] = blocks_[block.loop].merge;
    } else if (block.jump == Jump::continue_loop) {
      block.successors[0] = blocks_[block.loop].next;
    } else if (block.jump != Jump::none) {
      block.successors[0] = BlockId::none;
    }
    for (const BlockId successor : block.successors) {
      if (successor != BlockId::none) ++blocks_[successor].predecessor_count;
    }
  }

  std::uint32_t edges = 0;
  for (const BlockId id : blocks()) {
    blocks_[id].first_predecessor = edges;
    edges += std::exchange(blocks_[id].predecessor_count, 0);
  }
  predecessors_.reserve(edges);
  predecessors_.resize(edges);
  for (const BlockId id : blocks()) {
    for (const BlockId successor : blocks_[id].successors) {
      if (successor == BlockId::none) continue;
      Block& target = blocks_[successor];
      blocks_[id].edge_index = target.predecessor_count;
      predecessors_[target.first_predecessor + target.predecessor_count++] = id;
    }
  }
  last_block_ = last;
  linked_ = true;
}

}  // namespace shale::ir
