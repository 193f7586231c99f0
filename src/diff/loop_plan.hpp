// Works out what reverse mode needs, to run any turn of a loop again.
#pragma once

#include "diff/sequence.hpp"

namespace shale::diff {

struct LoopPlan {
  /// If not, reverse mode passes over it.
  bool is_active = false;
  /// The local arrays that a turn reads: those that earlier turns write, and those that only
  /// later code overwrites.
  std::vector<ir::ArrayId> changing, overwritten;
  /// If not, each carried value is a counter, or a sum that nothing in the loop depends on.
  bool needs_checkpoints = true;
  /// For each carried value, what a turn adds to it if it is a counter.
  std::vector<ir::Operand> strides;
};

class LoopPlanner {
 public:
  explicit LoopPlanner(const Unbranched& code);
  /// Refuses an active loop whose turns cannot be run again.
  [[nodiscard]] LoopPlan plan(const Loop& loop) const;

 private:
  void find_arrays(const Loop& loop, LoopPlan& plan) const;
  [[nodiscard]] bool has_only_sums(const Loop& loop, const LoopPlan& plan) const;

  const Unbranched& code_;
  /// The position of each array's last write.
  ir::IdMap<ir::ArrayId, std::uint32_t> last_writes_;
};

}  // namespace shale::diff
