#include "diff/loop_plan.hpp"

#include <unordered_set>

#include "support/diagnostics.hpp"

namespace shale::diff {
namespace {

using namespace ir;

Operand stride_of(const Function& function, const Loop::Carried& carried) {
  const Operand self = function.whole(carried.value), next = function.source_of(carried.next);
  if (!is_integer(function.type_of(self).scalar) || function.op_of(next) != Op::add ||
      !function.is_whole(next))
    return {};
  const Operands parts = function.operands(next.value);
  const Operand other = parts[0] == self ? parts[1] : parts[1] == self ? parts[0] : Operand{};
  return other.exists() && is_leaf(function.op_of(other)) ? other : Operand{};
}

/// Follows values that are only ever added to. The derivative of a sum does not depend on its
/// terms.
class SumFollower {
 public:
  explicit SumFollower(const Function& function) : function_(function) {}

  void add(ValueId id) { sums_.insert(id); }

  /// Whether nothing but further sums reads one.
  bool follow(const Loop& loop) {
    for (const Step& step : loop.body) {
      if (has(step.guard) || (step.loop && !enter(*step.loop))) return false;
      for (const ValueId id : step.code) {
        for (std::uint32_t i = 0; i < function_[id].operand_count; ++i) {
          if (!has(function_.operand(id, i))) continue;
          if (!only_adds(function_[id].op, i)) return false;
          add(id);
        }
      }
    }
    return !has(loop.goes_on) && std::ranges::all_of(loop.carried, [&](const Loop::Carried& each) {
      return !has(each.next) || sums_.contains(each.value);
    });
  }

 private:
  [[nodiscard]] bool has(Operand operand) const { return sums_.contains(operand.value); }

  static bool only_adds(Op op, std::uint32_t position) {
    return op == Op::add || op == Op::copy || op == Op::vector ||
           (op == Op::mad && position == 2) || (op == Op::select && position > 0);
  }

  bool enter(const Loop& inner) {
    for (const Loop::Carried& each : inner.carried) {
      if (has(each.first)) add(each.value);
    }
    return follow(inner);
  }

  const Function& function_;
  std::unordered_set<ValueId> sums_;
};

}  // namespace

LoopPlanner::LoopPlanner(const Unbranched& code)
    : code_(code), last_writes_(code.function.arrays.size()) {
  for_each_instruction(code.steps, [&](ValueId id) {
    const Instruction& it = code.function[id];
    if (info(it.op).rule == Rule::array && it.op != Op::load)
      last_writes_[it.array()] = code.positions[id];
  });
}

void LoopPlanner::find_arrays(const Loop& loop, LoopPlan& plan) const {
  struct Use {
    /// Where it is cleared, if that comes first.
    BlockId cleared_in = BlockId::none;
    bool reads_old = false, is_written = false;
  };
  const Function& function = code_.function;
  std::map<ArrayId, Use> uses;
  for_each_instruction(loop.body, [&](ValueId id) {
    const Instruction& it = function[id];
    const bool is_shared =
        info(it.op).rule == Rule::array && function.arrays[it.array()].is_shared();
    if ((is_shared && last_writes_[it.array()] >= loop.begin) || it.op == Op::barrier ||
        info(it.op).rule == Rule::subgroup) {
      fail(function.site(id),
           "reverse mode runs each turn of a loop again, which it cannot do where the turn depends "
           "on other "
           "invocations, through a barrier, a subgroup, or a shared array that is still to "
           "change.\n  Read a buffer "
           "here instead, or unroll the loop in C++.");
    }
    if (info(it.op).rule != Rule::array || function.arrays[it.array()].storage != Storage::local)
      return;
    const auto [entry, is_first] = uses.try_emplace(it.array());
    Use& use = entry->second;
    if (is_first && it.op == Op::clear) use.cleared_in = it.block;
    use.is_written |= it.op != Op::load;
    use.reads_old |=
        it.op == Op::load && (use.cleared_in == BlockId::none ||
                              function[it.block].order > function[use.cleared_in].scope_end);
  });
  for (const auto& [array, use] : uses) {
    if (use.reads_old && last_writes_[array] >= loop.begin)
      (use.is_written ? plan.changing : plan.overwritten).push_back(array);
  }
}

bool LoopPlanner::has_only_sums(const Loop& loop, const LoopPlan& plan) const {
  SumFollower sums(code_.function);
  for (std::size_t i = 0; i < loop.carried.size(); ++i) {
    if (!plan.strides[i].exists()) sums.add(loop.carried[i].value);
  }
  return sums.follow(loop);
}

LoopPlan LoopPlanner::plan(const Loop& loop) const {
  LoopPlan plan;
  for (const Loop::Carried& each : loop.carried) {
    plan.strides.push_back(stride_of(code_.function, each));
    plan.is_active |= code_.activity.has(each.value);
  }
  for_each_instruction(loop.body, [&](ValueId id) {
    const Instruction& it = code_.function[id];
    // The adjoints of shared memory need the barriers too.
    plan.is_active |= code_.activity.has(id) || it.op == Op::barrier ||
                      (info(it.op).rule == Rule::array && code_.activity.arrays[it.array()]);
  });
  if (!plan.is_active) return plan;
  find_arrays(loop, plan);
  plan.needs_checkpoints = !plan.changing.empty() || !has_only_sums(loop, plan);
  return plan;
}

}  // namespace shale::diff
