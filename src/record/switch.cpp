// SH_SWITCH, recorded as a chain of ifs and on the host. The default may be written anywhere, but
// it ends the chain, so it runs in a second pass over the body.
#include <unordered_set>

#include "record/recorder.hpp"
#include "shale/control.hpp"
#include "support/diagnostics.hpp"

namespace shale::detail {

struct SwitchState {
  SwitchState* outer;
  ScalarType scalar;
  ir::Operand selector{};
  std::uint32_t host_selector = 0;
  std::unordered_set<std::int64_t> labels{};
  bool has_default = false, is_in_second_pass = false;
  /// On the host: no more cases are to run.
  bool is_decided = false;
  /// While recording: the ifs that are open, and the last block's end when a case last ended.
  std::uint32_t open_ifs = 0;
  std::pair<ir::BlockId, ir::ValueId> position{};
};

namespace {

std::pair<ir::BlockId, ir::ValueId> position_of(const Recorder& recorder) {
  return {recorder.builder.block(), recorder.function[recorder.builder.block()].last};
}

void check_nothing_between(const Recorder& recorder, const SwitchState& state) {
  if (!recorder.deferred_error.empty()) throw Error(recorder.deferred_error);
  if (position_of(recorder) == state.position &&
      recorder.function[state.position.first].jump == ir::Jump::none) {
    return;
  }
  recorder.fail(
      "an SH_SWITCH holds only SH_CASE and SH_DEFAULT, and this one has shader code outside "
      "them.\n  Move it before the switch or into a case.");
}

void add_label(SwitchState& state, std::int64_t label) {
  if (state.scalar == ScalarType::i32 ? !std::in_range<std::int32_t>(label)
                                      : !std::in_range<std::uint32_t>(label)) {
    fail_here(concat("the label ", label, " does not fit the ",
                     state.scalar == ScalarType::i32 ? "Int" : "UInt", " that this switch tests."));
  }
  if (!state.labels.insert(label).second)
    fail_here(concat("this switch already has a case for ", label, '.'));
}

void begin_case(Recorder& recorder, SwitchState& state, std::initializer_list<Label> labels) {
  if (recorder.depth() >= ir::max_nesting)
    recorder.fail(
        "control flow is nested past the limit of 1,000 levels, and each case is a level.");
  std::vector<ir::Operand> operands{state.selector};
  for (const Label label : labels)
    operands.push_back(
        recorder.function.scalar(state.scalar, static_cast<std::uint32_t>(label.value)));
  recorder.operations += ir::size_of(labels);
  recorder.builder.begin_if(recorder.builder.emit({Op::is_case, ir::bool_type}, operands));
  ++state.open_ifs;
}

}  // namespace

Switch::Switch(const IntegerArg<1>& selector) : Construct(selector.site) {
  SwitchState state{thread_state.open_switch, selector.scalar};
  if (auto* recorder = static_cast<Recorder*>(recorder_)) {
    state.selector = recorder->builder.copy(recorder->read(selector));
    state.position = position_of(*recorder);
  } else {
    state.host_selector = host_read(selector).bits[0];
    state.is_decided = thread_state.jump != ThreadState::Pending::none;
  }
  thread_state.open_switch = state_ = new SwitchState(std::move(state));
}

Switch::~Switch() {
  thread_state.open_switch = state_->outer;
  delete state_;
}

bool Switch::next_pass() {
  if (step_++ == 0) return true;
  auto* recorder = static_cast<Recorder*>(recorder_);
  if (recorder != nullptr) check_nothing_between(*recorder, *state_);
  if (state_->has_default && !state_->is_decided && !std::exchange(state_->is_in_second_pass, true))
    return true;
  for (; recorder != nullptr && state_->open_ifs > 0; --state_->open_ifs) {
    recorder->close_region();
    recorder->builder.end_if();
  }
  finished_ = true;
  return false;
}

Case::Case(std::initializer_list<Label> labels, CallSite site)
    : Construct(site), owner_(thread_state.open_switch) {
  finished_ = true;
  const bool is_default = labels.size() == 0;
  if (owner_ == nullptr)
    fail_here(
        concat(is_default ? "SH_DEFAULT" : "SH_CASE", " must stand directly in an SH_SWITCH."));
  auto* recorder = static_cast<Recorder*>(recorder_);
  if (recorder != nullptr) check_nothing_between(*recorder, *owner_);
  if (!owner_->is_in_second_pass) {
    if (is_default && std::exchange(owner_->has_default, true))
      fail_here("this switch already has an SH_DEFAULT.");
    for (const Label label : labels) add_label(*owner_, label.value);
  }
  if (is_default != owner_->is_in_second_pass) return;
  if (recorder != nullptr) {
    if (!is_default) begin_case(*recorder, *owner_, labels);
    recorder->open_region();
  } else {
    const auto matches = [&](Label label) {
      return static_cast<std::uint32_t>(label.value) == owner_->host_selector;
    };
    if (owner_->is_decided || !(is_default || std::ranges::any_of(labels, matches))) return;
    owner_->is_decided = true;
  }
  finished_ = false;
  thread_state.open_switch = nullptr;
}

Case::~Case() { thread_state.open_switch = owner_; }

bool Case::next_side() {
  if (finished_ || step_++ == 0) return !finished_;
  if (auto* recorder = static_cast<Recorder*>(recorder_)) {
    if (!recorder->deferred_error.empty()) throw Error(recorder->deferred_error);
    recorder->close_region();
    if (owner_->is_in_second_pass) {
      recorder->builder.pass_jump();
    } else {
      recorder->builder.begin_else();
      recorder->open_region();
    }
    owner_->position = position_of(*recorder);
  }
  finished_ = true;
  return false;
}

}  // namespace shale::detail
