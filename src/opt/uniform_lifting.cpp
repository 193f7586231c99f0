// Replaces each result that depends on uniforms alone with a derived uniform, and builds the
// function with which the host computes them. Evaluation never traps, so work from inside a
// branch is lifted too. The dearest results go first, while the target has room.
#include "ir/cloner.hpp"
#include "opt/accesses.hpp"
#include "opt/pass.hpp"

namespace shale::opt {
namespace {

using namespace ir;

class Lifter {
 public:
  Lifter(Function& function, const Context& context)
      : function_(function), context_(context), states_(function.value_count()) {}

  bool run() {
    classify();
    std::ranges::sort(roots_, {}, [&](ValueId id) { return std::pair{-states_[id].work, id}; });
    unsigned room = context_.lifting_slots;
    std::erase_if(roots_, [&](ValueId id) {
      const unsigned slots = function_[id].type.columns;
      if (slots > room) return true;
      room -= slots;
      return false;
    });
    if (roots_.empty()) return false;
    build_host_function();
    for (const ValueId id : roots_) {
      context_.note(function_, id, "depends on uniforms alone");
      const auto data = std::make_shared<UniformData>(
          concat("derived", context_.lifted->results.size()), function_[id].type);
      context_.lifted->results.push_back(data);
      function_.replace(id, function_.uniform(data));
    }
    return true;
  }

 private:
  struct State {
    bool is_fixed = false;  // for the whole of a draw
    bool reads_uniform = false, is_root = false, is_needed = false;
    std::uint16_t work = 0;
  };

  [[nodiscard]] State state_of(Operand operand) const {
    const Op op = function_.op_of(operand);
    return is_leaf(op) ? State{op == Op::constant || op == Op::uniform, op == Op::uniform}
                       : states_[operand.value];
  }

  void use_in_shader(Operand operand) {
    State& state = states_[operand.value];
    if (!state.is_fixed || !state.reads_uniform || state.is_root) return;
    // Taking a matrix apart is free, so lift the matrix.
    if (function_.op_of(operand) == Op::column)
      return use_in_shader(function_.operand(operand.value, 0));
    if (state.work == 0) return;
    state.is_root = true;
    roots_.push_back(operand.value);
  }

  void classify() {
    function_.for_each_instruction([&](ValueId id) {
      const Instruction& it = function_[id];
      const bool is_load =
          it.op == Op::load && function_.arrays[it.array()].is_read_only() && !it.in_bounds;
      State state{is_load || info(it.op).foldable,
                  is_load && function_.arrays[it.array()].storage == Storage::uniform};
      unsigned work = is_load && constant_element(function_, id) ? 0 : info(it.op).cost;
      for (const Operand operand : function_.operands(id)) {
        const State read = state_of(operand);
        state.is_fixed &= read.is_fixed;
        state.reads_uniform |= read.reads_uniform;
        work += read.work;
      }
      state.work = static_cast<std::uint16_t>(std::min(work, 0xFFFFU));
      states_[id] = state;
    });
    for (const BlockId block : function_.blocks()) {
      for (const ValueId id : function_.instructions(block)) {
        if (states_[id].is_fixed) continue;
        for (const Operand operand : function_.operands(id)) use_in_shader(operand);
      }
      if (function_[block].exit == Exit::open_if) use_in_shader(function_[block].condition);
    }
  }

  void build_host_function() {
    for (std::vector<ValueId> stack = roots_; !stack.empty();) {
      const ValueId id = stack.back();
      stack.pop_back();
      if (std::exchange(states_[id].is_needed, true)) continue;
      for (const Operand operand : function_.operands(id)) stack.push_back(operand.value);
    }
    Function& host = context_.lifted->function;
    Builder builder(host);
    Cloner cloner(function_, builder);
    function_.for_each_instruction([&](ValueId id) {
      if (states_[id].is_needed) cloner.clone_instruction(id);
    });
    for (const ValueId id : roots_) {
      builder.emit({Op::output, no_type, size_of(host.outputs)},
                   {cloner.translate(function_.whole(id))});
      host.outputs.push_back({"", function_[id].type});
    }
    host.link();
  }

  Function& function_;
  const Context& context_;
  IdMap<ValueId, State> states_;
  std::vector<ValueId> roots_;
};

}  // namespace

bool lift_uniforms(Function& function, const Context& context) {
  return context.lifted != nullptr && context.lifted->results.empty() &&
         !function.uniforms.empty() && Lifter(function, context).run();
}

}  // namespace shale::opt
