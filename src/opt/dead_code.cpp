// Removes every value, store, branch and loop that no output, effect or discard depends on.
// Marks from the roots, because counting uses misses a loop counter that only feeds itself.
//
// What is live makes the constructs around it live, and so their conditions. A live loop makes
// its breaks and continues live. A store to a local array is live only once a load from it is.
//
// One backward walk meets users before what they use, so it reads memory in order. Only what is
// marked after the walk has passed it, as a loop's phis cause, needs a worklist.
#include "ir/list_map.hpp"
#include "opt/pass.hpp"

namespace shale::opt {
namespace {

using namespace ir;

class DeadCode {
 public:
  DeadCode(Function& function, const Context& context)
      : function_(function),
        context_(context),
        values_(function.value_count()),
        constructs_(function.block_count()),
        is_loaded_(function.arrays.size()),
        dead_stores_(function.arrays.size()) {}

  bool run() {
    for (BlockId block = function_.last_block(); block != BlockId::none;
         block = function_[block].previous) {
      pass_exit(block);
      drain();
      for (ValueId id = function_[block].last; id != ValueId::none; id = function_[id].previous)
        pass(id);
    }
    drain();
    if (dead_count_ == 0) return false;
    sweep();
    return true;
  }

 private:
  enum class State : std::uint8_t { ahead, dead, live };

  void mark(ValueId id) {
    if (std::exchange(values_[id], State::live) == State::dead) revived_values_.push_back(id);
  }
  void mark_construct(BlockId opener) {
    if (opener != BlockId::none && std::exchange(constructs_[opener], State::live) == State::dead)
      revived_constructs_.push_back(opener);
  }

  void pass(ValueId id) {
    const Instruction& it = function_[id];
    const bool writes = function_.effect_of(id) == Effect::writes;
    const bool awaits_load = writes && info(it.op).rule == Rule::array &&
                             function_.arrays[it.array()].storage == Storage::local &&
                             !is_loaded_[it.array()];
    if (values_[id] == State::live || (writes && !awaits_load)) {
      values_[id] = State::live;
      return visit(id);
    }
    if (awaits_load) dead_stores_.add(it.array(), id);
    values_[id] = State::dead;
    passed_over_.push_back(id);
    ++dead_count_;
  }

  void pass_exit(BlockId id) {
    const Block& block = function_[id];
    if (block.jump == Jump::leave || block.jump == Jump::discard) mark_construct(block.parent);
    if (!block.opens()) return;
    // Nothing after a loop with no way out was ever meant to run.
    if (block.exit == Exit::open_loop && function_[block.merge].predecessor_count == 0)
      mark_construct(id);
    if (constructs_[id] == State::live) return visit_construct(id);
    constructs_[id] = State::dead;
    ++dead_count_;
  }

  void drain() {
    for (; !revived_values_.empty() || !revived_constructs_.empty(); --dead_count_) {
      if (revived_values_.empty()) {
        visit_construct(revived_constructs_.pop());
      } else {
        visit(revived_values_.pop());
      }
    }
  }

  void visit(ValueId id) {
    const Instruction& it = function_[id];
    for (const Operand operand : function_.operands(id)) mark(operand.value);
    const Block& block = function_[it.block];
    mark_construct(it.op == Op::phi && !function_.is_loop_header(it.block)
                       ? function_[block.previous].parent
                       : block.parent);
    if (it.op != Op::load || std::exchange(is_loaded_[it.array()], true)) return;
    dead_stores_.for_each(it.array(), [&](ValueId store) { mark(store); });
  }

  void visit_construct(BlockId opener) {
    const Block& block = function_[opener];
    mark_construct(block.parent);
    if (block.exit == Exit::open_if) return mark(block.condition.value);
    for (const BlockId target : {block.next, block.merge}) {
      for (const BlockId from : function_.predecessors(target))
        mark_construct(function_[from].parent);
    }
  }

  void sweep() {
    while (!passed_over_.empty()) {
      const ValueId id = passed_over_.pop();
      if (values_[id] == State::live) continue;
      context_.note(function_, id, "nothing depends on it");
      function_.remove(id);
    }
    for (BlockId block = function_.entry(); block != BlockId::none; block = function_[block].next) {
      if (constructs_[block] == State::dead) {
        context_.note(function_, block, "nothing depends on its branch or loop");
        function_.remove_construct(block);
      }
    }
  }

  Function& function_;
  const Context& context_;
  IdMap<ValueId, State> values_;
  IdMap<BlockId, State> constructs_;
  IdMap<ArrayId, bool> is_loaded_;
  ListMap<ArrayId, ValueId> dead_stores_;
  /// What was dead when the walk passed it.
  Table<ValueId> passed_over_;
  Table<ValueId> revived_values_;
  Table<BlockId> revived_constructs_;
  std::uint32_t dead_count_ = 0;
};

}  // namespace

bool remove_dead_code(Function& function, const Context& context) {
  return DeadCode(function, context).run();
}

}  // namespace shale::opt
