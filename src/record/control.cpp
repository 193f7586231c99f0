// The SH_ constructs, recorded and on the host.
#include "shale/control.hpp"

#include <exception>

#include "ir/cloner.hpp"
#include "record/recorder.hpp"
#include "support/diagnostics.hpp"

namespace shale {
namespace detail {
namespace {

using Pending = ThreadState::Pending;

Recorder* as_recorder(void* pointer) { return static_cast<Recorder*>(pointer); }

void count_construct(Recorder& recorder) {
  ++recorder.operations;
  if (recorder.depth() >= ir::max_nesting)
    recorder.fail("control flow is nested past the limit of 1,000 levels.");
}

/// The IR has no separate step, so each `continue` gets its own copy.
void copy_step_to_continues(Recorder& recorder) {
  const Recorder::OpenLoop& loop = recorder.loops.back();
  if (loop.step == ir::BlockId::none) return;
  ir::Builder builder(recorder.function);
  for (const ir::BlockId block : loop.continues) {
    builder.move_to_end(block);
    ir::Cloner(recorder.function, builder, loop.first_of_step)
        .clone_blocks(loop.step, recorder.builder.block());
    recorder.at(latest_site);
  }
}

void jump(ir::Jump kind, CallSite site) {
  Recorder* recorder = recorder_at(site);
  const bool is_break = kind == ir::Jump::break_loop;
  if (recorder != nullptr ? recorder->loops.empty() : thread_state.host_loops == 0) {
    fail_here(concat(
        is_break ? "SH_BREAK" : "SH_CONTINUE",
        " has no SH_FOR, SH_WHILE or SH_DO_WHILE around it. A plain C++ loop does not count."));
  }
  if (recorder == nullptr) {
    if (thread_state.jump != Pending::none) return;
    thread_state.jump = is_break ? Pending::break_loop : Pending::continue_loop;
    thread_state.jump_number = static_cast<std::uint32_t>(next_stamp()) | 1U << 31;
    return;
  }
  if (!is_break && recorder->loops.back().first_of_step != ir::ValueId::none) {
    recorder->fail("SH_CONTINUE cannot be part of a loop's step or of its closing test.");
  }
  ++recorder->operations;
  recorder->builder.jump(kind);
  recorder->loops.back().can_end |= is_break;
  if (!is_break) recorder->loops.back().continues.push_back(recorder->builder.block());
}

}  // namespace

Construct::Construct(CallSite site) : recorder_(recorder_at(site)), site_(site) {}

Construct::~Construct() {
  Recorder* recorder = as_recorder(recorder_);
  if (recorder == nullptr || finished_ || !recorder->deferred_error.empty()) return;
  recorder->deferred_error =
      concat(prefix_for(site_),
             std::uncaught_exceptions() > 0 ? "an exception" : "a C++ break, return or goto",
             " left this SH_ construct half-built.\n  Use SH_BREAK or SH_RETURN, which run in the "
             "shader.");
}

If::If(const Condition& condition) : Construct(condition.site) {
  if (Recorder* recorder = as_recorder(recorder_)) {
    count_construct(*recorder);
    recorder->builder.begin_if(recorder->read(condition));
    recorder->ifs.push_back({recorder->function.value_count(), recorder->function.block_count()});
    recorder->open_region();
  } else {
    first_side_ = host_read(condition).bits[0] != 0;
    finished_ = thread_state.jump != Pending::none;
  }
}

bool If::next_side() {
  Recorder* recorder = as_recorder(recorder_);
  if (recorder == nullptr) return !std::exchange(finished_, true);
  if (step_++ == 0) return true;
  if (!recorder->deferred_error.empty()) throw Error(recorder->deferred_error);
  recorder->close_region();
  ir::Function& function = recorder->function;
  if (std::exchange(first_side_, false)) {
    recorder->builder.begin_else();
    recorder->open_region();
    return true;
  }
  const Recorder::OpenIf opened = recorder->ifs.back();
  recorder->ifs.pop_back();
  const ir::Block& last = function[recorder->builder.block()];
  if (function.value_count() == opened.value_count &&
      function.block_count() == opened.block_count + 1 && last.jump == ir::Jump::none &&
      function[last.previous].jump == ir::Jump::none) {
    warn(site_,
         "this SH_IF records nothing on either side. A C++ continue, or a write to a plain C++ "
         "variable, does not run in the shader; use SH_CONTINUE or a shader value.");
  }
  recorder->builder.end_if();
  finished_ = true;
  return false;
}

Loop::Loop(CallSite site) : Construct(site) {
  if (Recorder* recorder = as_recorder(recorder_)) {
    count_construct(*recorder);
    recorder->builder.begin_loop();
    recorder->loops.emplace_back();
    recorder->open_region();
  } else {
    ++thread_state.host_loops;
    stopped_ = thread_state.jump != Pending::none;
  }
}

Loop::~Loop() {
  if (recorder_ != nullptr) return;
  --thread_state.host_loops;
  // Only a loop that has begun can be the target of the pending jump.
  if (step_ != 0) thread_state.jump = Pending::none;
}

bool Loop::begin_turn() {
  Recorder* recorder = as_recorder(recorder_);
  if (recorder == nullptr) {
    if (!stopped_) step_ = 1;
    return !stopped_ && thread_state.jump == Pending::none;
  }
  if (step_++ == 0) return true;
  if (!recorder->deferred_error.empty()) throw Error(recorder->deferred_error);
  if (!recorder->loops.back().can_end) {
    warn(site_,
         "this loop has no way out. A condition on plain C++ variables is tested only once, while "
         "recording; use shader values, or SH_BREAK.");
  }
  copy_step_to_continues(*recorder);
  recorder->loops.pop_back();
  recorder->close_region();
  recorder->builder.end_loop();
  finished_ = true;
  return false;
}

bool Loop::test(const Condition& condition) {
  Recorder* recorder = recorder_at(condition.site);
  if (recorder == nullptr) {
    stopped_ = host_read(condition).bits[0] == 0;
    return !stopped_;
  }
  if (condition.handle != nullptr || condition.bits == 0) {
    recorder->loops.back().can_end = true;
    recorder->builder.jump_if(-recorder->read(condition), ir::Jump::break_loop);
  }
  return true;
}

bool Loop::begin_step() {
  Recorder* recorder = as_recorder(recorder_);
  if (recorder == nullptr) {
    if (thread_state.jump == Pending::continue_loop) thread_state.jump = Pending::none;
    return thread_state.jump == Pending::none;
  }
  if (!recorder->deferred_error.empty()) throw Error(recorder->deferred_error);
  // The step runs after a continue too, which may have skipped the body's declarations.
  recorder->close_region();
  recorder->open_region();
  Recorder::OpenLoop& loop = recorder->loops.back();
  loop.first_of_step = ir::ValueId{recorder->function.value_count()};
  if (!loop.continues.empty()) {
    recorder->builder.split(ir::Exit::next);
    loop.step = recorder->builder.block();
  }
  return true;
}

void break_loop(CallSite site) { jump(ir::Jump::break_loop, site); }
void continue_loop(CallSite site) { jump(ir::Jump::continue_loop, site); }

}  // namespace detail

void discard(CallSite site) {
  detail::require_recorder(site, "discard()").leave_program(ir::Jump::discard);
}

}  // namespace shale
