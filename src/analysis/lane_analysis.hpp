// Finds a set of possibilities for each lane of each value, starting from none.
#pragma once

#include <deque>

#include "ir/builder.hpp"
#include "ir/list_map.hpp"

namespace shale::analysis {

/// `Rules` gives `of_constant(bits)`, `of_negation(set)`, `anything`, and `of(analysis, id, lane)`
/// for operations that do more than move lanes. A set is a bit mask.
template <class Rules>
class LaneAnalysis {
 public:
  using Set = std::uint64_t;

  explicit LaneAnalysis(const ir::Function& function)
      : function_(function), sets_(function.value_count()), arrays_(function.arrays.size()) {
    for (const ir::ArrayId id : function.arrays.ids()) {
      const ir::Array& array = function.arrays[id];
      arrays_[id].fill(array.storage == ir::Storage::uniform ? Rules::anything
                                                             : Rules::of_constant(0));
      for (std::size_t i = 0; array.constants && i < array.constants->size(); ++i)
        arrays_[id][i % array.type.rows] |= Rules::of_constant((*array.constants)[i]);
    }
    propagate();
  }

  [[nodiscard]] Set operator()(ir::Operand operand, unsigned lane) const {
    if (function_.is_constant(operand))
      return Rules::of_constant(function_.constant_of(operand).bits[lane]);
    if (ir::is_leaf(function_.op_of(operand))) return Rules::anything;
    const Set set = sets_[operand.value][operand.swizzle[lane]];
    return operand.negated ? Rules::of_negation(set) : set;
  }
  [[nodiscard]] const ir::Function& function() const { return function_; }

 private:
  using Sets = std::array<Set, 4>;

  /// A set only grows, so an instruction is visited a bounded number of times for each operand.
  void propagate() {
    ir::ListMap<ir::ValueId, ir::ValueId> users(function_.value_count());
    ir::ListMap<ir::ArrayId, ir::ValueId> loads(function_.arrays.size());
    ir::IdMap<ir::ValueId, bool> is_queued(function_.value_count());
    std::deque<ir::ValueId> queue;
    const auto enqueue = [&](ir::ValueId id) {
      if (!std::exchange(is_queued[id], true)) queue.push_back(id);
    };
    function_.for_each_instruction([&](ir::ValueId id) {
      if (!ir::is_integer(type_of(id).scalar)) return;
      enqueue(id);
      for (const ir::Operand operand : function_.operands(id)) users.add(operand.value, id);
      if (function_[id].op == ir::Op::load) loads.add(function_[id].array(), id);
    });
    for (; !queue.empty(); queue.pop_front()) {
      const ir::ValueId id = queue.front();
      is_queued[id] = false;
      if (!visit(id)) continue;
      const ir::Instruction& it = function_[id];
      it.op == ir::Op::store ? loads.for_each(it.array(), enqueue) : users.for_each(id, enqueue);
    }
  }

  [[nodiscard]] ir::Type type_of(ir::ValueId id) const {
    const ir::Instruction& it = function_[id];
    return it.op == ir::Op::store ? function_.arrays[it.array()].type : it.type;
  }

  bool visit(ir::ValueId id) {
    const ir::Instruction& it = function_[id];
    Sets& sets = it.op == ir::Op::store ? arrays_[it.array()] : sets_[id];
    const Sets before = sets;
    for (unsigned lane = 0; lane < type_of(id).rows; ++lane) sets[lane] |= compute(id, lane);
    return sets != before;
  }

  [[nodiscard]] Set compute(ir::ValueId id, unsigned lane) const {
    const ir::Instruction& it = function_[id];
    const ir::Operands operands = function_.operands(id);
    Set set = 0;
    switch (it.op) {
      case ir::Op::vector: return (*this)(lane_of_vector(function_, id, lane), 0);
      case ir::Op::store: return (*this)(operands.back(), lane);
      case ir::Op::load: return arrays_[it.array()][lane];
      case ir::Op::copy:
      case ir::Op::phi:
      case ir::Op::select:
        for (const ir::Operand operand : operands.subspan(it.op == ir::Op::select ? 1 : 0))
          set |= (*this)(operand, lane);
        return set;
      default: return Rules::of(*this, id, lane);
    }
  }

  const ir::Function& function_;
  ir::IdMap<ir::ValueId, Sets> sets_;
  ir::IdMap<ir::ArrayId, Sets> arrays_;
};

}  // namespace shale::analysis
