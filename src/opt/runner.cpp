#include "opt/runner.hpp"

#include <unistd.h>

#include <atomic>
#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <filesystem>

#include "ir/print.hpp"
#include "ir/ssa.hpp"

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
  }
  return true;
}

}  // namespace

void Context::send(const ir::Function& function, ir::ValueId id, const std::string& what) const {
  trace(concat(prefix_for(function.site(id)), pass_name, ": %", raw(id), " (",
               ir::info(function[id].op).name, "): ", what));
}

void Context::send(const ir::Function& function, ir::BlockId id, const std::string& what) const {
  trace(concat(prefix_for(function.site(function[id].location)), pass_name, ": b",
               function[id].order, ": ", what));
}

Runner::Runner(const Options& options, Stage stage, Dump where)
    : verifies_(switched("SHALE_VERIFY", options.verify)),
      keeps_prints_(switched("SHALE_DEBUG", options.debug)) {
  const int level = chosen_level(options);
  for (const Pass& pass : pass_table()) enabled_[index_of(pass)] = pass.level <= level;
  for (const std::string& name : options.disabled) enabled_.reset(index_of(pass_named(name)));
  for (std::string_view rest = environment("SHALE_DISABLE"); !rest.empty();) {
    const std::string_view name = rest.substr(0, rest.find_first_of(", "));
    if (!name.empty()) enabled_.reset(index_of(pass_named(name)));
    rest.remove_prefix(std::min(name.size() + 1, rest.size()));
  }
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
  namespace fs = std::filesystem;
  static std::atomic<unsigned> programs_dumped{0};
  if (!options.dump_dir.empty()) {
    dump_folder_.emplace(fs::path(options.dump_dir) / subfolder);
  } else if (const std::string_view root = environment("SHALE_DUMP"); !root.empty()) {
    dump_folder_.emplace(
        fs::path(root) /
        concat(getpid(), '-', three_digits(programs_dumped++), '-',
               stage == Stage::none ? "program" : ir::stage_names[ir::raw(stage)]));
  }
}

void Runner::save_shader(std::string_view extension, std::string_view contents) const {
  if (dump_folder_) dump_folder_->add_shader(extension, contents);
}

void Runner::dump(std::string_view step, const ir::Function& function) {
  if (!dump_folder_) return;
  const std::string title = dump_folder_->next_title(step);
  const ir::Labels labels = ir::id_labels(function);
  dump_folder_->add_step(
      title, ir::print_dot(function, labels, title),
      ir::print_text(function, labels, detail::host_bindings(), ir::Texels::left_out));
}

bool Runner::after(std::string_view step, ir::Function& function, bool changed) {
  if (verifies_) ir::verify(function, ir::Form::ssa, step);
  function.link();
  if (changed) dump(step, function);
  return changed;
}

ir::Function Runner::begin(const ir::Function& recorded) {
  if (verifies_) ir::verify(recorded, ir::Form::recorded, "recording");
  dump("recorded", recorded);
  ir::Function function = recorded.copy_with_room();
  if (!keeps_prints_) ir::remove_prints(function);
  after("ssa", function, ir::to_ssa(function));
  return function;
}

bool Runner::run(const Pass& pass, ir::Function& function) {
  if (!has_what_it_needs(pass, function)) return false;
  context.pass_name = pass.name;
  if (statistics == nullptr) return after(pass.name, function, pass.run(function, context));
  const auto start = std::chrono::steady_clock::now();
  const bool changed = pass.run(function, context);
  statistics->resize(pass_table().size());
  PassStatistics& entry = (*statistics)[index_of(pass)];
  entry.name = pass.name;
  entry.seconds += std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
  ++entry.runs;
  entry.changes += changed ? 1 : 0;
  return after(pass.name, function, changed);
}

Runner::PassSet Runner::set_of(std::initializer_list<std::string_view> names) {
  PassSet set;
  for (const std::string_view name : names) set.set(index_of(pass_named(name)));
  return set;
}

void Runner::loop(ir::Function& function, PassSet chosen) {
  const std::span<const Pass> table = pass_table();
  static const PassSet finishing = set_of({"dead-code", "straightening"});
  PassSet reshaping;
  for (const Pass& pass : table) {
    if (pass.when != Pass::When::loop) chosen.reset(index_of(pass));
    reshaping[index_of(pass)] = chosen[index_of(pass)] && pass.role == Pass::Role::reshapes;
  }
  // Those that have not run since a change that could give them work.
  PassSet pending = chosen;
  for (std::uint64_t round = 1; pending.any(); ++round) {
    if (round > usual_rounds && round * function.value_count() > work_allowance &&
        (chosen & ~finishing).any()) {
      if (context.trace)
        context.trace(concat("stopping short of a fixpoint after ", round - 1, " rounds"));
      for (PassSet* set : {&chosen, &reshaping, &pending}) *set &= finishing;
    }
    for (std::size_t i = 0; i < table.size(); ++i) {
      if (!pending[i]) continue;
      pending.reset(i);
      if (run(table[i], function))
        pending |= table[i].role == Pass::Role::sweeps ? reshaping : chosen;
    }
  }
}

void Runner::settle(ir::Function& function) { loop(function, enabled_); }

void Runner::tidy(ir::Function& function) {
  static const PassSet tidying = set_of({"copy-propagation", "constant-propagation",
                                         "value-numbering", "dead-code", "straightening"});
  loop(function, enabled_ & tidying);
}

bool Runner::optimize(ir::Function& function) {
  settle(function);
  bool is_unsettled = false;
  for (const Pass& pass : pass_table()) {
    if (!is_enabled(pass)) continue;
    if (pass.when == Pass::When::settled && run(pass, function)) settle(function);
    if (pass.when == Pass::When::last) is_unsettled |= run(pass, function);
  }
  return is_unsettled;
}

void Runner::optimize_fully(ir::Function& function) {
  for (std::uint64_t round = 0; round < usual_rounds && optimize(function); ++round) {
  }
}

void Runner::end(ir::Function& function) {
  ir::renumber(function);
  if (verifies_) ir::verify(function, ir::Form::ssa, "renumbering");
}

}  // namespace shale::opt
