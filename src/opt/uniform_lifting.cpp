// Replaces each result that depends on uniforms alone with a derived uniform, and builds the
// function with which the host computes them. Evaluation never traps, so work from inside a
// branch is lifted too. The dearest results go first, while the target has room.
//
// Reading a uniform is not free either, so a result must save more than its own read costs:
// lifting `1 - k` from a shader that reads `k` anyway would trade a subtraction for a load.
#include "analysis/accesses.hpp"
#include "analysis/summary.hpp"
#include "ir/inline.hpp"
#include "opt/pass.hpp"

namespace shale::opt {
namespace {

using namespace ir;
using namespace analysis;

/// The host's function has its own copy of each call that it makes.
constexpr std::uint32_t most_call_work = 100'000;

class Lifter {
 public:
  Lifter(Function& function, const Context& context)
      : function_(function), context_(context), states_(function.value_count()) {}

  bool run() {
    find_fixed();
    find_read();
    choose_roots();
    std::ranges::sort(roots_, {}, [&](ValueId id) { return std::pair{-states_[id].saving, id}; });
    unsigned& taken = context_.lifted->slots;
    std::erase_if(roots_, [&](ValueId id) {
      const unsigned slots = function_[id].type.columns;
      if (taken + slots > context_.lifting_slots) return true;
      taken += slots;
      return false;
    });
    if (roots_.empty()) return false;
    build_host_function();
    for (const ValueId id : roots_) {
      context_.note(function_, id, "depends on uniforms alone");
      const auto data = std::make_shared<detail::UniformData>(
          concat("derived", context_.lifted->results.size()), function_[id].type);
      data->formula = context_.lifted->host;
      if (const auto& earlier = context_.lifted->results; !earlier.empty())
        data->formula_offset = earlier.back()->formula_offset + earlier.back()->bits.size();
      context_.lifted->results.push_back(data);
      function_.replace(id, function_.uniform(data));
    }
    return true;
  }

 private:
  struct State {
    bool is_fixed = false;  // for the whole of a draw
    bool reads_uniform = false;
    bool is_read = false;    // by work that stays in the shader
    bool is_needed = false;  // on the host
    /// What the shader would no longer compute or read without it, in operations on one lane.
    std::uint16_t saving = 0;
  };

  [[nodiscard]] unsigned cost_of_reading(ValueId id) const {
    return context_.uniform_cost * function_[id].type.components();
  }

  [[nodiscard]] unsigned own_cost(ValueId id) const {
    const Instruction& it = function_[id];
    if (it.op == Op::call) return function_.callee_of(it).summary.work + info(it.op).cost;
    const unsigned work =
        info(it.op).cost * std::max(it.type.components(), function_.operand(id, 0).size());
    if (it.op != Op::load) return work;
    return (constant_element(function_, id) ? 0 : work) + cost_of_reading(id);
  }

  void find_fixed() {
    for (const ValueId id : function_.value_ids()) {
      if (function_[id].op == Op::constant) states_[id].is_fixed = true;
      // An engine may give a specialization constant another value than the host has.
      if (function_[id].op == Op::uniform &&
          !function_.uniforms[function_[id].uniform()]->constant_id)
        states_[id] = {true, true, false, false, static_cast<std::uint16_t>(cost_of_reading(id))};
    }
    function_.for_each_instruction([&](ValueId id) {
      const Instruction& it = function_[id];
      const bool is_load =
          it.op == Op::load && function_.arrays[it.array()].is_read_only() && !it.in_bounds;
      State state{is_load || info(it.op).foldable,
                  is_load && function_.arrays[it.array()].storage == Storage::uniform};
      if (it.op == Op::call) {
        const Function& callee = function_.callee_of(it);
        state = {callee.outputs.size() == 1 && is_liftable(callee.summary),
                 callee.summary.reads_uniforms};
      }
      for (const Operand operand : function_.operands(id)) {
        state.is_fixed &= states_[operand.value].is_fixed;
        state.reads_uniform |= states_[operand.value].reads_uniform;
      }
      state.is_fixed &= context_.lifts_unsigned || it.type.scalar != ScalarType::u32;
      if (state.is_fixed && it.op == Op::call) {
        std::uint32_t& work = context_.lifted->call_work;
        state.is_fixed = work < most_call_work;
        if (state.is_fixed) work += function_.callee_of(it).summary.work;
      }
      states_[id] = state;
    });
  }

  void find_read() {
    for (const BlockId block : function_.blocks()) {
      for (const ValueId id : function_.instructions(block)) {
        if (states_[id].is_fixed) continue;
        for (const Operand operand : function_.operands(id)) states_[operand.value].is_read = true;
      }
      if (function_[block].exit == Exit::open_if)
        states_[function_[block].condition.value].is_read = true;
    }
  }

  void choose_roots() {
    const IdMap<ValueId, std::uint32_t> uses = count_uses(function_);
    function_.for_each_instruction([&](ValueId id) {
      State& state = states_[id];
      if (!state.is_fixed || !state.reads_uniform) return;
      unsigned saving = own_cost(id);
      for (const Operand operand : function_.operands(id)) {
        // Its users share what it saves.
        const State& read = states_[operand.value];
        saving += read.is_read ? 0U : (read.saving + uses[operand.value] / 2) / uses[operand.value];
      }
      state.saving = static_cast<std::uint16_t>(std::min(saving, 0xFFFFU));
      if (state.is_read) lift_or_look_below(id);
    });
  }

  void lift_or_look_below(ValueId read) {
    for (pending_.push_back(read); !pending_.empty();) {
      const ValueId id = pending_.pop();
      // Taking a matrix apart is free, so it is the matrix that is worth lifting.
      if (function_[id].op != Op::column && states_[id].saving > cost_of_reading(id)) {
        roots_.push_back(id);
        continue;
      }
      for (const Operand operand : function_.operands(id)) {
        State& state = states_[operand.value];
        if (state.reads_uniform && !std::exchange(state.is_read, true))
          pending_.push_back(operand.value);
      }
    }
  }

  void build_host_function() {
    for (std::vector<ValueId> stack = roots_; !stack.empty();) {
      const ValueId id = stack.back();
      stack.pop_back();
      if (std::exchange(states_[id].is_needed, true)) continue;
      for (const Operand operand : function_.operands(id)) stack.push_back(operand.value);
    }
    Function& host = context_.lifted->host->main();
    host.link();
    Builder builder(host);
    builder.move_to_end(host.last_block());
    CallExpander cloner(function_, builder, Inlining::all);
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
  Table<ValueId> pending_;
};

}  // namespace

bool lift_uniforms(Function& function, const Context& context) {
  return context.lifted != nullptr && (!function.uniforms.empty() || function.has(Op::call)) &&
         Lifter(function, context).run();
}

}  // namespace shale::opt
