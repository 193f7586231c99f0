// Branches, loops and calls, under masks.
#include "cpu/machine.hpp"
#include "cpu/routines.hpp"

namespace shale::cpu {
namespace {

const Step* go_on(const Step& step, Machine& machine, Mask lanes) {
  machine.active = lanes;
  return &step + (lanes != 0 ? 1 : step.jump);
}

}  // namespace

const Step* open_else(const Step& step, Machine& machine) {
  return go_on(step, machine, std::exchange(machine.masks[step.index], machine.active));
}

const Step* close_if(const Step& step, Machine& machine) {
  return go_on(step, machine, machine.active | machine.masks[step.index]);
}

const Step* open_loop(const Step& step, Machine& machine) {
  machine.masks[step.index] = machine.masks[step.index + 1] = 0;
  return &step + 1;
}

const Step* repeat_loop(const Step& step, Machine& machine) {
  machine.active |= std::exchange(machine.masks[step.index + 1], 0);
  if ((machine.active & ~machine.discarded) != 0) return &step + step.jump;
  // A discarded lane runs where its program would not, so its loop may never end.
  if (machine.active != 0 && machine.spare_turns > 0) {
    --machine.spare_turns;
    return &step + step.jump;
  }
  machine.ended |= machine.active;
  return &step + 1;
}

const Step* close_loop(const Step& step, Machine& machine) {
  return go_on(step, machine, machine.masks[step.index]);
}

const Step* set_aside(const Step& step, Machine& machine) {
  machine.masks[step.index] |= machine.active;
  return leave(step, machine);
}

const Step* leave(const Step& step, Machine& machine) { return go_on(step, machine, 0); }

const Step* discard(const Step& step, Machine& machine) {
  machine.discarded |= machine.active;
  machine.ended |= machine.active;
  return leave(step, machine);
}

const Step* demote(const Step& step, Machine& machine) {
  machine.discarded |= machine.active;
  machine.muted |= machine.active;
  return &step + 1;
}

const Step* call(const Step& step, Machine& machine) {
  machine.calls.push_back({&step, machine.active});
  return &machine.run.code.steps[step.index];
}

const Step* end_function(const Step& /*step*/, Machine& machine) {
  if (machine.calls.empty()) return nullptr;
  const Machine::Call made = machine.calls.back();
  machine.calls.pop_back();
  return go_on(*made.step, machine, made.lanes & ~machine.ended);
}

const Step* barrier(const Step& step, Machine& machine) {
  machine.waiting = &step;
  return nullptr;
}

}  // namespace shale::cpu
