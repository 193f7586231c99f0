// No target can jump out of several constructs at once. So a callee that returns early is
// wrapped in a loop that runs once, a return becomes a break, and a flag carries it through
// the callee's own loops.
#include "ir/inline.hpp"

#include <algorithm>

namespace shale::ir {

std::vector<Operand> Inliner::call(Operands arguments) {
  Function& caller = builder_.function();
  const Location call_location = builder_.location;
  for (const ValueId id : source_.value_ids()) {
    if (source_[id].op == Op::input && source_[id].index < arguments.size()) {
      map(id, arguments[source_[id].index]);
    }
  }
  BlockId last = source_.entry();
  for (const BlockId block : source_.blocks()) {
    last = block;
    if (source_[block].jump != Jump::leave) continue;
    returns_early_ = true;
    if (source_[block].loop != BlockId::none && !returning_.exists()) {
      returning_ = builder_.copy(caller.constant(bool_type, 0));
    }
  }

  results_.resize(source_.outputs.size());
  if (returns_early_) {
    for (std::size_t port = 0; port < results_.size(); ++port) {
      const Type type = source_.outputs[port].type;
      for (unsigned c = 0; c < type.columns; ++c) {
        results_[port][c] = builder_.copy(caller.constant(vector_type(type.scalar, type.rows), 0));
      }
    }
    builder_.begin_loop();
  }
  clone_blocks(source_.entry(), last);
  builder_.location = call_location;
  if (returns_early_) {
    builder_.jump(Jump::break_loop);
    builder_.end_loop();
  }

  std::vector<Operand> outputs;
  for (std::size_t port = 0; port < results_.size(); ++port) {
    const Type type = source_.outputs[port].type;
    if (returns_early_) {
      outputs.push_back(builder_.from_columns({results_[port].data(), type.columns}));
    } else {
      // A callee that always discards writes no output.
      outputs.push_back(results_[port][0].exists() ? results_[port][0] : caller.constant(type, 0));
    }
  }
  return outputs;
}

bool Inliner::intercept(ValueId id) {
  if (source_[id].op != Op::output) return false;
  const std::uint32_t port = source_[id].index;
  const Operand value = translate(source_.operand(id, 0));
  if (!returns_early_) {
    results_[port][0] = value;
    return true;
  }
  for (unsigned c = 0; c < source_.outputs[port].type.columns; ++c) {
    builder_.assign(results_[port][c], builder_.column(value, c));
  }
  return true;
}

void Inliner::clone_jump(Jump jump) {
  if (jump == Jump::leave) {
    if (!loops_.empty()) builder_.assign(returning_, builder_.function().constant(bool_type, 1));
    break_for_return();
    return;
  }
  if (jump == Jump::break_loop) loops_.back().push_back(false);
  builder_.jump(jump);
}

void Inliner::break_for_return() {
  if (!loops_.empty()) loops_.back().push_back(true);
  builder_.jump(Jump::break_loop);
}

void Inliner::loop_closed() {
  added_edges_ = std::move(loops_.back());
  loops_.pop_back();
  closed_loop_returns_ =
      std::find(added_edges_.begin(), added_edges_.end(), true) != added_edges_.end();
}

void Inliner::after_loop() {
  if (!closed_loop_returns_) return;
  builder_.begin_if(returning_);
  break_for_return();
  builder_.begin_else();
  builder_.end_if();
}

std::uint32_t nesting_depth(const Function& function) {
  std::uint32_t depth = 0;
  std::uint32_t deepest = 0;
  for (const BlockId id : function.blocks()) {
    const Block& block = function[id];
    if (block.opens()) deepest = std::max(deepest, ++depth);
    if (block.exit == Exit::close_if || block.exit == Exit::close_loop) --depth;
  }
  return deepest;
}

}  // namespace shale::ir
