// A depth-first walk from what must happen ranks each value within its block.
//
// A read must come before the next write, whoever uses it. Its only user comes along if it can, or
// a sum of eight loads before a barrier would hold all eight in registers.
#include "ir/schedule.hpp"

namespace shale::ir {
namespace {

class Scheduler {
 public:
  explicit Scheduler(const Function& function) : function_(function) {
    schedule_.position = IdMap<ValueId, ValueId>(function.value_count(), ValueId::none);
    schedule_.block_end = IdMap<BlockId, std::uint32_t>(function.block_count());
  }

  Schedule run() {
    if (rank_from_roots() > ranked_) {
      function_.for_each_instruction([&](ValueId id) {
        visit(id);
        visit_phi_operands();
      });
    }
    stack_ = {};
    place();
    return std::move(schedule_);
  }

 private:
  struct Frame {
    ValueId id;
    std::uint32_t operands_done;
  };

  /// Returns how many instructions there are.
  std::uint32_t rank_from_roots() {
    std::uint32_t count = 0;
    Table<ValueId> reads;
    for (const BlockId block : function_.blocks()) {
      reads.clear();
      for (const ValueId id : function_.instructions(block)) {
        ++count;
        const Op op = function_[id].op;
        // The first ranks are kept for the phis.
        if (op == Op::phi) ++schedule_.block_end[block];
        if (info(op).foldable) continue;
        note_resource(function_[id]);
        const Effect effect = function_.effect_of(id);
        // A call may discard, after which a derivative has lost its neighbours.
        if (effect == Effect::reads || (effect == Effect::convergent && function_.has(Op::call)))
          reads.push_back(id);
        if (effect != Effect::writes) continue;
        for (const Operand operand : function_.operands(id)) visit(operand.value);
        for (const ValueId read : reads) visit_with_users(read);
        reads.clear();
        visit(id);
      }
      if (function_[block].exit == Exit::open_if) visit(function_[block].condition.value);
    }
    // Last, as they may refer forward, to reads whose writes were not yet in place.
    visit_phi_operands();
    return count;
  }

  void visit_with_users(ValueId read) {
    if (is_ranked(read)) return;
    if (only_users_.empty()) find_only_users();
    const BlockId block = function_[read].block;
    const auto is_ready = [&](Operand operand) {
      const Instruction& it = function_[operand.value];
      return is_ranked(operand.value) || it.block != block || it.op == Op::phi;
    };
    visit(read);
    for (ValueId user = only_users_[read];
         user != ValueId::none && !is_ranked(user) && function_[user].block == block &&
         info(function_[user].op).foldable &&
         std::ranges::all_of(function_.operands(user), is_ready);
         user = only_users_[user]) {
      visit(user);
    }
  }

  /// A value with several users has itself.
  void find_only_users() {
    only_users_ = IdMap<ValueId, ValueId>(function_.value_count(), ValueId::none);
    function_.for_each_instruction([&](ValueId id) {
      for (const Operand operand : function_.operands(id)) {
        ValueId& user = only_users_[operand.value];
        user = user == ValueId::none || user == id ? id : operand.value;
      }
    });
  }

  [[nodiscard]] bool is_ranked(ValueId id) const { return schedule_.position[id] != ValueId::none; }

  void note_resource(const Instruction& it) {
    const Rule rule = info(it.op).rule;
    if (rule == Rule::texture) schedule_.textures.push_back(it.texture());
    if (rule == Rule::array && function_.arrays[it.array()].storage == Storage::uniform)
      schedule_.uniforms.push_back(function_.arrays[it.array()].uniform);
  }

  void visit_phi_operands() {
    for (; phis_done_ < phis_.size(); ++phis_done_) {
      for (const Operand operand : function_.operands(phis_[phis_done_])) visit(operand.value);
    }
  }

  /// Whether it is new, and must wait for its operands.
  bool enter(ValueId id) {
    ValueId& rank = schedule_.position[id];
    if (rank != ValueId::none) return false;
    const Instruction& it = function_[id];
    rank = ValueId{schedule_.leaf_count};
    if (it.op == Op::phi) {
      phis_.push_back(id);
      ++ranked_;
    } else if (!is_leaf(it.op)) {
      return true;
    } else {
      ++schedule_.leaf_count;
      if (it.op == Op::uniform) schedule_.uniforms.push_back(it.uniform());
    }
    return false;
  }

  void visit(ValueId root) {
    if (!enter(root)) return;
    for (Frame top{root, 0};;) {
      const Instruction& it = function_[top.id];
      if (top.operands_done < it.operand_count) {
        const ValueId read = function_.operand(top.id, top.operands_done++).value;
        if (enter(read)) stack_.push_back(std::exchange(top, {read, 0}));
        continue;
      }
      schedule_.position[top.id] = ValueId{schedule_.block_end[it.block]++};
      ++ranked_;
      if (stack_.empty()) return;
      top = stack_.pop();
    }
  }

  /// Turns ranks within blocks into positions.
  void place() {
    IdMap<BlockId, std::uint32_t> start(function_.block_count());
    for (const ValueId phi : phis_)
      schedule_.position[phi] = ValueId{start[function_[phi].block]++};
    std::uint32_t end = schedule_.leaf_count;
    for (const BlockId block : function_.blocks()) {
      start[block] = end;
      end = schedule_.block_end[block] += end;
    }
    schedule_.order.reserve(end);
    schedule_.order.extend(end);
    for (const ValueId id : function_.value_ids()) {
      ValueId& position = schedule_.position[id];
      if (position == ValueId::none) continue;
      if (const BlockId block = function_[id].block; block != BlockId::none)
        position = ValueId{start[block] + raw(position)};
      schedule_.order[raw(position)] = id;
    }
  }

  const Function& function_;
  Schedule schedule_;
  Table<Frame> stack_;
  Table<ValueId> phis_;
  IdMap<ValueId, ValueId> only_users_;
  std::size_t phis_done_ = 0;
  std::uint32_t ranked_ = 0;
};

}  // namespace

Schedule find_schedule(const Function& function) { return Scheduler(function).run(); }

}  // namespace shale::ir
