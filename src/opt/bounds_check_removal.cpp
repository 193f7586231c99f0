// Finds an interval for each integer, and marks array accesses whose indices are surely inside.
// A counter's interval holds only after its loop's guard, and only if it cannot wrap around.
// A comparison narrows its operands wherever a branch has decided it.
#include <limits>

#include "analysis/condition.hpp"
#include "analysis/counter.hpp"
#include "opt/pass.hpp"

namespace shale::opt {
namespace {

using namespace ir;
using namespace analysis;

/// Holds every lane of a value. Anything that does not fit an int, whatever its type, is unknown.
struct Range {
  static constexpr std::int64_t least = std::numeric_limits<std::int32_t>::min();
  static constexpr std::int64_t most = std::numeric_limits<std::int32_t>::max();
  std::int64_t low = least, high = most;
};

Range hull(Range a, Range b) { return {std::min(a.low, b.low), std::max(a.high, b.high)}; }

/// Ranges that have nothing in common meet only in code that never runs, where either will do.
Range narrowed(Range a, Range b) {
  const Range common{std::max(a.low, b.low), std::min(a.high, b.high)};
  return common.low <= common.high ? common : a;
}

class BoundsChecks {
 public:
  BoundsChecks(Function& function, const Context& context)
      : function_(function), context_(context), ranges_(function.value_count()) {}

  bool run() {
    std::vector<std::optional<Counter>> loops;
    for (const BlockId block : function_.blocks()) {
      while (!facts_.empty() && facts_.back().until < function_[block].order) facts_.pop();
      if (!loops.empty() && loops.back() && loops.back()->body == block)
        ranges_[loops.back()->phi] = counter_range(*loops.back());
      if (const Operand condition = condition_from(function_, block); condition.exists())
        learn(condition, function_[block].scope_end, 3);
      for (const ValueId id : function_.instructions(block)) {
        if (info(function_[id].op).rule == Rule::array) check(id);
        if (is_integer(function_[id].type.scalar))
          ranges_[id] = checked(compute(id), function_[id].type.scalar);
      }
      if (function_[block].exit == Exit::open_loop) loops.push_back(find_counter(function_, block));
      if (function_[block].exit == Exit::close_loop) {
        if (loops.back()) ranges_[loops.back()->phi] = {};
        loops.pop_back();
      }
    }
    return changed_;
  }

 private:
  /// What one lane is within, in the blocks up to an order.
  struct Fact {
    Operand lane;
    Range range;
    std::uint32_t until;
  };
  /// Only so many of the latest are consulted, which keeps the work linear.
  static constexpr std::size_t recent_facts = 8;

  /// Looks through `depth` levels of && and ||.
  void learn(Operand condition, std::uint32_t until, unsigned depth) {
    const Op op = function_.op_of(condition);
    const auto side = [&](std::uint32_t position) {
      return function_.operand(condition.value, position).swizzled(condition.swizzle);
    };
    if (op == (condition.negated ? Op::either : Op::both) && depth > 0) {
      for (const Operand part : {side(0), side(1)})
        learn(condition.negated ? -part : part, until, depth - 1);
    }
    if (op != Op::lt && op != Op::le) return;
    const Operand lower = side(condition.negated ? 1 : 0);
    const Operand upper = side(condition.negated ? 0 : 1);
    const ScalarType scalar = function_[lower.value].type.scalar;
    if (!is_integer(scalar)) return;
    const std::int64_t gap = (op == Op::lt) != condition.negated ? 1 : 0;
    const Range below = range_of(lower);
    const Range above = range_of(upper);
    const bool is_unsigned = scalar == ScalarType::u32;
    if (is_unsigned && above.low < 0) return;  // it may be huge
    const std::int64_t least = is_unsigned ? std::max<std::int64_t>(below.low, 0) : below.low;
    add_fact({lower, {least, above.high - gap}, until});
    add_fact({upper, {least + gap, above.high}, until});
  }

  void add_fact(Fact fact) {
    if (fact.lane.negated || function_.is_constant(fact.lane)) return;
    facts_.push_back(fact);
    if (function_.op_of(fact.lane) != Op::convert) return;
    // Between int and uint, the bits stay the same.
    fact.lane = function_.operand(fact.lane.value, 0).swizzled(fact.lane.swizzle);
    if (is_integer(function_.type_of(fact.lane).scalar) && !fact.lane.negated)
      facts_.push_back(fact);
  }

  static Range checked(Range range, ScalarType scalar) {
    const bool fits =
        range.low >= (scalar == ScalarType::u32 ? 0 : Range::least) && range.high <= Range::most;
    return fits ? range : Range{};
  }

  [[nodiscard]] Range range_of(Operand operand) const {
    const Instruction& source = function_[operand.value];
    Range range = ranges_[operand.value];
    if (source.op == Op::constant) {
      const Constant value = function_.constant_of(operand);
      range = {value.as_int(0), value.as_int(0)};
      for (unsigned i = 1; i < operand.size(); ++i)
        range = hull(range, {value.as_int(i), value.as_int(i)});
      return range;
    }
    if (source.op == Op::builtin && context_.entry.stage == Stage::compute &&
        !context_.entry.has_group_constants()) {
      const std::array<unsigned, 3>& size = context_.entry.group_size;
      if (source.builtin() == Builtin::local_index) range = {0, size[0] * size[1] * size[2] - 1};
      if (source.builtin() == Builtin::local_id && operand.size() == 1)
        range = {0, size[operand.swizzle[0]] - 1};
    }
    const Operand plain = operand.negated ? -operand : operand;
    for (std::size_t i = facts_.size() - std::min(facts_.size(), recent_facts); i < facts_.size();
         ++i) {
      if (facts_[i].lane == plain) range = narrowed(range, facts_[i].range);
    }
    return operand.negated ? checked({-range.high, -range.low}, ScalarType::i32) : range;
  }

  [[nodiscard]] Range compute(ValueId id) const {
    const Instruction& it = function_[id];
    const Operands operands = function_.operands(id);
    if (operands.empty() || !info(it.op).foldable) return {};
    if (!is_integer(function_[operands.back().value].type.scalar)) return {};
    const Range a = range_of(operands[0]);
    const Range b = range_of(operands[operands.size() > 1 ? 1 : 0]);
    const Range c = range_of(operands.back());
    // An unsigned number with its top bit set looks negative here, but compares as huge.
    const bool orders_as_signed =
        it.type.scalar == ScalarType::i32 || (a.low >= 0 && b.low >= 0 && c.low >= 0);
    switch (it.op) {
      case Op::copy:
      case Op::convert: return a;
      case Op::select: return hull(b, c);
      case Op::add: return {a.low + b.low, a.high + b.high};
      case Op::mul:
        return a.low >= 0 && b.low >= 0 ? Range{a.low * b.low, a.high * b.high} : Range{};
      case Op::div:
        return a.low >= 0 && b.low > 0 ? Range{a.low / b.high, a.high / b.low} : Range{};
      case Op::rem:
        return (a.low >= 0 || it.type.scalar == ScalarType::u32) && b.low > 0 ? Range{0, b.high - 1}
                                                                              : Range{};
      case Op::bit_and:
        return b.low >= 0 ? Range{0, b.high} : a.low >= 0 ? Range{0, a.high} : Range{};
      case Op::min:
        if (orders_as_signed) return {std::min(a.low, b.low), std::min(a.high, b.high)};
        return b.low >= 0 ? Range{0, b.high} : Range{};
      case Op::max:
        return orders_as_signed ? Range{std::max(a.low, b.low), std::max(a.high, b.high)} : Range{};
      case Op::clamp:
        return b.high <= c.low && (orders_as_signed || b.low >= 0) ? Range{b.low, c.high} : Range{};
      default: return {};
    }
  }

  [[nodiscard]] Range counter_range(const Counter& counter) const {
    const Op test = function_.op_of(counter.stay);
    const ScalarType scalar = function_[counter.phi].type.scalar;
    if (!is_integer(scalar) || (test != Op::lt && test != Op::le)) return {};
    const Range start = range_of(counter.start);
    const Range bound = range_of(counter.bound);
    if (scalar == ScalarType::u32 && (start.low < 0 || bound.low < 0)) return {};
    const std::int64_t step = range_of(counter.step).low;
    const bool stays_below = counter.is_on_left != counter.stay.negated;
    const std::int64_t margin = (test == Op::lt) != counter.stay.negated ? 1 : 0;
    if (stays_below != (step > 0)) return {};
    const Range inside =
        stays_below ? Range{start.low, bound.high - margin} : Range{bound.low + margin, start.high};
    const bool wraps = stays_below
                           ? inside.high + step > Range::most
                           : inside.low + step < (scalar == ScalarType::u32 ? 0 : Range::least);
    return wraps || inside.low > inside.high ? Range{} : inside;
  }

  void check(ValueId id) {
    Instruction& it = function_[id];
    if (it.in_bounds || it.op == Op::clear) return;
    const ir::Array& array = function_.arrays[it.array()];
    bool is_dynamic = false;
    for (std::uint32_t i = 0; i < array.rank(); ++i) {
      const Range index = range_of(function_.operand(id, i));
      if (index.low < 0 || index.high >= array.extents[i]) return;
      is_dynamic |= !function_.is_constant(function_.operand(id, i));
    }
    if (!is_dynamic) return;  // lowering sees that for itself
    context_.note(function_, id, "its index is always in range");
    function_.touch(id);
    it.in_bounds = changed_ = true;
  }

  Function& function_;
  const Context& context_;
  IdMap<ValueId, Range> ranges_;
  Table<Fact> facts_;
  bool changed_ = false;
};

}  // namespace

bool remove_bounds_checks(Function& function, const Context& context) {
  return BoundsChecks(function, context).run();
}

}  // namespace shale::opt
