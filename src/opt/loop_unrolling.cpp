// Unrolls innermost loops whose count is a small constant. A loop that indexes a local array may
// grow more, since constant indices let the array become plain values. So may one that
// works on its counter and uniforms alone, where the host can then do that work.
#include "analysis/counter.hpp"
#include "ir/cloner.hpp"
#include "opt/follow_up.hpp"
#include "opt/pass.hpp"

namespace shale::opt {
namespace {

using namespace ir;
using namespace analysis;

constexpr std::uint32_t most_turns = 32;
constexpr std::uint32_t usual_budget = 64;
constexpr std::uint32_t larger_budget = 256;
/// Unrolling grows no function past this many instructions, or one made of small loops would need
/// many times its own memory.
constexpr std::uint32_t largest_function = 10'000;

struct Candidate {
  Counter counter;
  BlockId last, merge;
  std::uint32_t turns;
  /// In instructions.
  std::uint32_t growth;
};

/// Whether the host could do a good part of each turn, once the counter is a constant.
bool has_work_to_lift(const Function& function, const Counter& counter, BlockId merge) {
  constexpr unsigned least_cost = 8, depth = 8;
  enum Source : unsigned { counts = 1, uniforms = 2, varies = 4 };
  unsigned visits_left = 0;
  const auto sources = [&](const auto& self, ValueId id, unsigned levels) -> unsigned {
    const Op op = function[id].op;
    if (id == counter.phi) return counts;
    if (op == Op::constant) return 0;
    if (op == Op::uniform) return uniforms;
    if (!info(op).foldable || levels == 0 || visits_left == 0) return varies;
    --visits_left;
    unsigned all = 0;
    for (const Operand operand : function.operands(id))
      all |= self(self, operand.value, levels - 1);
    return all;
  };
  unsigned cost = 0;
  for (BlockId block = counter.header; block != merge; block = function[block].next) {
    for (const ValueId id : function.instructions(block)) {
      visits_left = 2 * depth;
      if (sources(sources, id, depth) == (counts | uniforms)) cost += info(function[id].op).cost;
    }
  }
  return cost >= least_cost;
}

std::optional<Candidate> consider(const Function& function, BlockId opener,
                                  const Context& context) {
  const std::optional<Counter> counter = find_counter(function, opener);
  const std::optional<std::uint32_t> turns =
      counter ? count_turns(function, *counter, most_turns) : std::nullopt;
  if (!turns) return std::nullopt;
  const BlockId merge = function[opener].merge;
  std::uint32_t size = 0;
  bool indexes_array = false;
  for (BlockId block = counter->header; block != merge; block = function[block].next) {
    if (function[block].exit == Exit::open_loop || size > larger_budget) return std::nullopt;
    for (const ValueId id : function.instructions(block)) {
      const Instruction& it = function[id];
      if (it.op != Op::phi) size += it.op == Op::mad ? 2 : 1;
      indexes_array |=
          info(it.op).rule == Rule::array && function.arrays[it.array()].storage == Storage::local;
    }
  }
  if (size * *turns > larger_budget) return std::nullopt;
  if (size * *turns > usual_budget && !indexes_array && !context.unrolls_more &&
      !(context.lifted != nullptr && has_work_to_lift(function, *counter, merge)))
    return std::nullopt;
  return Candidate{*counter, function[merge].previous, merge, *turns,
                   size * (std::max(*turns, 1U) - 1)};
}

void unroll(const Candidate& loop, Builder& builder, Cloner& cloner) {
  Function& function = builder.function();
  const BlockId header = loop.counter.header;
  builder.move_to_end(function[header].previous);
  std::vector<std::pair<ValueId, Operand>> phis;
  function.for_each_phi(header, [&](ValueId phi) { phis.emplace_back(phi, Operand{}); });
  for (std::uint32_t turn = 0;; ++turn) {
    for (auto& [phi, value] : phis)
      value = cloner.translate(function.operand(phi, turn == 0 ? 0 : 1));
    for (const auto& [phi, value] : phis) cloner.map(phi, value);
    for (const ValueId id : function.instructions(header)) {
      if (id == loop.counter.stay.value) {
        const bool stays = turn < loop.turns;
        cloner.map(
            id, function.scalar(ScalarType::boolean, stays != loop.counter.stay.negated ? 1 : 0));
      } else if (function[id].op != Op::phi) {
        cloner.clone_instruction(id);
      }
    }
    if (turn == loop.turns) break;
    cloner.clone_blocks(loop.counter.body, loop.last);
  }
  for (const ValueId id : function.instructions(loop.counter.exit_arm))
    cloner.clone_instruction(id);

  // Both kinds of phi may be used after the loop.
  function.for_each_phi(loop.merge, [&](ValueId phi) {
    function.replace(phi, cloner.translate(function.operand(phi, 0)));
  });
  const BlockId opener = function[header].previous;
  for (const auto& [phi, value] : phis) {
    function.replace(phi, value);
    function.move(phi, opener);
  }
  function[opener].merge = loop.merge;
  function.remove_construct(opener);
}

}  // namespace

bool unroll_loops(Function& function, const Context& context) {
  Builder builder(function);
  std::optional<Cloner> cloner;
  // What one loop leaves may be the start or the bound of the next.
  const auto follow_up = [&](BlockId block) {
    if (!cloner) return;
    for (const ValueId id : function.instructions(block)) {
      follow_copies(function, id);
      fold_if_constant(function, id);
    }
  };
  for (BlockId block = function.entry(); block != BlockId::none;) {
    follow_up(block);
    std::optional<Candidate> loop;
    if (function[block].exit == Exit::open_loop) {
      follow_up(function[block].next);
      loop = consider(function, block, context);
    }
    if (!loop ||
        (loop->growth > 0 && function.instruction_count() + loop->growth > largest_function)) {
      block = function[block].next;
      continue;
    }
    context.note(function, block, "its loop is small and turns ", loop->turns, " times");
    if (!cloner) cloner.emplace(function, builder);
    unroll(*loop, builder, *cloner);
  }
  return cloner.has_value();
}

}  // namespace shale::opt
