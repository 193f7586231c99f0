// Removes unreachable blocks, dissolves ifs that are decided or empty and loops that never turn,
// and merges the chains of blocks that are left.
//
// Phi operands go with their edges first, while the links still hold. A dissolved construct
// leaves phis with one operand, which become copies: merging blocks must not strand a phi.
#include "opt/pass.hpp"

namespace shale::opt {
namespace {

using namespace ir;

class Straightener {
 public:
  Straightener(Function& function, const Context& context)
      : function_(function), context_(context), states_(function.block_count()) {}

  bool run() {
    find_reachable();
    for (const BlockId block : function_.blocks()) {
      drop_dead_edges(block);
      if (function_[block].opens()) states_[block].dissolves = dissolves(block);
    }
    for (const BlockId block : function_.blocks()) flatten(block);
    for (BlockId block = function_.entry(); block != BlockId::none;) block = merge_from(block);
    if (changed_) function_.structure_changed();
    return changed_;
  }

 private:
  struct State {
    bool is_reachable = false, dissolves = false;
  };

  [[nodiscard]] bool is_decided(BlockId block) const {
    return function_[block].exit == Exit::open_if &&
           function_.is_constant(function_[block].condition);
  }

  void find_reachable() {
    states_[function_.entry()].is_reachable = true;
    for (const BlockId id : function_.blocks()) {
      const Block& block = function_[id];
      for (unsigned side = 0; side < 2 && states_[id].is_reachable; ++side) {
        if (block.successors[side] == BlockId::none ||
            (is_decided(id) && function_.is_constant(block.condition, side)))
          continue;
        states_[block.successors[side]].is_reachable = true;
      }
    }
  }

  void drop_dead_edges(BlockId block) {
    const std::span<const BlockId> from = function_.predecessors(block);
    function_.for_each_phi(block, [&](ValueId phi) {
      const std::span<Operand> operands = function_.operands(phi);
      std::uint32_t kept = 0;
      for (std::size_t i = 0; i < from.size(); ++i) {
        if (states_[from[i]].is_reachable) operands[kept++] = operands[i];
      }
      if (kept == operands.size()) return;
      changed_ = true;
      function_.touch(phi);
      function_[phi].set_operand_count(kept);
    });
  }

  [[nodiscard]] bool dissolves(BlockId opener) const {
    const Block& block = function_[opener];
    if (!states_[opener].is_reachable || block.exit == Exit::open_if)
      return !states_[opener].is_reachable || is_decided(opener);
    for (const BlockId from : function_.predecessors(block.next)) {
      if (from != opener && states_[from].is_reachable) return false;
    }
    // It runs once. Its breaks can go only if they are under no real condition.
    for (const BlockId from : function_.predecessors(block.merge)) {
      if (!states_[from].is_reachable) continue;
      for (BlockId around = function_[from].parent; around != opener;
           around = function_[around].parent) {
        if (!is_decided(around)) return false;
      }
    }
    return true;
  }

  /// Turns a dissolved construct's brackets into plain successions, and empties dead blocks.
  void flatten(BlockId id) {
    Block& block = function_[id];
    const bool is_bracket = block.exit != Exit::next && block.exit != Exit::end;
    if (is_bracket && states_[block.opens() ? id : block.parent].dissolves) {
      if (block.opens() && states_[id].is_reachable)
        context_.note(function_, id, "only one path leads through its branch or loop");
      block.exit = Exit::next;
      changed_ = true;
      function_.for_each_phi(block.next, [&](ValueId phi) {
        if (states_[block.next].is_reachable) function_.replace(phi, function_.operand(phi, 0));
      });
    }
    if (!states_[id].is_reachable) {
      if (block.jump != Jump::unreachable) context_.note(function_, id, "it is unreachable");
      changed_ |= !block.is_empty() || block.jump != Jump::unreachable;
      for (const ValueId value : function_.instructions(id)) function_.remove(value);
      block.jump = Jump::unreachable;
    } else if (block.jump == Jump::break_loop && states_[block.loop].dissolves) {
      block.jump = Jump::none;
    }
  }

  [[nodiscard]] bool is_idle(BlockId id, Exit exit) const {
    return function_[id].exit == exit && function_[id].is_empty() &&
           function_[id].jump == Jump::none;
  }

  /// Merges what follows into a block. Returns the block to look at next.
  BlockId merge_from(BlockId id) {
    Block& block = function_[id];
    const BlockId next = block.next;
    if (block.exit == Exit::next) {
      changed_ = true;
      if (!states_[id].is_reachable) {
        function_.remove_block(id);
        return next;
      }
      if (!states_[next].is_reachable && function_[next].exit == Exit::next) {
        function_.remove_block(next);
      } else if (!states_[next].is_reachable) {
        block.exit = function_[next].exit;
        function_.remove_block(next);
      } else {
        context_.note(function_, id, "it absorbs the block after it");
        function_.absorb_next(id);
      }
      return id;
    }
    if ((block.jump == Jump::continue_loop && block.exit == Exit::close_loop) ||
        (block.jump == Jump::leave && block.exit == Exit::end)) {
      block.jump = Jump::none;
      changed_ = true;
    }
    if (is_idle(id, Exit::close_if) && is_idle(block.previous, Exit::open_else) &&
        !function_.has_phis(next)) {
      const BlockId opener = function_[block.previous].previous;
      if (function_[opener].exit != Exit::open_if || function_[opener].merge != next) return next;
      context_.note(function_, opener, "both arms of its branch are empty");
      function_.remove_construct(opener);
      return opener;
    }
    return next;
  }

  Function& function_;
  const Context& context_;
  IdMap<BlockId, State> states_;
  bool changed_ = false;
};

}  // namespace

bool straighten(Function& function, const Context& context) {
  return Straightener(function, context).run();
}

}  // namespace shale::opt
