// Emits the steps of a function in their own order, as often as reverse mode needs their values.
#pragma once

#include "diff/loop_plan.hpp"
#include "ir/cloner.hpp"
#include "lower/term.hpp"

namespace shale::diff {

/// How many turns of a loop can have their state kept at once.
inline constexpr std::uint32_t checkpoint_count = 16;

/// What running a loop leaves for going back through it.
struct Trace {
  LoopPlan plan;
  /// The number of its last turn, from 0.
  ir::Operand last_turn;
  /// For each of the plan's arrays, one with a row for each copy. Row 0 is from before the loop.
  std::map<ir::ArrayId, ir::ArrayId> copies;
};

class Player : public ir::Cloner {
 public:
  struct Purpose {
    /// Only the first run prints, discards and sets built-in outputs.
    bool is_first;
    /// Its loops are about to be reversed.
    bool leaves_traces;
  };

  Player(const Unbranched& code, ir::Builder& builder);

  /// Afterwards `translate` gives every value of the steps.
  void play(const Sequence& steps, Purpose purpose);
  /// Plays one turn, from these carried values.
  void play_turn(const Loop& loop, const std::vector<ir::Operand>& carried, Purpose purpose);
  /// Variables that hold what the first turn starts with.
  std::vector<ir::Operand> first_state(const Loop& loop);
  /// Assigns them what the turn that was played hands on.
  void advance(const Loop& loop, const std::vector<ir::Operand>& state);

  [[nodiscard]] const Trace& trace_of(const Loop& loop) const { return traces_.at(&loop); }
  enum class Way : std::uint8_t { save, restore };
  void move_array(const Trace& trace, ir::ArrayId array, ir::Operand row, Way way);

  void locate(ir::ValueId id) { take_location(id); }
  lower::Term variable(ir::Type type, double number = 0) {
    return {builder_, builder_.copy(builder_.function().constant(type, number))};
  }

 private:
  bool intercept(ir::ValueId id) override;
  void play_guarded(const Step& step);
  void play_loop(const Loop& loop, Purpose purpose);
  void start_trace(const Loop& loop);

  LoopPlanner planner_;
  ir::IdMap<ir::ArrayId, ir::ArrayId> arrays_;
  std::unordered_map<const Loop*, Trace> traces_;
  bool is_first_ = true;
};

}  // namespace shale::diff
