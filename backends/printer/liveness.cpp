// Each value has a list of the points that read it. A read inside a loop that does not define the
// value counts at that loop's end, since the next turn needs it too. A value is then live wherever
// a later point reads it, except that the `else` of a branch does not follow its first arm.
#include "printer/liveness.hpp"

namespace shale::printer {

using namespace ir;

namespace {

/// A question gives up after looking at this many reads or constructs, to keep the whole linear.
constexpr unsigned longest_search = 24;

}  // namespace

Liveness::Liveness(const Function& function, const Inlining& inlining,
                   IdMap<ValueId, UseId> last_uses)
    : function_(function), last_uses_(std::move(last_uses)), uses_(2) {
  for (const BlockId id : function.blocks()) {
    const auto read = [&](Operand operand, Point point) {
      inlining.for_each_read(operand, [&](ValueId value) {
        if (last_uses_[value] != UseId::ignored) note(value, point);
      });
    };
    for (const ValueId value : function.instructions(id)) {
      if (!inlining.may_read_shared(value) || !inlining.is_statement(value)) continue;
      for (const Operand operand : function.operands(value)) read(operand, {id, value});
    }
    const Block& block = function[id];
    if (block.exit == Exit::open_if) {
      read(block.condition, Point::end_of(id));
    } else if (block.successors[0] != BlockId::none) {
      function.for_each_phi(block.successors[0], [&](ValueId phi) {
        read(function.operand(phi, block.edge_index), Point::end_of(id));
      });
    } else if (const Operand result = inlining.returned_by(id); result.exists()) {
      read(result, Point::end_of(id));
    }
    if (block.exit == Exit::open_loop) loops_.push_back(id);
    if (block.exit == Exit::close_loop) loops_.pop();
  }
}

void Liveness::note(ValueId id, Point point) {
  const BlockId home = is_leaf(function_[id].op) ? function_.entry() : function_[id].block;
  if (!loops_.empty() && loops_.back() >= home) {
    const BlockId outermost = *std::ranges::lower_bound(loops_, home);
    point = Point::end_of(function_[function_[outermost].merge].previous);
  }
  UseId& last = last_uses_[id];
  if (last == UseId::unused || uses_[last].point < point) last = uses_.add({point, last});
}

bool Liveness::is_read_after(ValueId id, Point point) const {
  // A header's phi can be read after its loop. Inside, that counts as a read at the last break.
  const BlockId home = function_[id].block;
  BlockId merge = BlockId::none;
  if (function_[id].op == Op::phi && function_.is_loop_header(home) && point.block >= home) {
    const BlockId after = function_[function_[home].previous].merge;
    if (point.block < after) merge = after;
  }
  UseId use = last_uses_[id];
  for (unsigned searched = 0; use != UseId::unused && uses_[use].point > point; ++searched) {
    const BlockId reader = uses_[use].point.block;
    if (searched == longest_search) return true;
    if (reader < merge ? !are_rival_arms(point.block, reader) : may_break_after(merge, point))
      return true;
    use = uses_[use].previous;
  }
  return false;
}

bool Liveness::may_break_after(BlockId merge, Point point) const {
  const std::span<const BlockId> breaks = function_.predecessors(merge);
  return !breaks.empty() && Point::end_of(breaks.back()) >= point;
}

bool Liveness::are_rival_arms(BlockId first, BlockId second) const {
  BlockId around = function_[first].parent;
  for (unsigned searched = 0; around != BlockId::none && searched < longest_search; ++searched) {
    const Block& opener = function_[around];
    if (second < opener.merge) {
      return opener.exit == Exit::open_if && first < opener.else_block() &&
             second >= opener.else_block();
    }
    around = opener.parent;
  }
  return false;
}

}  // namespace shale::printer
