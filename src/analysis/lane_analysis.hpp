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

  using Sets = std::array<Set, 4>;

  /// What its inputs and the results of its calls may be.
  enum class Outside : std::uint8_t { anything, as_fed };

  explicit LaneAnalysis(const ir::Function& function, Outside outside = Outside::anything)
      : function_(function),
        is_fed_(outside == Outside::as_fed),
        sets_(function.value_count()),
        arrays_(function.arrays.size()),
        users_(function.value_count()),
        loads_(function.arrays.size()),
        is_queued_(function.value_count()) {
    for (const ir::ArrayId id : function.arrays.ids()) {
      const ir::Array& array = function.arrays[id];
      arrays_[id].fill(array.storage == ir::Storage::uniform ? Rules::anything
                                                             : Rules::of_constant(0));
      for (std::size_t i = 0; array.constants && i < array.constants->size(); ++i)
        arrays_[id][i % array.type.rows] |= Rules::of_constant((*array.constants)[i]);
    }
    function.for_each_instruction([&](ir::ValueId id) {
      if (!is_crossing(id) && !ir::is_integer(type_of(id).scalar)) return;
      enqueue(id);
      for (const ir::Operand operand : function.operands(id)) users_.add(operand.value, id);
      if (function[id].op == ir::Op::load) loads_.add(function[id].array(), id);
    });
    if (!is_fed_) propagate([](ir::ValueId /*crossing*/) {});
  }

  /// Adds to the sets of an input's leaf, a call or a result. Returns whether that leaves work to
  /// do.
  bool feed(ir::ValueId id, const Sets& more) {
    const Sets before = sets_[id];
    for (unsigned lane = 0; lane < more.size(); ++lane) sets_[id][lane] |= more[lane];
    if (sets_[id] != before) users_.for_each(id, [&](ir::ValueId user) { enqueue(user); });
    return !queue_.empty();
  }

  /// Calls `cross` with each call and output whose operands may have grown. A set only grows, so an
  /// instruction is visited a bounded number of times for each operand.
  template <class Cross>
  void propagate(const Cross& cross) {
    const auto wake = [&](ir::ValueId id) { enqueue(id); };
    while (!queue_.empty()) {
      const ir::ValueId id = queue_.front();
      queue_.pop_front();
      is_queued_[id] = false;
      const ir::Instruction& it = function_[id];
      if (is_crossing(id)) {
        cross(id);
      } else if (!(is_fed_ && it.op == ir::Op::result) && visit(id)) {
        it.op == ir::Op::store ? loads_.for_each(it.array(), wake) : users_.for_each(id, wake);
      }
    }
  }

  [[nodiscard]] Set operator()(ir::Operand operand, unsigned lane) const {
    if (function_.is_constant(operand))
      return Rules::of_constant(function_.constant_of(operand).bits[lane]);
    const ir::Op op = function_.op_of(operand);
    if (ir::is_leaf(op) && !(is_fed_ && op == ir::Op::input)) return Rules::anything;
    const Set set = sets_[operand.value][operand.swizzle[lane]];
    return operand.negated ? Rules::of_negation(set) : set;
  }
  [[nodiscard]] const ir::Function& function() const { return function_; }

 private:
  [[nodiscard]] bool is_crossing(ir::ValueId id) const {
    return is_fed_ && (function_[id].op == ir::Op::call || function_[id].op == ir::Op::output);
  }
  void enqueue(ir::ValueId id) {
    if (!std::exchange(is_queued_[id], true)) queue_.push_back(id);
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
  bool is_fed_;
  ir::IdMap<ir::ValueId, Sets> sets_;
  ir::IdMap<ir::ArrayId, Sets> arrays_;
  ir::ListMap<ir::ValueId, ir::ValueId> users_;
  ir::ListMap<ir::ArrayId, ir::ValueId> loads_;
  ir::IdMap<ir::ValueId, bool> is_queued_;
  std::deque<ir::ValueId> queue_;
};

}  // namespace shale::analysis
