// Derives the control-flow graph from the list of blocks. It is done in one walk, since a large
// function's blocks do not fit the cache: each block gets its incoming edges as the walk arrives.
#include "ir/function.hpp"

namespace shale::ir {

class Blocks::Linker {
 public:
  explicit Linker(Blocks& all) : all_(all), blocks_(all.blocks_) {}

  void run() {
    all_.has_branches_ = all_.has_loops_ = false;
    all_.predecessors_.clear();
    // A block has at most one edge out, and an if, which has three blocks, one more.
    all_.predecessors_.reserve(std::size_t{blocks_.size() - 1} * 4 / 3);
    std::uint32_t order = 0;
    for (BlockId id = all_.entry_; id != BlockId::none; id = blocks_[id].next) {
      Block& block = blocks_[all_.last_block_ = id];
      block.order = order++;
      block.parent = block.loop = block.successors[0] = block.successors[1] = BlockId::none;
      block.first_predecessor = block.predecessor_count = 0;
      if (block.previous != BlockId::none) arrive(block.previous, id);
      if (block.exit != Exit::next && !block.opens()) end_scope(id);
    }
    all_.linked_ = true;
  }

 private:
  void arrive(BlockId from, BlockId id) {
    const Block& before = blocks_[from];
    Block& block = blocks_[id];
    block.parent = before.opens() ? from : before.parent;
    block.loop = before.exit == Exit::open_loop ? from : before.loop;
    switch (before.exit) {
      case Exit::open_if: all_.has_branches_ = true; [[fallthrough]];
      case Exit::next: return fall_through(from, id);
      case Exit::open_else: return connect(before.parent, id, 1);
      case Exit::close_if:
        close(before.parent, id);
        fall_through(blocks_[blocks_[before.parent].else_block()].previous, id);
        return fall_through(from, id);
      case Exit::open_loop: all_.has_loops_ = true; return;
      case Exit::close_loop: {
        const BlockId header = blocks_[before.parent].next;
        close(before.parent, id);
        connect(before.parent, header);
        connect_jumps(before.parent, Jump::continue_loop, header);
        fall_through(from, header);
        return connect_jumps(before.parent, Jump::break_loop, id);
      }
      case Exit::end: return;
    }
  }

  void close(BlockId opener, BlockId merge) {
    blocks_[opener].merge = merge;
    blocks_[merge].parent = blocks_[opener].parent;
    blocks_[merge].loop = blocks_[opener].loop;
  }

  /// The edges into one block must be made in a row.
  void connect(BlockId from, BlockId to, unsigned side = 0) {
    Block& target = blocks_[to];
    if (target.predecessor_count == 0) target.first_predecessor = size_of(all_.predecessors_);
    blocks_[from].successors[side] = to;
    blocks_[from].edge_index = target.predecessor_count++;
    all_.predecessors_.push_back(from);
  }
  void fall_through(BlockId from, BlockId to) {
    if (blocks_[from].jump == Jump::none) connect(from, to);
  }
  void connect_jumps(BlockId loop, Jump jump, BlockId to) {
    for (BlockId id = blocks_[loop].next; id != blocks_[loop].merge;) {
      const Block& block = blocks_[id];
      if (block.jump == jump) connect(id, to);
      id = block.exit == Exit::open_loop ? block.merge : block.next;
    }
  }

  /// `last` ends an arm, a loop's body or the function.
  void end_scope(BlockId last) {
    for (BlockId id = last;;) {
      blocks_[id].scope_end = blocks_[last].order;
      id = blocks_[id].previous;
      if (id == BlockId::none || blocks_[id].opens() || blocks_[id].exit == Exit::open_else) return;
      if (blocks_[id].exit != Exit::next) id = blocks_[id].parent;
    }
  }

  Blocks& all_;
  IdMap<BlockId, Block>& blocks_;
};

void Blocks::relink() { Linker(*this).run(); }

}  // namespace shale::ir
