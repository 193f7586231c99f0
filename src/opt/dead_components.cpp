// Narrows each vector to the lanes that something reads, through lanewise operations, vector
// construction and phis, and renames the lanes in its users.
#include "ir/builder.hpp"
#include "opt/pass.hpp"

namespace shale::opt {
namespace {

using namespace ir;

/// Whether each lane of the result needs only the same lane of each operand.
bool works_by_lane(const Instruction& it) {
  if (it.type.is_matrix()) return false;
  return info(it.op).lanewise || info(it.op).rule == Rule::convert || it.op == Op::phi ||
         is_derivative(it.op);
}

bool can_narrow(const Instruction& it) { return it.op == Op::vector || works_by_lane(it); }

class DeadComponents {
 public:
  DeadComponents(Function& function, const Context& context)
      : function_(function), context_(context), live_(function.value_count()) {}

  bool run() {
    mark();
    if (std::ranges::none_of(unsure_, [&](ValueId id) { return shrinks(id); })) return false;
    // Users first: their swizzles are in terms of the old lanes, which the old types tell.
    function_.for_each_instruction([&](ValueId id) {
      if (shrinks(id)) keep_live_lanes(id);
    });
    function_.for_each_use([&](Operand& operand) {
      if (shrinks(operand.value)) operand.swizzle = renamed(operand.swizzle, live_[operand.value]);
    });
    function_.for_each_instruction([&](ValueId id) {
      if (shrinks(id))
        function_[id].type.rows = static_cast<std::uint8_t>(std::popcount(live_[id]));
    });
    return true;
  }

 private:
  [[nodiscard]] bool shrinks(ValueId id) const {
    const Instruction& it = function_[id];
    return it.type.rows > 1 && can_narrow(it) && live_[id] != 0 &&
           live_[id] != first_lanes(it.type.rows);
  }

  /// A backward sweep settles everything but what a loop's phis read, which is queued.
  void mark() {
    for (BlockId block = function_.last_block(); block != BlockId::none;
         block = function_[block].previous) {
      if (function_[block].exit == Exit::open_if) demand(function_[block].condition, false);
      for (ValueId id = function_[block].last; id != ValueId::none; id = function_[id].previous) {
        const Instruction& it = function_[id];
        visit(id, it.op == Op::phi && function_.is_loop_header(block));
        if (it.type.rows > 1 && live_[id] != first_lanes(it.type.rows)) unsure_.push_back(id);
      }
    }
    while (!queue_.empty()) visit(queue_.pop(), true);
  }

  void demand(Operand read, bool queues) {
    LaneMask& live = live_[read.value];
    const LaneMask more = live | read.swizzle.mask();
    if (std::exchange(live, more) != more && queues) queue_.push_back(read.value);
  }

  void visit(ValueId id, bool queues) {
    const Instruction& it = function_[id];
    if (live_[id] == first_lanes(it.type.rows) || !can_narrow(it)) {
      for (const Operand operand : function_.operands(id)) demand(operand, queues);
      return;
    }
    if (live_[id] == 0) return;
    const Swizzle lanes = Swizzle::of(live_[id]);
    if (it.op != Op::vector) {
      for (const Operand operand : function_.operands(id)) demand(operand.swizzled(lanes), queues);
      return;
    }
    for (unsigned i = 0; i < lanes.size(); ++i)
      demand(lane_of_vector(function_, id, lanes[i]), queues);
  }

  void keep_live_lanes(ValueId id) {
    const Swizzle lanes = Swizzle::of(live_[id]);
    context_.note(function_, id, "only ", lanes.size(), " of its lanes are read");
    function_.touch(id);
    if (function_[id].op != Op::vector) {
      for (Operand& operand : function_.operands(id))
        operand = function_.canonical(operand.swizzled(lanes));
      return;
    }
    Parts parts(function_);
    for (unsigned i = 0; i < lanes.size(); ++i) parts.add(lane_of_vector(function_, id, lanes[i]));
    function_.rewrite(id, parts.op(), parts.list());
  }

  /// Only a user that is wholly dead reads a lane that has gone, so any lane will do for it.
  static Swizzle renamed(Swizzle old, LaneMask live) {
    Swizzle result;
    for (unsigned i = 0; i < old.size(); ++i) {
      result.push(has_lane(live, old[i]) ? static_cast<unsigned>(std::popcount(
                                               static_cast<LaneMask>(live & first_lanes(old[i]))))
                                         : 0);
    }
    return result;
  }

  Function& function_;
  const Context& context_;
  IdMap<ValueId, LaneMask> live_;
  Table<ValueId> queue_;
  /// Vectors that had a lane unread when the sweep passed.
  Table<ValueId> unsure_;
};

}  // namespace

bool remove_dead_components(Function& function, const Context& context) {
  return DeadComponents(function, context).run();
}

}  // namespace shale::opt
