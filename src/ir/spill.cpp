#include "ir/spill.hpp"

#include "ir/builder.hpp"

namespace shale::ir {
namespace {

/// In phi operands: what any function may have, and what one assignment may always cause.
constexpr std::uint64_t free_for_function = 20'000, free_for_assignment = 16;

/// The constructs around a block, outermost first, and the phi operands that a variable needs to
/// get out of each of them and all those before it.
class Nest {
 public:
  explicit Nest(const Function& function) : function_(function) {}

  void leave(BlockId id) {
    const Block& block = function_[id];
    if (block.exit == Exit::close_if || block.exit == Exit::close_loop) levels_.pop();
    if (!block.opens()) return;
    const std::uint32_t turns =
        block.exit == Exit::open_loop ? function_[block.next].predecessor_count : 0;
    levels_.push_back({block.order, total() + turns + function_[block.merge].predecessor_count});
  }
  [[nodiscard]] std::uint64_t total() const { return total_before(levels_.end()); }
  /// For those that opened at or after a block's order.
  [[nodiscard]] std::uint64_t total_since(std::uint32_t order) const {
    return total() - total_before(std::ranges::lower_bound(levels_, order, {}, &Level::order));
  }

 private:
  struct Level {
    std::uint32_t order;
    std::uint64_t total;
  };
  [[nodiscard]] std::uint64_t total_before(const Level* level) const {
    return level == levels_.begin() ? 0 : (level - 1)->total;
  }

  const Function& function_;
  Table<Level> levels_;
};

bool may_be_costly(const Function& function) {
  if (std::uint64_t{function.block_count()} * function.value_count() < free_for_function)
    return false;
  Nest nest(function);
  for (const BlockId block : function.blocks()) {
    nest.leave(block);
    if (nest.total() > free_for_assignment) return true;
  }
  return false;
}

class Spiller {
 public:
  Spiller(Function& function, const Table<ValueId>& variables)
      : function_(function),
        builder_(function),
        zero_(function.constant(int_type, 0)),
        homes_(function.value_count(), ArrayId::none) {
    for (const ValueId variable : variables) {
      homes_[variable] = function.arrays.add(
          {.type = function[variable].type, .extents = {1}, .stays_whole = true});
    }
  }

  void visit(BlockId id) {
    for (const ValueId value : function_.instructions(id)) {
      if (function_[value].op == Op::phi) continue;
      builder_.move_before(value);
      const bool assigns = function_[value].op == Op::assign;
      for (std::uint32_t i = assigns ? 1 : 0; i < function_[value].operand_count; ++i)
        reload(value, i);
      if (assigns && is_spilled(function_.operand(value, 0))) turn_into_store(value);
    }
    builder_.move_to_end(id);
    Block& block = function_[id];
    if (block.exit == Exit::open_if) {
      block.condition = loaded(block.condition);
    } else if (block.successors[0] != BlockId::none) {
      function_.for_each_phi(block.successors[0],
                             [&](ValueId phi) { reload(phi, block.edge_index); });
    }
  }

  /// Comes after every visit, which would take this for a read of the variable.
  void store_first_value(ValueId variable) {
    const BlockId block = function_[variable].block;
    const ValueId before = function_[variable].op == Op::phi ? function_.first_after_phis(block)
                                                             : function_[variable].next;
    before == ValueId::none ? builder_.move_to_end(block) : builder_.move_before(before);
    store(variable, function_.whole(variable));
  }

 private:
  [[nodiscard]] bool is_spilled(Operand operand) const {
    return homes_.contains(operand.value) && homes_[operand.value] != ArrayId::none;
  }
  Operand loaded(Operand operand) {
    if (!is_spilled(operand)) return operand;
    const Operation load{Op::load, function_[operand.value].type, raw(homes_[operand.value])};
    return operand.of(builder_.emit(load, {zero_}).value);
  }
  void reload(ValueId user, std::uint32_t position) {
    const Operand operand = loaded(function_.operand(user, position));
    function_.operands(user)[position] = operand;
  }
  void store(ValueId variable, Operand value) {
    builder_.emit({Op::store, no_type, raw(homes_[variable])}, {zero_, value});
  }
  void turn_into_store(ValueId assignment) {
    const Operand target = function_.operand(assignment, 0);
    Operand value = function_.operand(assignment, 1);
    if (!function_.is_whole(target)) {
      const Operand merged = loaded(target);
      builder_.assign(merged, value);
      value = function_.whole(merged.value);
    }
    store(target.value, value);
    function_.remove(assignment);
  }

  Function& function_;
  Builder builder_;
  Operand zero_;
  IdMap<ValueId, ArrayId> homes_;
};

}  // namespace

Table<ValueId> find_costly_variables(const Function& function) {
  Table<ValueId> costly;
  if (!may_be_costly(function)) return costly;
  struct Variable {
    std::uint32_t last_assigned = 0;
    /// The operands of its phis, less what its assignments get free.
    float excess = 0;
  };
  IdMap<ValueId, Variable> variables(function.value_count());
  std::uint64_t total = 0;
  Nest nest(function);
  for (const BlockId block : function.blocks()) {
    for (const ValueId id : function.instructions(block)) {
      if (function[id].op != Op::assign) continue;
      const ValueId target = function.operand(id, 0).value;
      Variable& variable = variables[target];
      // A construct around the declaration or the previous assignment needs nothing more.
      const std::uint64_t operands = nest.total_since(
          std::max(variable.last_assigned, function[function[target].block].order));
      total += operands;
      variable = {function[block].order,
                  variable.excess + static_cast<float>(operands) - free_for_assignment};
    }
    nest.leave(block);
  }
  if (total <= free_for_function + 2 * std::uint64_t{function.value_count()}) return costly;
  for (const ValueId id : variables.ids()) {
    if (variables[id].excess > 0 && !function[id].type.is_matrix()) costly.push_back(id);
  }
  return costly;
}

void spill(Function& function, const Table<ValueId>& variables) {
  if (variables.empty()) return;
  Spiller spiller(function, variables);
  for (const BlockId block : function.blocks()) spiller.visit(block);
  for (const ValueId variable : variables) spiller.store_first_value(variable);
}

}  // namespace shale::ir
