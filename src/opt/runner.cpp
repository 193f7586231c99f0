#include "opt/runner.hpp"

#include <boost/range/adaptor/reversed.hpp>
#include <chrono>
#include <cstdio>
#include <cstdlib>

#include "analysis/summary.hpp"
#include "ir/ssa.hpp"
#include "support/files.hpp"

namespace shale::opt {
namespace {

// Two passes can give each other one instruction's work at a time. Programs settle in under ten
// rounds otherwise, so one that has had these many, and is not small, only has its clean-up.
constexpr std::uint64_t usual_rounds = 24;
constexpr std::uint64_t work_allowance = 1'000'000;  // rounds times values

std::string_view environment(const char* name) {
  const char* value = std::getenv(name);
  return value == nullptr ? "" : value;
}

bool switched(const char* name, bool otherwise) {
  const std::string_view value = environment(name);
  return value.empty() ? otherwise : value != "0";
}

int chosen_level(const Options& options) {
  const std::string_view forced = environment("SHALE_LEVEL");
  if (!forced.empty() && forced != "0" && forced != "1" && forced != "2") {
    throw Error(concat("SHALE_LEVEL must be 0, 1 or 2, and is ", in_quotes(forced)));
  }
  if (options.level < 0 || options.level > 2) {
    throw Error(concat("Options::level must be 0, 1 or 2, and is ", options.level));
  }
  return forced.empty() ? options.level : forced[0] - '0';
}

bool has_what_it_needs(const Pass& pass, const ir::Function& function) {
  switch (pass.needs) {
    case Pass::Needs::nothing: break;
    case Pass::Needs::moves:
      return function.has(ir::Op::copy) || function.has(ir::Op::phi) ||
             function.has(ir::Op::vector) || function.has(ir::Op::matrix);
    case Pass::Needs::vectors: return function.has(ir::Op::vector);
    case Pass::Needs::blocks:
      return function[function.entry()].next != ir::BlockId::none ||
             function[function.entry()].jump != ir::Jump::none;
    case Pass::Needs::branches: return function.has_branches();
    case Pass::Needs::loops: return function.has_loops();
    case Pass::Needs::arrays: return !function.arrays.empty();
    case Pass::Needs::calls: return pass.run == nullptr || function.has(ir::Op::call);
  }
  return true;
}

/// Whether a change by one pass can give another work.
bool wakes(const Pass& pass, const Pass& other) {
  using enum Pass::Role;
  switch (pass.role) {
    case resolves: return other.role != resolves || &other > &pass;
    case hoists:
      return other.role != hoists && other.run != propagate_constants &&
             other.run != simplify_algebra;
    case sweeps: return other.role == reshapes || other.role == marks;
    case marks: return false;
    case folds:
    case reshapes: break;
  }
  return true;
}

/// Returns whether it has changed.
bool update_summary(const ir::Module& module, ir::Function& function) {
  if (&function == &module.main()) return false;
  const ir::Summary summary = analysis::summarize(function);
  return std::exchange(function.summary, summary) != summary;
}

}  // namespace

void Context::send(const ir::Function& function, ir::StatementId id,
                   const std::string& what) const {
  if (reasons != nullptr) reasons->emplace_back(id, what);
  if (!trace) return;
  if (id.ends_block()) {
    const ir::Block& block = function[id.block()];
    trace(concat(prefix_for(function.site(block.location)), pass_name, ": b", block.order, ": ",
                 what));
  } else {
    trace(concat(prefix_for(function.site(id.value())), pass_name, ": %", raw(id.value()), " (",
                 ir::info(function[id.value()].op).name, "): ", what));
  }
}

Runner::Runner(const Options& options, Stage stage, Dump where)
    : inlines_(options.inline_functions),
      verifies_(switched("SHALE_VERIFY", options.verify)),
      keeps_prints_(switched("SHALE_DEBUG", options.debug)) {
  const int level = chosen_level(options);
  for (const Pass& pass : pass_table()) enabled_[index_of(pass)] = pass.level <= level;
  for (const std::string& name : options.disabled) enabled_.reset(index_of(pass_named(name)));
  for (std::string_view rest = environment("SHALE_DISABLE"); !rest.empty();) {
    const std::string_view name = rest.substr(0, rest.find_first_of(", "));
    if (!name.empty()) enabled_.reset(index_of(pass_named(name)));
    rest.remove_prefix(std::min(name.size() + 1, rest.size()));
  }
  static const Pass& narrowing = pass_named("dead-components");
  context.narrows_vectors = is_enabled(narrowing);
  context.fast_math = options.fast_math;
  context.trace = options.trace;
  if (!context.trace && switched("SHALE_TRACE", false)) {
    context.trace = [](const std::string& line) { std::fprintf(stderr, "%s\n", line.c_str()); };
  }
  if (where != Dump::never)
    open_dump_folder(options, stage,
                     where == Dump::by_stage ? ir::stage_names[ir::raw(stage)] : "");
}

void Runner::open_dump_folder(const Options& options, Stage stage, std::string_view subfolder) {
  if (!options.dump_dir.empty()) {
    dump_.emplace(path_in(options.dump_dir, subfolder));
  } else if (const std::string_view root = environment("SHALE_DUMP"); !root.empty()) {
    dump_.emplace(
        new_dump_folder(root, stage == Stage::none ? "program" : ir::stage_names[ir::raw(stage)]));
  }
}

void Runner::save_shader(std::string_view extension, std::string_view contents,
                         const ir::Origins& origins) {
  if (dump_) dump_->add_shader(extension, contents, origins);
}

bool Runner::after(std::string_view step, ir::Module& module, bool changed) {
  for (ir::Function& function : module.functions()) {
    if (verifies_) ir::verify(function, ir::Form::ssa, step);
    function.link();
  }
  if (changed && dump_) dump_->add_step(step, module);
  return changed;
}

ir::Module Runner::begin(const ir::Module& recorded, Calls calls) {
  context.entry = recorded.entry;
  for (const ir::Function& function : recorded.functions()) {
    if (verifies_) ir::verify(function, ir::Form::recorded, "recording");
  }
  if (dump_) dump_->add_recorded(recorded);
  ir::Module module = ir::working_copy(
      recorded, inlines_ || calls == Calls::inlined ? ir::Inlining::all : ir::Inlining::unnamed);
  if (dump_) dump_->add_working_copy(module);
  in_each("ssa", module, [&](ir::Function& function) {
    if (!keeps_prints_) ir::remove_prints(function);
    const bool changed = ir::to_ssa(function);
    function.link();
    update_summary(module, function);
    return changed;
  });
  return module;
}

bool Runner::run(const Pass& pass, ir::Module& module, ir::Function& function,
                 const analysis::Calls* calls) {
  if (!has_what_it_needs(pass, function)) return false;
  context.pass_name = pass.name;
  std::unique_ptr<const ir::Function> before;
  if (verifies_) before = std::make_unique<ir::Function>(function);
  if (verifies_ || dump_) function.take_changes();
  if (dump_) context.reasons = &dump_->begin_pass(function);
  using Clock = std::chrono::steady_clock;
  const Clock::time_point start = statistics != nullptr ? Clock::now() : Clock::time_point();
  const bool changed =
      calls != nullptr ? pass.run_on_calls(function, *calls, context) : pass.run(function, context);
  if (statistics != nullptr) {
    statistics->resize(pass_table().size());
    PassStatistics& entry = (*statistics)[index_of(pass)];
    entry.name = pass.name;
    entry.seconds += std::chrono::duration<double>(Clock::now() - start).count();
    ++entry.runs;
    entry.changes += changed ? 1 : 0;
  }
  // Its callers are verified when they next settle.
  if (verifies_) ir::verify(function, ir::Form::ssa, pass.name);
  function.link();
  if (!verifies_ && !dump_) return changed;
  const Table<ir::ValueId> changes = function.take_changes();
  if (before) ir::verify_changes(*before, function, changes, pass.name);
  context.reasons = nullptr;
  if (changed && dump_) dump_->add_pass(pass.name, module, function, changes);
  return changed;
}

bool Runner::run(const Pass& pass, ir::Module& module) {
  if (module.function_count() == 1) return pass.run != nullptr && run(pass, module, module.main());
  if (pass.run_on_calls != nullptr) {
    Unsettled unsettled;  // a change leaves at least the callers there
    sweep(module, pass.when, PassSet().set(index_of(pass)), unsettled);
    after(pass.name, module, false);
    return !unsettled.empty();
  }
  // Callers first, so that lifting a whole call is preferred to lifting from inside it.
  bool changed = false;
  std::unordered_set<const ir::Function*> called;
  for (ir::Function& function : boost::adaptors::reverse(module.functions())) {
    if (&function != &module.main() && !called.contains(&function)) continue;
    changed |= run(pass, module, function);
    function.for_each_call(
        [&](ir::ValueId id) { called.insert(&function.callee_of(function[id])); });
  }
  module.relist();
  return changed;
}

Runner::PassSet Runner::set_of(std::initializer_list<std::string_view> names) {
  PassSet set;
  for (const std::string_view name : names) set.set(index_of(pass_named(name)));
  return set;
}

void Runner::loop(ir::Module& module, ir::Function& function, PassSet chosen) {
  const std::span<const Pass> table = pass_table();
  static const PassSet finishing = set_of({"dead-code", "straightening"});
  static const auto woken_by = [] {
    std::array<PassSet, PassSet().size()> sets;
    for (const Pass& pass : pass_table()) {
      for (const Pass& other : pass_table())
        sets[index_of(pass)][index_of(other)] = wakes(pass, other);
    }
    return sets;
  }();
  static const PassSet looping = [] {
    PassSet set;
    for (const Pass& pass : pass_table()) set[index_of(pass)] = pass.when == Pass::When::loop;
    return set;
  }();
  static const std::size_t first_after_folding = index_of(pass_named("dead-code"));
  static const std::size_t constants = index_of(pass_named("constant-propagation"));
  chosen &= looping;
  // Those that have not run since a change that could give them work.
  PassSet pending = chosen;
  const auto run_pending = [&](std::size_t first, std::size_t end) {
    for (std::size_t i = first; i < end; ++i) {
      if (!pending[i]) continue;
      pending.reset(i);
      const bool had_constants_to_find = pending[constants];
      context.exposed_constant = table[i].role != Pass::Role::folds;
      if (!run(table[i], module, function)) continue;
      pending |= woken_by[i] & chosen;
      if (!context.exposed_constant) pending[constants] = had_constants_to_find;
    }
  };
  for (std::uint64_t round = 1; pending.any(); ++round) {
    if (round > usual_rounds && round * function.value_count() > work_allowance &&
        (chosen & ~finishing).any()) {
      if (context.trace)
        context.trace(concat("stopping short of a fixpoint after ", round - 1, " rounds"));
      pending &= chosen &= finishing;
    }
    // Folding mostly settles the second time, and then the other passes need only one look.
    run_pending(0, first_after_folding);
    run_pending(0, table.size());
  }
}

// A function settles before the sweep moves on, so one sweep carries a constant down, or an unused
// parameter up, through any depth of calls.
void Runner::sweep(ir::Module& module, Pass::When direction, PassSet chosen, Unsettled& unsettled) {
  const bool is_downward = direction == Pass::When::callers_first;
  // Going up, the calls to a function are in callers that the sweep has not yet touched.
  ir::FunctionMap<analysis::Calls> calls_to;
  for (ir::Function& function : module.functions()) {
    if (!is_downward) analysis::list_calls(function, calls_to);
  }
  const auto visit = [&](ir::Function& function) {
    const analysis::Calls& calls = calls_to[&function];
    if (calls.sites.empty() && &function != &module.main()) return;
    bool affects_callers = false;
    const auto settle_function = [&] {
      if (unsettled.erase(&function) == 0) return;
      loop(module, function, chosen);
      affects_callers |= update_summary(module, function);
    };
    if (!is_downward) settle_function();
    for (const Pass& pass : pass_table()) {
      if (pass.when != direction || !chosen[index_of(pass)] || calls.sites.empty() ||
          !run(pass, module, function, &calls)) {
        continue;
      }
      affects_callers = true;
      unsettled.insert(&function);
    }
    if (is_downward) {
      settle_function();
      analysis::list_calls(function, calls_to);
    }
    for (const analysis::Call& call : calls.sites) {
      if (affects_callers) unsettled.insert(call.caller);
    }
  };
  if (is_downward) {
    std::ranges::for_each(boost::adaptors::reverse(module.functions()), visit);
  } else {
    std::ranges::for_each(module.functions(), visit);
  }
  module.relist();
}

void Runner::loop(ir::Module& module, PassSet chosen) {
  if (module.function_count() == 1) return loop(module, module.main(), chosen);
  Unsettled unsettled;
  for (const ir::Function& function : module.functions()) unsettled.insert(&function);
  const auto is_unsettled = [&](const ir::Function& function) {
    return unsettled.contains(&function);
  };
  for (std::uint64_t round = 0;
       round < usual_rounds && std::ranges::any_of(module.functions(), is_unsettled); ++round) {
    sweep(module, Pass::When::callees_first, chosen, unsettled);
    sweep(module, Pass::When::callers_first, chosen, unsettled);
  }
}

void Runner::settle(ir::Module& module) { loop(module, enabled_); }

void Runner::tidy(ir::Module& module) {
  static const PassSet tidying = set_of({"copy-propagation", "constant-propagation",
                                         "value-numbering", "dead-code", "straightening"});
  loop(module, enabled_ & tidying);
}

bool Runner::optimize(ir::Module& module) {
  settle(module);
  bool is_unsettled = false;
  for (const Pass& pass : pass_table()) {
    if (!is_enabled(pass)) continue;
    if (pass.when == Pass::When::settled && run(pass, module)) settle(module);
    if (pass.when == Pass::When::last) is_unsettled |= run(pass, module);
  }
  return is_unsettled;
}

void Runner::optimize_fully(ir::Module& module) {
  for (std::uint64_t round = 0; round < usual_rounds && optimize(module); ++round) {
  }
}

void Runner::end(ir::Module& module) {
  module.relist();
  for (ir::Function& function : module.functions()) {
    Table<ir::ValueId> old_ids = ir::renumber(function);
    if (dump_) dump_->note_old_ids(function, std::move(old_ids));
    if (verifies_) ir::verify(function, ir::Form::ssa, "renumbering");
  }
  // The calls are now in an order that does not depend on the C++ compiler.
  module.relist();
}

}  // namespace shale::opt
