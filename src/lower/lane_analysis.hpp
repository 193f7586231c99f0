// Finds a set of possibilities for each lane of each value, starting from none.
#pragma once

#include "ir/builder.hpp"

namespace shale::lower {

/// `Rules` gives `of_constant(bits)`, `of_negation(set)`, `anything`, and `of(analysis, id, lane)`
/// for operations that do more than move lanes. A set is a bit mask.
template <class Rules>
class LaneAnalysis {
 public:
  using Set = std::uint64_t;

  explicit LaneAnalysis(const ir::Function& function)
      : function_(function), sets_(function.value_count()), arrays_(function.arrays.size()) {
    for (bool grew = true; std::exchange(grew, false);) {
      function.for_each_instruction([&](ir::ValueId id) { grew |= visit(id); });
    }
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

  bool visit(ir::ValueId id) {
    const ir::Instruction& it = function_[id];
    const bool is_store = it.op == ir::Op::store;
    const ir::Type type = is_store ? function_.arrays[it.array()].type : it.type;
    if (!ir::is_integer(type.scalar)) return false;
    Sets& sets = is_store ? arrays_[it.array()] : sets_[id];
    const Sets before = sets;
    for (unsigned lane = 0; lane < type.rows; ++lane) sets[lane] |= compute(id, lane);
    return sets != before;
  }

  [[nodiscard]] Set compute(ir::ValueId id, unsigned lane) const {
    const ir::Instruction& it = function_[id];
    const ir::Operands operands = function_.operands(id);
    Set set = 0;
    switch (it.op) {
      case ir::Op::vector: return (*this)(lane_of_vector(function_, id, lane), 0);
      case ir::Op::store: return (*this)(operands.back(), lane);
      case ir::Op::load: {
        const ir::Array& array = function_.arrays[it.array()];
        if (array.storage == ir::Storage::uniform) return Rules::anything;
        for (std::size_t i = lane; array.constants && i < array.constants->size();
             i += array.type.rows)
          set |= Rules::of_constant((*array.constants)[i]);
        return set | arrays_[it.array()][lane] | Rules::of_constant(0);
      }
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

}  // namespace shale::lower
