// Tells whether the printed code may still read a value. It errs towards yes.
#pragma once

#include <compare>

#include "printer/inlining.hpp"

namespace shale::printer {

/// A place in a renumbered function, whose ids ascend through the text. What is read at a point is
/// read before what is assigned there.
struct Point {
  ir::BlockId block;
  ir::ValueId statement;

  static Point start_of(ir::BlockId block) { return {block, ir::ValueId{0}}; }
  static Point end_of(ir::BlockId block) { return {block, ir::ValueId::none}; }
  friend auto operator<=>(Point, Point) = default;
};

class Liveness {
 public:
  /// Follows the values for which `last_uses` holds `unused`, and no others.
  enum class UseId : std::uint32_t { ignored, unused };
  Liveness(const ir::Function& function, const Inlining& inlining,
           ir::IdMap<ir::ValueId, UseId> last_uses);

  [[nodiscard]] bool is_read_after(ir::ValueId id, Point point) const;

 private:
  struct Use {
    Point point;
    UseId previous;
  };
  void note(ir::ValueId id, Point point);
  [[nodiscard]] bool may_break_after(ir::BlockId merge, Point point) const;
  [[nodiscard]] bool are_rival_arms(ir::BlockId first, ir::BlockId second) const;

  const ir::Function& function_;
  ir::IdMap<ir::ValueId, UseId> last_uses_;
  ir::IdMap<UseId, Use> uses_;
  /// The openers of the loops around the block being read, outermost first.
  Table<ir::BlockId> loops_;
};

}  // namespace shale::printer
