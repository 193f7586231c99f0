// Every edge goes forward in the list of blocks, apart from a loop's back edges, which cannot
// change who dominates its header. So one walk finds each block's dominator: the nearest block that
// dominates all of its earlier predecessors.
#include "analysis/dominators.hpp"

namespace shale::analysis {

using namespace ir;

Dominators::Dominators(const Function& function) : nodes_(function.block_count()) {
  const BlockId entry = function.entry();
  // The last block whose search passed each one. What has been passed needs no second climb.
  IdMap<BlockId, BlockId> passed_for(function.block_count(), BlockId::none);
  for (const BlockId block : function.blocks()) {
    BlockId& dominator = nodes_[block].parent;
    for (BlockId from : function.predecessors(block)) {
      const bool is_reached = from == entry || nodes_[from].parent != BlockId::none;
      if (function[from].order >= function[block].order || !is_reached) continue;
      if (dominator == BlockId::none) dominator = from;
      while (from != dominator && passed_for[from] != block) {
        BlockId& later = function[dominator].order > function[from].order ? dominator : from;
        passed_for[later] = block;
        later = nodes_[later].parent;
      }
    }
  }

  // A dominator comes earlier in the list, so sizes add up backwards and positions forwards.
  for (BlockId block = function.last_block(); block != entry; block = function[block].previous) {
    Node& node = nodes_[block];
    if (node.parent == BlockId::none) continue;
    node.position = nodes_[node.parent].size + 1;  // from its parent's, for now
    nodes_[node.parent].size += ++node.size;
  }
  ++nodes_[entry].size;
  for (const BlockId block : function.blocks()) {
    Node& node = nodes_[block];
    if (node.parent != BlockId::none) node.position += nodes_[node.parent].position;
  }
}

}  // namespace shale::analysis
