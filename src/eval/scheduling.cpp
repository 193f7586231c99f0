// Runs invocations alone, as a quad of fragments, or as the groups of a kernel.
#include <algorithm>

#include "eval/interpreter.hpp"
#include "eval/sampler.hpp"
#include "support/diagnostics.hpp"

namespace shale::eval {

using namespace ir;
using State = Invocation::State;

namespace {

void step_over(Invocation& invocation) {
  invocation.next = invocation.function()[invocation.next].next;
  invocation.state = State::running;
}

bool comes_before(const Function& function, ValueId a, ValueId b) {
  if (function[a].block != function[b].block) {
    return function[function[a].block].order < function[function[b].block].order;
  }
  if (a == b) return false;
  while (a != ValueId::none && a != b) a = function[a].next;
  return a == b;
}

/// Where two paths of calls part, they are in the same function.
bool comes_before(const Invocation& a, const Invocation& b) {
  if (!a.progress.empty()) return a.progress < b.progress;
  const auto [left, right] = std::ranges::mismatch(a.calls, b.calls);
  const CodePoint& first = left == a.calls.end() ? a : *left;
  const CodePoint& second = right == b.calls.end() ? b : *right;
  return comes_before(*first.frame->function, first.next, second.next);
}

bool waits_with(const Invocation& one, const Invocation& other) {
  return one.state == State::waiting && one.next == other.next && one.calls == other.calls &&
         one.progress == other.progress;
}

Op awaited(const Invocation& invocation) { return invocation.function()[invocation.next].op; }

/// A bit for each of those that wait at the earliest place short of a barrier. They go first, so
/// that invocations which took different arms meet again.
std::uint32_t earliest_waiting(std::span<const Invocation> all) {
  const Invocation* earliest = nullptr;
  for (const Invocation& one : all) {
    if (one.state != State::waiting || awaited(one) == Op::barrier) continue;
    if (earliest == nullptr || comes_before(one, *earliest)) earliest = &one;
  }
  std::uint32_t members = 0;
  for (unsigned i = 0; i < all.size() && earliest != nullptr; ++i) {
    if (waits_with(all[i], *earliest)) members |= 1U << i;
  }
  return members;
}

}  // namespace

void refuse_barrier(CallSite site) {
  fail(site,
       "only some invocations of a group reach this barrier. Move it out of any branch or "
       "early return that differs between them.");
}

void Interpreter::run_alone(Invocation& invocation) {
  for (run_to_meeting(invocation); invocation.state == State::waiting; run_to_meeting(invocation)) {
    if (awaited(invocation) != Op::barrier) exchange({&invocation, 1}, 1);
    step_over(invocation);
  }
}

void Interpreter::run_to_meeting(Invocation& invocation) {
  for (run(invocation);
       invocation.state == State::waiting && info(awaited(invocation)).effect == Effect::convergent;
       run(invocation)) {
    execute(invocation, invocation.next);
    step_over(invocation);
  }
}

void Interpreter::run_to_barrier(std::span<Invocation> subgroup) {
  for (;;) {
    for (Invocation& invocation : subgroup) run_to_meeting(invocation);
    const std::uint32_t members = earliest_waiting(subgroup);
    if (members == 0) return;
    exchange(subgroup, members);
    for (unsigned i = 0; i < subgroup.size(); ++i) {
      if ((members >> i & 1U) != 0) step_over(subgroup[i]);
    }
  }
}

void Interpreter::run_quad(std::span<Invocation, 4> quad) {
  for (unsigned i = 0; i < 4; ++i) {
    *builtin(quad[i], Builtin::subgroup_invocation) = i;
    *builtin(quad[i], Builtin::helper_invocation) = quad[i].is_helper ? 1 : 0;
  }
  for (;;) {
    bool is_needed = false;
    for (Invocation& fragment : quad) {
      run(fragment);
      is_needed |= fragment.state == State::waiting && !fragment.spare_turns;
    }
    if (!is_needed) break;
    for (Invocation& fragment : quad) {
      for (; fragment.state == State::discarded; run(fragment)) revive(fragment);
    }
    const std::uint32_t members = earliest_waiting(quad);
    const bool exchanges =
        involves_subgroup(awaited(quad[static_cast<unsigned>(std::countr_zero(members))]));
    if (exchanges) exchange(quad, members);
    for (unsigned i = 0; i < 4; ++i) {
      if ((members >> i & 1U) == 0) continue;
      if (!exchanges) execute_together(quad, members, i);
      step_over(quad[i]);
    }
  }
  for (Invocation& fragment : quad) {
    if (!fragment.spare_turns) continue;
    fragment.state = State::discarded;
    std::ranges::fill(outputs(fragment), 0U);
  }
}

void Interpreter::execute_together(std::span<Invocation, 4> quad, unsigned members,
                                   unsigned member) {
  const Function& function = quad[member].function();
  const ValueId id = quad[member].next;
  const Instruction& it = function[id];
  const bool samples = info(it.op).rule == Rule::texture;
  const Operand varying = function.operand(id, samples ? 1 : 0);
  const auto derivative = [&](unsigned axis) {
    Constant slope{function.type_of(varying), {}};
    const std::optional<unsigned> low =
        lower_neighbour(members, is_coarse(it.op) ? 0 : member, axis);
    if (!low) return slope;
    const Constant from = read(quad[*low], varying), to = read(quad[*low | axis], varying);
    for (unsigned i = 0; i < varying.size(); ++i)
      slope.bits[i] = to_bits(to.as_float(i) - from.as_float(i));
    return slope;
  };
  if (!samples) return write(quad[member], id, derivative(axis_of(it.op)).bits);
  Constant operands[4];
  read_operands(quad[member], id, operands);
  const Constant dx = derivative(1);
  const Constant dy = derivative(2);
  write(
      quad[member], id,
      look_up(detail::texture_data(*function.textures[it.texture()]), it, operands, &dx, &dy).bits);
}

void Interpreter::run_group(std::span<Invocation> group) {
  for (;;) {
    for (std::size_t first = 0; first < group.size(); first += subgroup_size)
      run_to_barrier(
          group.subspan(first, std::min<std::size_t>(subgroup_size, group.size() - first)));
    const auto waiting = std::find_if(group.begin(), group.end(), [](const Invocation& one) {
      return one.state == State::waiting;
    });
    if (waiting == group.end()) return;
    if (!std::ranges::all_of(group,
                             [&](const Invocation& one) { return waits_with(one, *waiting); })) {
      refuse_barrier(waiting->function().site(waiting->next));
    }
    for (Invocation& invocation : group) step_over(invocation);
  }
}

void Interpreter::run_groups(std::array<std::uint32_t, 3> group_count,
                             std::span<const std::uint32_t> arguments,
                             std::span<const std::span<std::uint32_t>> buffers) {
  buffers_ = buffers;
  const std::array<unsigned, 3> size = entry_.group_size;
  const unsigned members = size[0] * size[1] * size[2];
  const bool runs_together = has_barriers_ || has_subgroups_;
  std::vector<Invocation> group(runs_together ? members : 1);
  const std::uint64_t groups = std::uint64_t{group_count[0]} * group_count[1] * group_count[2];
  for (std::uint64_t number = 0; number < groups; ++number) {
    std::fill(shared_.begin(), shared_.end(), 0U);
    for (unsigned index = 0; index < members; ++index) {
      Invocation& invocation = group[runs_together ? index : 0];
      start(invocation);
      std::copy(arguments.begin(), arguments.end(), inputs(invocation).begin());
      *builtin(invocation, Builtin::local_index) = index;
      *builtin(invocation, Builtin::subgroup_invocation) = index % subgroup_size;
      *builtin(invocation, Builtin::subgroup_id) = index / subgroup_size;
      *builtin(invocation, Builtin::subgroup_count) = (members + subgroup_size - 1) / subgroup_size;
      std::uint64_t group_rest = number;
      for (unsigned axis = 0, local_rest = index; axis < 3; ++axis) {
        const auto group_id = static_cast<std::uint32_t>(group_rest % group_count[axis]);
        const std::uint32_t local_id = local_rest % size[axis];
        group_rest /= group_count[axis];
        local_rest /= size[axis];
        builtin(invocation, Builtin::group_id)[axis] = group_id;
        builtin(invocation, Builtin::local_id)[axis] = local_id;
        builtin(invocation, Builtin::global_id)[axis] = group_id * size[axis] + local_id;
        builtin(invocation, Builtin::group_count)[axis] = group_count[axis];
      }
      if (!runs_together) run_alone(invocation);
    }
    if (runs_together) run_group(group);
  }
}

}  // namespace shale::eval
