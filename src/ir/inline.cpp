// No target can jump out of several constructs at once. So a callee that returns early is
// wrapped in a loop that runs once, a return becomes a break, and a flag carries it through
// the callee's own loops.
#include "ir/inline.hpp"

#include <algorithm>

#include "support/diagnostics.hpp"

namespace shale::ir {
namespace {

bool is_inlined(const Function& callee, Inlining which) {
  return which == Inlining::all || (which == Inlining::unnamed && callee.name.empty());
}

/// `inside(callee)` is the depth that a call adds.
template <class Inside>
std::uint32_t deepest_nesting(const Function& function, const Inside& inside) {
  std::uint32_t depth = 0;
  std::uint32_t deepest = 0;
  for (const BlockId id : function.blocks()) {
    const Block& block = function[id];
    for (ValueId call = function.has(Op::call) ? block.first : ValueId::none; call != ValueId::none;
         call = function[call].next) {
      if (function[call].op == Op::call)
        deepest = std::max(deepest, depth + inside(function.callee_of(function[call])));
    }
    if (block.opens()) deepest = std::max(deepest, ++depth);
    if (block.exit == Exit::close_if || block.exit == Exit::close_loop) --depth;
  }
  return deepest;
}

bool returns_early(const Function& function) {
  for (const BlockId block : function.blocks()) {
    if (function[block].jump == Jump::leave) return true;
  }
  return false;
}

void check_room(const Module& module, Inlining which) {
  struct Size {
    std::uint64_t operations = 0, values = 0;
    std::uint32_t nesting = 0;
  };
  FunctionMap<Size> sizes;
  Size total;
  const char* const advice =
      which == Inlining::all
          ? ".\n  ARB and Options::inline_functions copy a function to each of its calls."
          : ".\n  Name more of its parts, as in record(\"name\", ...), so that they stay "
            "functions.";
  const auto add = [&](Size& sum, const Size& more, CallSite site) {
    sum.operations += more.operations;
    sum.values += more.values;
    if (sum.operations <= max_operations && sum.values <= max_values) return;
    fail(site, concat("with its calls inlined, this program is past the limit of 4,000,000 "
                      "operations (or 12,000,000 with its copies and constants)",
                      advice));
  };
  for (const Function& function : module.functions()) {
    Size size{0, function.value_count()};
    function.for_each_instruction([&](ValueId id) {
      const Instruction& it = function[id];
      if (it.op == Op::call && is_inlined(function.callee_of(it), which)) {
        add(size, sizes[&function.callee_of(it)], function.site(id));
      } else if (info(it.op).cost > 0 && it.op != Op::output) {
        ++size.operations;
      }
    });
    size.nesting = deepest_nesting(function, [&](const Function& callee) {
      return is_inlined(callee, which) ? sizes[&callee].nesting : 0;
    });
    if (size.nesting > max_nesting) {
      throw Error(
          concat("with its calls inlined, this program nests control flow past the limit "
                 "of 1,000 levels",
                 advice));
    }
    if (&function == &module.main() || !is_inlined(function, which))
      add(total, size, detail::latest_site);
    if (returns_early(function)) ++size.nesting;  // the loop around its copy
    sizes[&function] = size;
  }
}

/// A pure call may follow an output, and inlining it can then split their block.
void move_outputs_to_returns(Function& function) {
  Table<ValueId> early;
  for (const BlockId block : function.blocks()) {
    if (function[block].returns()) {
      for (const ValueId id : std::exchange(early, {})) function.move(id, block);
      continue;
    }
    for (const ValueId id : function.instructions(block)) {
      if (function[id].op == Op::output) early.push_back(id);
    }
  }
}

std::shared_ptr<Function> expanded(const Function& source, Inlining which) {
  bool has_work = false;
  for (const CalleeId id : source.callees.ids()) has_work |= is_inlined(*source.callees[id], which);
  if (!has_work) return source.copy_with_room();
  auto function = std::make_shared<Function>();
  static_cast<Interface&>(*function) = source;
  Builder builder(*function);
  CallExpander(source, builder, which).clone_body();
  function->link();
  move_outputs_to_returns(*function);
  return function;
}

}  // namespace

bool CallExpander::intercept(ValueId id) {
  const Instruction& it = source_[id];
  if (it.op == Op::result) {
    const auto results = results_of_calls_.find(source_.source_of(source_.operand(id, 0)).value);
    if (results == results_of_calls_.end()) return false;
    map(id, builder_.copy(results->second[it.index]));
    return true;
  }
  if (it.op != Op::call || !is_inlined(source_.callee_of(it), which_)) return false;
  std::vector<Operand> values = returned_ ? *std::exchange(returned_, std::nullopt) : expand(id);
  // A callee that always discards must not take an edge from the caller's phis.
  builder_.pass_jump();
  // A result may be an argument, and so a variable that is assigned later.
  for (Operand& value : values) value = builder_.copy(value);
  if (!values.empty()) map(id, values[0]);
  if (values.size() > 1) results_of_calls_[id] = std::move(values);
  return true;
}

bool CallExpander::awaits(ValueId call) const {
  return !returned_ && is_inlined(source_.callee_of(source_[call]), which_);
}

std::unique_ptr<Inliner> CallExpander::begin_inlining(ValueId call) {
  take_location(call);
  std::vector<Operand> arguments;
  for (const Operand argument : source_.operands(call)) arguments.push_back(translate(argument));
  std::unique_ptr<Inliner> inliner(new Inliner(source_.callee_of(source_[call]), builder_, which_));
  inliner->begin(arguments);
  return inliner;
}

std::vector<Operand> CallExpander::expand(ValueId call) {
  std::vector<std::unique_ptr<Inliner>> open;
  open.push_back(begin_inlining(call));
  for (;;) {
    Inliner& innermost = *open.back();
    if (const ValueId inner = innermost.proceed(innermost.progress_); inner != ValueId::none) {
      open.push_back(innermost.begin_inlining(inner));
      continue;
    }
    std::vector<Operand> results = innermost.finish();
    open.pop_back();
    if (open.empty()) return results;
    open.back()->returned_ = std::move(results);
  }
}

std::vector<Operand> Inliner::call(Operands arguments) {
  begin(arguments);
  proceed(progress_);
  return finish();
}

void Inliner::begin(Operands arguments) {
  Function& caller = builder_.function();
  call_location_ = builder_.location;
  for (const ValueId id : source_.value_ids()) {
    if (source_[id].op == Op::input && source_[id].index < arguments.size()) {
      map(id, arguments[source_[id].index]);
    }
  }
  BlockId last = source_.entry();
  for (const BlockId block : source_.blocks()) {
    last = block;
    if (source_[block].jump != Jump::leave) continue;
    returns_early_ = true;
    if (source_[block].loop != BlockId::none && !returning_.exists()) {
      returning_ = builder_.copy(caller.constant(bool_type, 0));
    }
  }

  results_.resize(source_.outputs.size());
  if (returns_early_) {
    for (std::size_t port = 0; port < results_.size(); ++port) {
      const Type type = source_.outputs[port].type;
      for (unsigned c = 0; c < type.columns; ++c) {
        results_[port][c] = builder_.copy(caller.constant(vector_type(type.scalar, type.rows), 0));
      }
    }
    builder_.begin_loop();
  }
  progress_ = start_of(source_.entry(), last);
}

std::vector<Operand> Inliner::finish() {
  Function& caller = builder_.function();
  builder_.location = call_location_;
  if (returns_early_) {
    builder_.jump(Jump::break_loop);
    builder_.end_loop();
  }

  std::vector<Operand> outputs;
  for (std::size_t port = 0; port < results_.size(); ++port) {
    const Type type = source_.outputs[port].type;
    if (returns_early_) {
      outputs.push_back(builder_.from_columns({results_[port].data(), type.columns}));
    } else {
      // A callee that always discards writes no output.
      outputs.push_back(results_[port][0].exists() ? results_[port][0] : caller.constant(type, 0));
    }
  }
  return outputs;
}

bool Inliner::intercept(ValueId id) {
  if (source_[id].op != Op::output) return CallExpander::intercept(id);
  const std::uint32_t port = source_[id].index;
  const Operand value = translate(source_.operand(id, 0));
  if (!returns_early_) {
    results_[port][0] = value;
    return true;
  }
  for (unsigned c = 0; c < source_.outputs[port].type.columns; ++c) {
    builder_.assign(results_[port][c], builder_.column(value, c));
  }
  return true;
}

void Inliner::clone_jump(Jump jump) {
  if (jump == Jump::leave) {
    if (!loops_.empty()) builder_.assign(returning_, builder_.function().constant(bool_type, 1));
    break_for_return();
    return;
  }
  if (jump == Jump::break_loop) loops_.back().push_back(false);
  builder_.jump(jump);
}

void Inliner::break_for_return() {
  if (!loops_.empty()) loops_.back().push_back(true);
  builder_.jump(Jump::break_loop);
}

void Inliner::loop_closed() {
  added_edges_ = std::move(loops_.back());
  loops_.pop_back();
  closed_loop_returns_ =
      std::find(added_edges_.begin(), added_edges_.end(), true) != added_edges_.end();
}

void Inliner::after_loop() {
  if (!closed_loop_returns_) return;
  builder_.begin_if(returning_);
  break_for_return();
  builder_.begin_else();
  builder_.end_if();
}

Module working_copy(const Module& module, Inlining which) {
  if (module.function_count() == 1) return {module.entry, module.main().copy_with_room()};
  // The recorder has counted what has no name, and in its own way, which is the one promised.
  if (std::ranges::any_of(module.functions(), [](const Function& f) { return !f.name.empty(); }))
    check_room(module, which);
  FunctionMap<std::shared_ptr<Function>> copies;
  for (const Function& source : module.functions()) {
    if (&source != &module.main() && is_inlined(source, which)) continue;
    Function& copy = *(copies[&source] = expanded(source, which));
    const ResourceTable<CalleeId, Function> originals = std::exchange(copy.callees, {});
    copy.for_each_call([&](ValueId id) {
      copy[id].index = raw(copy.callees.intern(copies.at(originals[copy[id].callee()].get())));
    });
  }
  return {module.entry, copies[&module.main()]};
}

std::uint32_t nesting_depth(const Function& function) {
  return deepest_nesting(function, [](const Function& callee) {
    return callee.name.empty() ? callee.summary.nesting : 0;
  });
}

}  // namespace shale::ir
