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
  const auto [left, right] = std::ranges::mismatch(a.calls, b.calls);
  const CodePoint& first = left == a.calls.end() ? a : *left;
  const CodePoint& second = right == b.calls.end() ? b : *right;
  return comes_before(*first.frame->function, first.next, second.next);
}

bool waits_with(const Invocation& one, const Invocation& other) {
  return one.state == State::waiting && one.next == other.next && one.calls == other.calls;
}

}  // namespace

void Interpreter::run_alone(Invocation& invocation) {
  for (run_to_barrier(invocation); invocation.state == State::waiting; run_to_barrier(invocation))
    step_over(invocation);
}

void Interpreter::run_to_barrier(Invocation& invocation) {
  for (run(invocation); invocation.state == State::waiting &&
                        invocation.function()[invocation.next].op != Op::barrier;
       run(invocation)) {
    execute(invocation, invocation.next);
    step_over(invocation);
  }
}

void Interpreter::run_quad(std::span<Invocation, 4> quad) {
  for (;;) {
    bool is_needed = false;
    for (Invocation& fragment : quad) {
      run(fragment);
      is_needed |= fragment.state == State::waiting && !fragment.spare_turns;
    }
    if (!is_needed) break;
    // The earliest go first, so that fragments which took different arms meet again.
    const Invocation* earliest = nullptr;
    for (Invocation& fragment : quad) {
      for (; fragment.state == State::discarded; run(fragment)) revive(fragment);
      if (fragment.state != State::waiting) continue;
      if (earliest == nullptr || comes_before(fragment, *earliest)) earliest = &fragment;
    }
    unsigned members = 0;
    for (unsigned i = 0; i < 4; ++i) {
      if (waits_with(quad[i], *earliest)) members |= 1U << i;
    }
    for (unsigned i = 0; i < 4; ++i) {
      if ((members >> i & 1U) == 0) continue;
      execute_together(quad, members, i);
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
  // `axis` is 1 for x and 2 for y. GLSL leaves it undefined where a neighbour is elsewhere; the
  // other row or column stands in.
  const auto derivative = [&](unsigned axis) {
    Constant slope{function.type_of(varying), {}};
    for (const unsigned low : {member & ~axis, (member & ~axis) ^ (3 - axis)}) {
      if ((members >> low & members >> (low | axis) & 1U) == 0) continue;
      const Constant from = read(quad[low], varying);
      const Constant to = read(quad[low | axis], varying);
      for (unsigned i = 0; i < varying.size(); ++i)
        slope.bits[i] = to_bits(to.as_float(i) - from.as_float(i));
      break;
    }
    return slope;
  };
  if (!samples) return write(quad[member], id, derivative(it.op == Op::ddx ? 1 : 2).bits);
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
    for (Invocation& invocation : group) run_to_barrier(invocation);
    const auto waiting = std::find_if(group.begin(), group.end(), [](const Invocation& one) {
      return one.state == State::waiting;
    });
    if (waiting == group.end()) return;
    if (!std::ranges::all_of(group,
                             [&](const Invocation& one) { return waits_with(one, *waiting); })) {
      fail(waiting->function().site(waiting->next),
           "only some invocations of a group reach this barrier. Move it out of any branch or "
           "early return that differs between them.");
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
  std::vector<Invocation> group(has_barriers_ ? members : 1);
  const std::uint64_t groups = std::uint64_t{group_count[0]} * group_count[1] * group_count[2];
  for (std::uint64_t number = 0; number < groups; ++number) {
    std::fill(shared_.begin(), shared_.end(), 0U);
    for (unsigned index = 0; index < members; ++index) {
      Invocation& invocation = group[has_barriers_ ? index : 0];
      start(invocation);
      std::copy(arguments.begin(), arguments.end(), inputs(invocation).begin());
      *builtin(invocation, Builtin::local_index) = index;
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
      if (!has_barriers_) run_alone(invocation);
    }
    if (has_barriers_) run_group(group);
  }
}

}  // namespace shale::eval
