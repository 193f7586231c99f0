#include "diff/activity.hpp"

#include <boost/range/adaptor/reversed.hpp>

#include "diff/rules.hpp"
#include "ir/list_map.hpp"
#include "support/diagnostics.hpp"

namespace shale::diff {
namespace {

using namespace ir;

class Spreader {
 public:
  Spreader(const Function& function, Activity& activity)
      : function_(function),
        activity_(activity),
        users_(function.value_count()),
        loads_(function.arrays.size()) {}

  void run() {
    activity_.values = IdMap<ValueId, bool>(function_.value_count());
    activity_.arrays = IdMap<ArrayId, bool>(function_.arrays.size());
    for (const ValueId id : function_.value_ids()) {
      if (function_[id].op == Op::input && function_[id].index < activity_.inputs.size() &&
          activity_.inputs[function_[id].index])
        mark(id);
    }
    function_.for_each_instruction([&](ValueId id) { note(id); });
    while (!pending_.empty()) users_.for_each(pending_.pop(), [&](ValueId user) { reach(user); });
    const IdMap<ValueId, std::uint32_t> uses = count_uses(function_);
    function_.for_each_instruction([&](ValueId id) {
      const Instruction& it = function_[id];
      const bool is_on_floats = it.op == Op::atomic
                                    ? activity_.arrays[it.array()]
                                    : it.op == Op::buffer_atomic && activity_.has(id);
      if (is_on_floats && uses[id] > 0)
        refuse(id,
               "the result of an atomic sum depends on the order of the invocations, and has no "
               "derivative.");
    });
  }

 private:
  [[noreturn]] void refuse(ValueId id, std::string_view message) const {
    fail(function_.site(id), message);
  }

  void note(ValueId id) {
    const Instruction& it = function_[id];
    const bool has_seeds = it.op == Op::call && is_seeded(function_, id);
    for (std::uint32_t i = 0; i < it.operand_count; ++i) {
      const Operand operand = function_.operand(id, i);
      const bool is_seed = function_.op_of(operand) == Op::seed;
      if (is_seed && !has_seeds) {
        refuse(id,
               "the derivative that diff::with_derivative gave here has been inlined, by "
               "Options::inline_functions or "
               "for its side effects.\n  Differentiate the program before optimizing it.");
      }
      // A call is active for its floats, even if its first result is not one.
      const bool carries = it.op == Op::result || is_real(function_.type_of(operand));
      if (carries && is_seed == has_seeds && !is_flat(it.op, i)) users_.add(operand.value, id);
    }
    if (it.op == Op::load) loads_.add(it.array(), id);
    // Writing a constant to a buffer also changes its mirror.
    const Type moved =
        it.op == Op::buffer_store ? function_.type_of(function_.operand(id, 1)) : it.type;
    if (info(it.op).rule == Rule::buffer && is_real(moved) && activity_.buffers.may_have_mirror(id))
      mark(id);
  }

  void mark(ValueId id) {
    if (!std::exchange(activity_.values[id], true)) pending_.push_back(id);
  }

  void reach(ValueId id) {
    const Instruction& it = function_[id];
    const OpInfo& row = info(it.op);
    if (it.op == Op::bitcast || it.op == Op::pack) {
      refuse(id,
             "the bits of a float have no derivative.\n  Apply diff::detach to the float, if it "
             "should count as a constant.");
    }
    const bool is_lost = row.rule == Rule::buffer
                             ? !activity_.buffers.has_mirror(id)
                             : row.effect == Effect::writes &&
                                   (row.rule == Rule::storage || row.rule == Rule::texture);
    if (is_lost) {
      refuse(id,
             "this stores a value whose derivative would be lost.\n  Store it through a kernel's "
             "Ptr to floats, or apply diff::detach to it.");
    }
    if (row.rule == Rule::array) {
      if (!std::exchange(activity_.arrays[it.array()], true))
        loads_.for_each(it.array(), [&](ValueId load) { mark(load); });
    } else if (it.op == Op::call || is_real(it.type)) {
      mark(id);
    }
  }

  const Function& function_;
  Activity& activity_;
  ListMap<ValueId, ValueId> users_;
  ListMap<ArrayId, ValueId> loads_;
  Table<ValueId> pending_;
};

}  // namespace

bool is_seeded(const Function& function, ValueId call) {
  return std::ranges::any_of(function.operands(call), [&](Operand argument) {
    return function.op_of(argument) == Op::seed;
  });
}

bool passes_change(const Function& function, const Activity& activity, ValueId call,
                   std::uint32_t position) {
  const Operand argument = function.operand(call, position);
  return is_real(function.type_of(argument)) && activity.has(argument.value) &&
         (function.op_of(argument) == Op::seed || !is_seeded(function, call));
}

FunctionMap<Activity> find_activity(const Module& module, std::vector<bool> inputs) {
  FunctionMap<Activity> all;
  all[&module.main()].inputs = std::move(inputs);
  if (module.entry.stage == Stage::compute) all[&module.main()].buffers = Buffers(module.main());
  for (const Function& function : boost::adaptors::reverse(module.functions())) {
    if (!all.contains(&function)) continue;
    Activity& activity = all[&function];
    Spreader(function, activity).run();
    function.for_each_call([&](ValueId call) {
      if (!activity.has(call)) return;
      std::vector<bool>& passed = all[&function.callee_of(function[call])].inputs;
      passed.resize(function[call].operand_count);
      for (std::uint32_t i = 0; i < passed.size(); ++i) {
        if (passes_change(function, activity, call, i)) passed[i] = true;
      }
    });
  }
  return all;
}

}  // namespace shale::diff
