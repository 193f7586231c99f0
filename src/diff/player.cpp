#include "diff/player.hpp"

#include "support/diagnostics.hpp"

namespace shale::diff {

using namespace ir;
using lower::Term;

Player::Player(const Unbranched& code, Builder& builder)
    : Cloner(code.function, builder),
      planner_(code),
      arrays_(code.function.arrays.size(), ArrayId::none) {
  for (const ArrayId id : source_.arrays.ids()) {
    if (!source_.arrays[id].is_read_only())
      map(id, arrays_[id] = builder.function().arrays.add(source_.arrays[id]));
  }
}

bool Player::intercept(ValueId id) {
  const Instruction& it = source_[id];
  if (it.op == Op::call && is_seeded(source_, id)) {
    // A seed must not come to its call through a phi.
    for (const Operand argument : source_.operands(id)) {
      if (source_.op_of(argument) == Op::seed) clone_instruction(argument.value);
    }
  }
  if (it.op == Op::buffer_store || it.op == Op::buffer_atomic) return true;
  return !is_first_ && (it.op == Op::print || it.op == Op::set_builtin || it.op == Op::early_tests);
}

void Player::play(const Sequence& steps, Purpose purpose) {
  for (const Step& step : steps) {
    is_first_ = purpose.is_first;
    if (step.loop) {
      play_loop(*step.loop, purpose);
    } else if (step.discards) {
      if (is_first_) builder_.jump_if(translate(step.guard), Jump::discard);
    } else if (step.guard.exists()) {
      play_guarded(step);
    } else {
      for (const ValueId id : step.code) clone_instruction(id);
    }
  }
}

void Player::play_guarded(const Step& step) {
  Function& function = builder_.function();
  locate(step.code[0]);
  builder_.begin_if(translate(step.guard));
  std::vector<ValueId> values;
  std::vector<Operand> columns;
  for (const ValueId id : step.code) {
    clone_instruction(id);
    const Instruction& it = source_[id];
    if (it.type == no_type || it.op == Op::buffer_atomic || it.op == Op::seed) continue;
    values.push_back(id);
    for (unsigned c = 0; c < it.type.columns; ++c)
      columns.push_back(builder_.column(translate(source_.whole(id)), c));
  }
  builder_.begin_else();
  builder_.end_if();
  for (Operand& column : columns) {
    const Type type = function.type_of(column);
    column = builder_.emit({Op::phi, type}, {column, function.constant(type, 0)});
  }
  Operands rest = columns;
  for (const ValueId id : values) {
    map(id, builder_.from_columns(rest.first(source_[id].type.columns)));
    rest = rest.subspan(source_[id].type.columns);
  }
  for (const ValueId id : step.code) {
    if (source_[id].op == Op::seed) map(id, function.constant(source_[id].type, 0));
  }
}

std::vector<Operand> Player::first_state(const Loop& loop) {
  std::vector<Operand> state;
  state.reserve(loop.carried.size());
  for (const Loop::Carried& each : loop.carried)
    state.push_back(builder_.copy(translate(each.first)));
  return state;
}

void Player::play_turn(const Loop& loop, const std::vector<Operand>& carried, Purpose purpose) {
  for (std::size_t i = 0; i < carried.size(); ++i)
    map(loop.carried[i].value, builder_.copy(carried[i]));
  play(loop.body, purpose);
}

void Player::advance(const Loop& loop, const std::vector<Operand>& state) {
  for (std::size_t i = 0; i < state.size(); ++i)
    builder_.assign(state[i], translate(loop.carried[i].next));
}

void Player::start_trace(const Loop& loop) {
  Trace& trace = traces_[&loop] = {planner_.plan(loop), {}, {}};
  for (const auto& [arrays, rows] :
       {std::pair{&trace.plan.changing, checkpoint_count}, {&trace.plan.overwritten, 1}}) {
    for (const ArrayId id : *arrays) {
      const ir::Array& array = source_.arrays[id];
      if (array.size() > max_array_elements / rows) {
        fail(source_.site(loop.location), concat("reverse mode keeps ", rows,
                                                 " copies of an array that this loop changes, "
                                                 "which is past the limit of 1,000,000 elements."));
      }
      trace.copies[id] =
          builder_.function().arrays.add({Storage::local, array.type, {rows, array.size()}});
      move_array(trace, id, builder_.function().constant(int_type, 0), Way::save);
    }
  }
}

void Player::play_loop(const Loop& loop, Purpose purpose) {
  if (purpose.leaves_traces) start_trace(loop);
  const std::vector<Operand> state = first_state(loop);
  std::vector<Operand> results;
  results.reserve(loop.results.size());
  for (const ValueId id : loop.results) results.push_back(variable(source_[id].type));
  const Term turn = variable(uint_type);
  builder_.begin_loop();
  play_turn(loop, state, {purpose.is_first, false});
  for (std::size_t i = 0; i < results.size(); ++i)
    builder_.assign(results[i], translate(source_.whole(loop.results[i])));
  builder_.jump_if(translate(-loop.goes_on), Jump::break_loop);
  advance(loop, state);
  builder_.assign(turn, turn + 1);
  builder_.end_loop();
  for (std::size_t i = 0; i < results.size(); ++i) map(loop.results[i], results[i]);
  if (purpose.leaves_traces) traces_.at(&loop).last_turn = turn;
}

void Player::move_array(const Trace& trace, ArrayId array, Operand row, Way way) {
  // A loop over a few elements would cost more than they do, and llvmpipe counts its turns.
  constexpr std::uint32_t most_unrolled = 64;
  const ir::Array& shape = source_.arrays[array];
  const auto move_element = [&](Term number) {
    std::vector<Operand> from(shape.rank()), to{row, number};
    for (std::uint32_t i = shape.rank(); i-- > 1; number = number / shape.extents[i])
      from[i] = number(Op::rem, shape.extents[i]);
    from[0] = number;
    ArrayId source = arrays_[array], target = trace.copies.at(array);
    if (way == Way::restore) {
      std::swap(from, to);
      std::swap(source, target);
    }
    to.push_back(builder_.emit({Op::load, shape.type, raw(source)}, from));
    builder_.emit({Op::store, no_type, raw(target)}, to);
  };
  if (shape.size() <= most_unrolled) {
    for (std::uint32_t i = 0; i < shape.size(); ++i)
      move_element({builder_, builder_.function().constant(int_type, i)});
    return;
  }
  const Term number = variable(int_type);
  builder_.begin_loop();
  builder_.jump_if(number >= shape.size(), Jump::break_loop);
  move_element(number);
  builder_.assign(number, number + 1);
  builder_.end_loop();
}

}  // namespace shale::diff
