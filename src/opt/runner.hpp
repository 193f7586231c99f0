// Takes a module through the steps of compilation: chooses, verifies, times and dumps them.
#pragma once

#include <bitset>
#include <unordered_set>

#include "ir/inline.hpp"
#include "ir/verify.hpp"
#include "opt/dump_writer.hpp"
#include "shale/compile.hpp"

namespace shale::opt {

struct PassStatistics {
  std::string_view name;
  unsigned runs = 0, changes = 0;
  double seconds = 0;
};

class Runner {
 public:
  /// Where a dump goes in Options::dump_dir. The stages of a pair each get a folder.
  enum class Dump : std::uint8_t { directly, by_stage, never };
  /// Applies the environment to the options.
  Runner(const Options& options, Stage stage, Dump where = Dump::directly);

  enum class Calls : std::uint8_t { as_asked, inlined };
  /// A copy of a program's module in SSA form, without the calls that are to be inlined.
  ir::Module begin(const ir::Module& recorded, Calls calls = Calls::as_asked);
  /// Runs the enabled passes until none changes anything.
  void settle(ir::Module& module);
  /// Runs only the passes that tidy up after lowering, and cannot undo it.
  void tidy(ir::Module& module);
  /// Settles, then runs the passes that come once. Returns whether the last of those changed it.
  bool optimize(ir::Module& module);
  /// Also settles what the last passes leave, so that optimizing again changes nothing. That finds
  /// too little to be worth its time on the way to a shader.
  void optimize_fully(ir::Module& module);
  /// Renumbers.
  void end(ir::Module& module);
  /// Runs one pass, enabled or not.
  bool run(const Pass& pass, ir::Module& module);
  /// Verifies and dumps after a step that is not a pass. Returns `changed`.
  bool after(std::string_view step, ir::Module& module, bool changed = true);
  /// Takes a step that is not a pass in each function. Returns whether it changed any.
  template <class Step>
  bool in_each(std::string_view name, ir::Module& module, const Step& step) {
    bool changed = false;
    for (ir::Function& function : module.functions()) changed |= step(function);
    return after(name, module, changed);
  }
  [[nodiscard]] bool dumps() const { return dump_.has_value(); }
  /// Saves the finished shader in the dump, if there is one.
  void save_shader(std::string_view extension, std::string_view contents,
                   const ir::Origins& origins);

  /// Whatever the options and the environment have said.
  void enable_all_but(std::string_view pass) { enabled_ = ~set_of({pass}); }
  [[nodiscard]] bool is_enabled(const Pass& pass) const { return enabled_[index_of(pass)]; }
  [[nodiscard]] bool keeps_prints() const { return keeps_prints_; }

  Context context;
  /// If set, gets an entry for each row of the pass table.
  std::vector<PassStatistics>* statistics = nullptr;

 private:
  using PassSet = std::bitset<32>;
  static std::size_t index_of(const Pass& pass) {
    return static_cast<std::size_t>(&pass - pass_table().data());
  }
  static PassSet set_of(std::initializer_list<std::string_view> names);
  /// The functions that have changed, or whose callees have, since they last settled.
  using Unsettled = std::unordered_set<const ir::Function*>;

  void loop(ir::Module& module, PassSet chosen);
  void loop(ir::Module& module, ir::Function& function, PassSet chosen);
  void sweep(ir::Module& module, Pass::When direction, PassSet chosen, Unsettled& unsettled);
  bool run(const Pass& pass, ir::Module& module, ir::Function& function,
           const analysis::Calls* calls = nullptr);
  void open_dump_folder(const Options& options, Stage stage, std::string_view subfolder);

  PassSet enabled_;
  bool inlines_, verifies_, keeps_prints_;
  std::optional<DumpWriter> dump_;
};

}  // namespace shale::opt
