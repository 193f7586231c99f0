// Replaces a value with an equal one that dominates it, and a condition with what an enclosing
// branch has shown it to be.
//
// A value is visible only where it dominates, so one table serves the whole dominator tree: an
// entry that is not visible belongs to a finished subtree, and is overwritten.
//
// Equal values have the same newest operand, and most values are the first to read theirs. Those
// are listed under that operand, which is near at hand in memory, and only the rest are hashed.
#include "analysis/condition.hpp"
#include "opt/follow_up.hpp"
#include "opt/pass.hpp"

namespace shale::opt {
namespace {

using namespace ir;
using namespace analysis;

class ValueNumbering {
 public:
  ValueNumbering(Function& function, const Context& context)
      : function_(function),
        context_(context),
        first_readers_(function.value_count(), ValueId::none) {}

  bool run() {
    for (const BlockId block : function_.blocks()) {
      learn(condition_from(function_, block), block, 3);
      const bool is_header = function_.is_loop_header(block);
      bool replaced_phi = false;
      for (const ValueId id : function_.instructions(block)) {
        const Op op = function_[id].op;
        if (op == Op::copy || (op == Op::phi && is_header)) continue;
        if (changed_) follow_copies(function_, id);
        if (op != Op::phi && op != Op::result && !facts_.empty()) {
          for (Operand& operand : function_.operands(id)) {
            if (apply_fact(operand, block)) function_.touch(id);
          }
        }
        replaced_phi |= is_repeatable(id) && number(id) && op == Op::phi;
      }
      if (replaced_phi) function_.gather_phis(block);
      if (function_[block].exit != Exit::open_if) continue;
      Operand& condition = function_[block].condition;
      if (changed_) condition = function_.canonical(function_.source_of(condition));
      apply_fact(condition, block);
    }
    return changed_;
  }

 private:
  /// A scalar bool's value in the blocks before an order.
  struct Fact {
    std::uint32_t end : 31 = 0;
    bool truth : 1 = false;
  };
  /// A comparison in the one spelling that it shares with its opposite.
  struct Key {
    Op op;
    Operand first, second;
    bool inverted = false;
  };

  /// Looks through `depth` levels of && and ||.
  void learn(Operand condition, BlockId from, unsigned depth) {
    if (!condition.exists() || function_[condition.value].type != bool_type ||
        function_.is_constant(condition)) {
      return;
    }
    if (facts_.empty()) facts_ = IdMap<ValueId, Fact>(function_.value_count());
    Fact& fact = facts_[condition.value];
    if (function_[from].order < fact.end) return;
    fact = {(function_[from].scope_end + 1) & 0x7FFF'FFFFU, !condition.negated};
    if (depth == 0 || function_.op_of(condition) != (condition.negated ? Op::either : Op::both))
      return;
    for (const Operand part : function_.operands(condition.value))
      learn(condition.negated ? -part : part, from, depth - 1);
  }

  bool apply_fact(Operand& operand, BlockId block) {
    if (!facts_.contains(operand.value)) return false;
    const Fact fact = facts_[operand.value];
    if (function_[block].order >= fact.end) return false;
    context_.note(function_, block, "a branch has already decided %", raw(operand.value));
    operand = function_.constant(function_.type_of(operand), fact.truth != operand.negated ? 1 : 0);
    return context_.exposed_constant = changed_ = true;
  }

  [[nodiscard]] bool is_repeatable(ValueId id) const {
    const Instruction& it = function_[id];
    if (info(it.op).foldable || it.op == Op::phi) return it.operand_count > 0;
    // Each test of a switch stays with its own if.
    return it.op != Op::is_case && it.type != no_type &&
           function_.effect_of(id) != Effect::writes && !function_.reads_what_may_change(it);
  }

  [[nodiscard]] Key key_of(ValueId id) const {
    const Operands operands = function_.operands(id);
    if (operands.empty()) return {function_[id].op, {}, {}};
    Key key{function_[id].op, operands[0], operands[operands.size() > 1 ? 1 : 0]};
    if (key.op == Op::ne) key = {Op::eq, key.first, key.second, true};
    // Not for floats, where a NaN makes both false.
    if (key.op == Op::le && is_integer(function_[key.first.value].type.scalar))
      key = {Op::lt, key.second, key.first, true};
    if ((info(key.op).commutative || key.op == Op::dot || key.op == Op::mad) &&
        key.second.key() < key.first.key()) {
      std::swap(key.first, key.second);
    }
    return key;
  }

  [[nodiscard]] bool are_equal(ValueId id, const Key& key, ValueId other) const {
    const Instruction& a = function_[id];
    const Instruction& b = function_[other];
    const Key other_key = key_of(other);
    if (key.op != other_key.op || key.first != other_key.first || key.second != other_key.second ||
        a.type != b.type || a.index != b.index || a.operand_count != b.operand_count ||
        (a.op == Op::phi && a.block != b.block)) {
      return false;
    }
    for (std::uint32_t i = 2; i < a.operand_count; ++i) {
      if (function_.operand(id, i) != function_.operand(other, i)) return false;
    }
    return true;
  }

  /// Where an equal value is listed, or else this one should be.
  ValueId& entry_for(ValueId id) {
    const Operands operands = function_.operands(id);
    if (operands.empty()) return hashed_entry_for(id, key_of(id));
    const ValueId newest = std::max(operands[0].value, operands[operands.size() > 1 ? 1 : 0].value);
    ValueId& first = first_readers_.grown_to(newest, ValueId::none);
    if (first == ValueId::none) return first;
    const Key key = key_of(id);
    return are_equal(id, key, first) ? first : hashed_entry_for(id, key);
  }

  ValueId& hashed_entry_for(ValueId id, const Key& key) {
    const Operands operands = function_.operands(id);
    const Instruction& it = function_[id];
    const std::uint64_t subject = it.op == Op::phi ? raw(it.block) : it.index;
    std::uint64_t hash = hash_in(
        hash_in(hash_in(hash_in(0, raw(key.op)), subject), key.first.key()), key.second.key());
    for (std::size_t i = 2; i < operands.size(); ++i) hash = hash_in(hash, operands[i].key());
    return others_.entry(static_cast<std::uint32_t>(hash),
                         [&](ValueId other) { return are_equal(id, key, other); });
  }

  bool number(ValueId id) {
    ValueId& other = entry_for(id);
    if (other == ValueId::none || !function_.is_visible(other, function_[id].block)) {
      other = id;
      return false;
    }
    context_.note(function_, id, "repeats %", raw(other));
    const Operand same = function_.whole(other);
    function_.replace(id, key_of(id).inverted == key_of(other).inverted ? same : -same);
    return changed_ = true;
  }

  Function& function_;
  const Context& context_;
  IdMap<ValueId, ValueId> first_readers_;

  ValueSet others_;
  IdMap<ValueId, Fact> facts_;
  bool changed_ = false;
};

}  // namespace

bool number_values(Function& function, const Context& context) {
  return ValueNumbering(function, context).run();
}

}  // namespace shale::opt
