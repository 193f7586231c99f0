// Removes every value, store, branch and loop that no output, effect or discard depends on.
// Marks from the roots, because counting uses misses a loop counter that only feeds itself.
//
// What is live makes the constructs around it live, and so their conditions. A live loop makes
// its breaks and continues live. A store to a local array is live only once a load from it is.
#include "opt/pass.hpp"

namespace shale::opt {
namespace {

using namespace ir;

class DeadCode {
 public:
  DeadCode(Function& function, const Context& context)
      : function_(function),
        context_(context),
        live_(function.value_count()),
        live_constructs_(function.block_count()),
        stores_(function.arrays.size()) {
    values_.reserve(64);
  }

  bool run() {
    mark_roots();
    while (!values_.empty() || !constructs_.empty()) {
      if (values_.empty()) {
        visit_construct(constructs_.pop());
      } else {
        visit(values_.pop());
      }
    }
    return sweep();
  }

 private:
  void mark(ValueId id) {
    if (!std::exchange(live_[id], true) && !is_leaf(function_[id].op)) values_.push_back(id);
  }
  void mark_construct(BlockId opener) {
    if (opener != BlockId::none && !std::exchange(live_constructs_[opener], true))
      constructs_.push_back(opener);
  }

  void mark_roots() {
    for (const BlockId id : function_.blocks()) {
      for (const ValueId value : function_.instructions(id)) {
        const Instruction& it = function_[value];
        if (info(it.op).effect != Effect::writes) continue;
        if (info(it.op).rule == Rule::array &&
            function_.arrays[it.array()].storage == Storage::local) {
          stores_[it.array()].push_back(value);
        } else {
          mark(value);
        }
      }
      const Block& block = function_[id];
      if (block.jump == Jump::leave || block.jump == Jump::discard) mark_construct(block.parent);
      // Nothing after a loop with no way out was ever meant to run.
      if (block.exit == Exit::open_loop && function_[block.merge].predecessor_count == 0)
        mark_construct(id);
    }
  }

  void visit(ValueId id) {
    const Instruction& it = function_[id];
    for (const Operand operand : function_.operands(id)) mark(operand.value);
    const Block& block = function_[it.block];
    mark_construct(it.op == Op::phi && !function_.is_loop_header(it.block)
                       ? function_[block.previous].parent
                       : block.parent);
    if (it.op != Op::load) return;
    for (const ValueId store : stores_[it.array()]) mark(store);
    stores_[it.array()].clear();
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

  bool sweep() {
    bool changed = false;
    for (BlockId block = function_.entry(); block != BlockId::none; block = function_[block].next) {
      for (const ValueId id : function_.instructions(block)) {
        if (live_[id]) continue;
        context_.note(function_, id, "nothing depends on it");
        function_.remove(id);
        changed = true;
      }
      if (function_[block].opens() && !live_constructs_[block]) {
        context_.note(function_, block, "nothing depends on its branch or loop");
        function_.remove_construct(block);
        changed = true;
      }
    }
    return changed;
  }

  Function& function_;
  const Context& context_;
  IdMap<ValueId, bool> live_;
  IdMap<BlockId, bool> live_constructs_;
  IdMap<ArrayId, std::vector<ValueId>> stores_;
  Table<ValueId> values_;
  Table<BlockId> constructs_;
};

}  // namespace

bool remove_dead_code(Function& function, const Context& context) {
  return DeadCode(function, context).run();
}

}  // namespace shale::opt
