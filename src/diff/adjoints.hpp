// Collects what flows back to each value. What flows out of a branch or a loop leaves it in a
// variable.
#pragma once

#include "diff/linear.hpp"
#include "diff/sequence.hpp"

namespace shale::diff {

class Adjoints {
 public:
  Adjoints(const Unbranched& code, ir::Builder& builder)
      : code_(code), builder_(builder), sums_(code.function.value_count()) {}

  /// `weight` is for these positions of one column of what `operand` reads.
  void add(ir::Operand operand, unsigned column, ir::Swizzle positions, ir::Operand weight);
  void add_whole(ir::Operand operand, ir::Operand weight);
  /// All that has reached a value, which then has nothing.
  Columns<Sum> take(ir::ValueId id) { return std::exchange(sums_[id], {}); }
  /// The same as one operand, with zero for nothing.
  ir::Operand whole(const Columns<Sum>& sums, ir::Type type);

  /// Comes just before a branch or a loop, whose own values have positions from `begin` on.
  void enter(std::uint32_t begin) { scopes_.push_back({begin, builder_.block()}); }
  /// Comes last inside it, and adds to the variables.
  void store_outflow();
  /// Comes just after it.
  void leave();

 private:
  struct Outflow {
    ir::ValueId value;
    unsigned column;
    ir::Swizzle lanes;
    ir::Operand variable;
  };
  struct Scope {
    std::uint32_t begin;
    ir::BlockId opener;
    std::map<ir::ValueId, Columns<Sum>> outside{};
    std::vector<Outflow> outflow{};
  };

  const Unbranched& code_;
  ir::Builder& builder_;
  ir::IdMap<ir::ValueId, Columns<Sum>> sums_;
  std::vector<Scope> scopes_;
};

}  // namespace shale::diff
