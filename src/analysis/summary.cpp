#include "analysis/summary.hpp"

#include "analysis/counter.hpp"
#include "ir/inline.hpp"

namespace shale::analysis {
namespace {

using namespace ir;

/// What the compiler, or the host before a draw, may spend on one call.
constexpr std::uint32_t most_work_on_host = 10'000;
constexpr std::uint32_t most_counted_turns = 1'000;

std::uint32_t saturated(std::uint64_t work) {
  return static_cast<std::uint32_t>(std::min<std::uint64_t>(work, Summary::unbounded));
}

class Summarizer {
 public:
  explicit Summarizer(const Function& function) : function_(function) {}

  Summary run() {
    std::vector<std::uint32_t> repeats{1};  // how often the code at each depth of loops may run
    for (const BlockId id : function_.blocks()) {
      const Block& block = function_[id];
      for (const ValueId value : function_.instructions(id))
        summary_.work = saturated(summary_.work + std::uint64_t{repeats.back()} * visit(value));
      if (block.exit == Exit::open_if) read(block.condition);
      writes_ |= block.jump == Jump::discard;
      if (block.exit == Exit::close_loop) repeats.pop_back();
      if (block.exit != Exit::open_loop) continue;
      repeats.push_back(saturated(std::uint64_t{repeats.back()} * turns_of(id)));
      summary_.work = saturated(std::uint64_t{summary_.work} + repeats.back());
    }
    // No one effect both stays out of branches and stays in order with stores.
    writes_ |= is_convergent_ && summary_.reads_memory;
    summary_.effect = writes_          ? Effect::writes
                      : is_convergent_ ? Effect::convergent
                      : reads_         ? Effect::reads
                                       : Effect::pure;
    summary_.is_speculable &= !writes_;
    summary_.nesting = nesting_depth(function_);
    return summary_;
  }

 private:
  /// With the last, which only tests.
  std::uint32_t turns_of(BlockId loop) {
    // Before SSA, a bound that looks fixed may be a variable.
    const std::optional<Counter> counter =
        function_.has(Op::assign) ? std::nullopt : find_counter(function_, loop);
    const std::optional<std::uint32_t> turns =
        counter ? count_turns(function_, *counter, most_counted_turns) : std::nullopt;
    summary_.is_speculable &= turns.has_value();
    return turns ? *turns + 1 : Summary::unbounded;
  }

  void read(Operand operand) {
    const Instruction& it = function_[operand.value];
    summary_.reads_uniforms |= it.op == Op::uniform;
    summary_.reads_the_rest |=
        it.op == Op::builtin ||
        (it.op == Op::uniform && function_.uniforms[it.uniform()]->constant_id);
  }

  void include(Effect effect) {
    writes_ |= effect == Effect::writes;
    is_convergent_ |= effect == Effect::convergent;
    reads_ |= effect == Effect::reads;
  }

  /// Returns the work of running it once.
  std::uint32_t visit(ValueId id) {
    const Instruction& it = function_[id];
    const OpInfo& row = info(it.op);
    for (const Operand operand : function_.operands(id)) read(operand);
    if (it.op == Op::call) return visit_call(function_.callee_of(it));
    if (row.rule == Rule::array && !function_.arrays[it.array()].is_shared()) {
      // Its own arrays are nobody else's business, and an unchecked index is in range on any path
      // from its start.
      const ir::Array& array = function_.arrays[it.array()];
      summary_.reads_uniforms |= array.storage == Storage::uniform;
      return it.op == Op::clear ? array.size() : row.cost;
    }
    if (it.op == Op::assign || it.op == Op::output || it.op == Op::phi || it.op == Op::is_case)
      return 1;
    include(row.effect);
    summary_.reads_the_rest |= row.effect != Effect::pure || it.op == Op::storage_pointer;
    summary_.reads_memory |= function_.reads_what_may_change(it);
    summary_.is_speculable &= is_speculable(function_, id);
    return std::max<std::uint32_t>(row.cost, 1);
  }

  std::uint32_t visit_call(const Function& callee) {
    const Summary& inner = callee.summary;
    include(inner.effect);
    summary_.reads_memory |= inner.reads_memory;
    summary_.reads_uniforms |= inner.reads_uniforms;
    summary_.reads_the_rest |= inner.reads_the_rest;
    summary_.is_speculable &= inner.is_speculable;
    summary_.height = std::max(summary_.height, inner.height + 1);
    summary_.call_depth =
        std::max(summary_.call_depth, inner.call_depth + (callee.name.empty() ? 0 : 1));
    return saturated(std::uint64_t{inner.work} + 1);
  }

  const Function& function_;
  Summary summary_{.effect = Effect::pure,
                   .reads_memory = false,
                   .reads_uniforms = false,
                   .reads_the_rest = false,
                   .is_speculable = true,
                   .work = 0};
  bool writes_ = false, is_convergent_ = false, reads_ = false;
};

}  // namespace

Summary summarize(const Function& function) { return Summarizer(function).run(); }

bool is_liftable(const Summary& summary) {
  return summary.effect == Effect::pure && !summary.reads_the_rest &&
         summary.work <= most_work_on_host;
}

bool is_foldable(const Summary& summary) { return is_liftable(summary) && !summary.reads_uniforms; }

}  // namespace shale::analysis
