// A turn is reached by running forward from the latest checkpoint before it. On the way, more are
// set down while there are slots, and each is given up once the turns after it are done. No slot
// is ever needed, so a loop of any length is right, and a longer one only repeats more.
#include "diff/checkpoints.hpp"

namespace shale::diff {
namespace {

using namespace ir;
using lower::Term;

constexpr Player::Purpose replaying{.is_first = false, .leaves_traces = true};

/// Where each carried value that matters is a counter, any turn can be started at once.
void count_down(const Loop& loop, Player& player, Builder& builder,
                const std::function<void()>& go_back) {
  const Trace& trace = player.trace_of(loop);
  const Term turn(builder, builder.copy(trace.last_turn));
  builder.begin_loop();
  std::vector<Operand> state = player.first_state(loop);
  for (std::size_t i = 0; i < state.size(); ++i) {
    if (!trace.plan.strides[i].exists()) continue;
    const Term stride = turn.with(player.translate(trace.plan.strides[i]));
    state[i] = turn.with(state[i]) + stride * turn.as(stride.type().scalar);
  }
  player.play_turn(loop, state, replaying);
  go_back();
  builder.jump_if(turn.equals(0), Jump::break_loop);
  builder.assign(turn, turn - 1);
  builder.end_loop();
}

class Checkpoints {
 public:
  Checkpoints(const Loop& loop, Player& player, Builder& builder)
      : loop_(loop),
        trace_(player.trace_of(loop)),
        player_(player),
        builder_(builder),
        state_(player.first_state(loop)),
        turn_(player.variable(uint_type)),
        wanted_(builder, builder.copy(trace_.last_turn)),
        next_stop_(player.variable(uint_type)),
        top_(player.variable(int_type)) {
    // The turn's number is kept as one more part of its state.
    kept_ = state_;
    kept_.push_back(turn_);
    for (const Operand variable : kept_) {
      slots_.push_back(builder.function().arrays.add(
          {Storage::local, builder.function().type_of(variable), {checkpoint_count}}));
    }
  }

  void run(const std::function<void()>& go_back) {
    save_values();
    move_arrays(Player::Way::restore);
    plan_stop();
    builder_.begin_loop();
    only_if(turn_.equals(next_stop_) && turn_ < wanted_ && top_ < checkpoint_count - 1, [&] {
      builder_.assign(top_, top_ + 1);
      save_values();
      move_arrays(Player::Way::save);
      plan_stop();
    });
    player_.play_turn(loop_, state_, replaying);
    builder_.begin_if(turn_ < wanted_);
    player_.advance(loop_, state_);
    builder_.assign(turn_, turn_ + 1);
    builder_.begin_else();
    go_back();
    builder_.jump_if(wanted_.equals(0), Jump::break_loop);
    builder_.assign(wanted_, wanted_ - 1);
    builder_.assign(top_, (load(slots_.size() - 1) > wanted_).select(top_ - 1, top_));
    for (std::size_t i = 0; i < kept_.size(); ++i) builder_.assign(kept_[i], load(i));
    move_arrays(Player::Way::restore);
    plan_stop();
    builder_.end_if();
    builder_.end_loop();
  }

 private:
  template <class Body>
  void only_if(Operand condition, const Body& body) {
    builder_.begin_if(condition);
    body();
    builder_.begin_else();
    builder_.end_if();
  }

  Term load(std::size_t part) {
    return top_.with(builder_.emit(
        {Op::load, builder_.function().type_of(kept_[part]), raw(slots_[part])}, {top_}));
  }
  void save_values() {
    for (std::size_t i = 0; i < kept_.size(); ++i)
      builder_.emit({Op::store, no_type, raw(slots_[i])}, {top_, kept_[i]});
  }
  void move_arrays(Player::Way way) {
    for (const ArrayId array : trace_.plan.changing) player_.move_array(trace_, array, top_, way);
  }

  /// Binomial checkpointing puts the next at r / (free + r) of the way, to run each turn r times.
  /// With r fixed at 4, that stays near the best from a hundred turns to a million.
  void plan_stop() {
    const Term left = wanted_ - turn_, free = (-top_ + (checkpoint_count - 1)).as(ScalarType::u32);
    const Term share = (left(Op::min, 1U << 29) * 4 / (free + 4))(Op::max, 1);
    builder_.assign(next_stop_, turn_ + (left <= free).select(left.number(1), share));
  }

  const Loop& loop_;
  const Trace& trace_;
  Player& player_;
  Builder& builder_;
  std::vector<Operand> state_, kept_;
  std::vector<ArrayId> slots_;
  /// The turn that `state_` is the start of, the one to go back through, and the next to keep.
  Term turn_, wanted_, next_stop_;
  /// The latest slot in use.
  Term top_;
};

}  // namespace

void visit_turns_backwards(const Loop& loop, Player& player, Builder& builder,
                           const std::function<void()>& go_back) {
  const Trace& trace = player.trace_of(loop);
  for (const ArrayId array : trace.plan.overwritten)
    player.move_array(trace, array, builder.function().constant(int_type, 0), Player::Way::restore);
  trace.plan.needs_checkpoints ? Checkpoints(loop, player, builder).run(go_back)
                               : count_down(loop, player, builder, go_back);
}

}  // namespace shale::diff
