#pragma once

#include "ir/function.hpp"

namespace shale::analysis {

/// The dominator tree of a linked function. An unreachable block is in no relation.
class Dominators {
 public:
  explicit Dominators(const ir::Function& function);

  [[nodiscard]] ir::BlockId immediate(ir::BlockId block) const { return nodes_[block].parent; }
  /// Whether every path to `block` passes through `dominator`, which may be the same block.
  [[nodiscard]] bool dominates(ir::BlockId dominator, ir::BlockId block) const {
    const Node& above = nodes_[dominator];
    return nodes_[block].size > 0 && nodes_[block].position - above.position < above.size;
  }

 private:
  /// A subtree is `size` positions, in preorder.
  struct Node {
    ir::BlockId parent = ir::BlockId::none;
    std::uint32_t position = 0, size = 0;
  };
  ir::IdMap<ir::BlockId, Node> nodes_;
};

}  // namespace shale::analysis
