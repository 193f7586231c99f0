#pragma once

#include "ir/function.hpp"

namespace shale::ir {

/// The dominator tree of a linked function. An unreachable block is in no relation.
class Dominators {
 public:
  explicit Dominators(const Function& function);

  [[nodiscard]] BlockId immediate(BlockId block) const { return nodes_[block].parent; }
  /// Whether every path to `block` passes through `dominator`, which may be the same block.
  [[nodiscard]] bool dominates(BlockId dominator, BlockId block) const {
    const Node& above = nodes_[dominator];
    return nodes_[block].size > 0 && nodes_[block].position - above.position < above.size;
  }

 private:
  /// A subtree is `size` positions, in preorder.
  struct Node {
    BlockId parent = BlockId::none;
    std::uint32_t position = 0, size = 0;
  };
  IdMap<BlockId, Node> nodes_;
};

}  // namespace shale::ir
