// Takes one function through the steps of compilation: chooses, verifies, times and dumps them.
#pragma once

#include <bitset>

#include "ir/verify.hpp"
#include "opt/pass.hpp"
#include "shale/compile.hpp"
#include "support/dump_folder.hpp"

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

  /// A copy of a program's function in SSA form.
  ir::Function begin(const ir::Function& recorded);
  /// Runs the enabled passes until none changes anything.
  void settle(ir::Function& function);
  /// Runs only the passes that tidy up after lowering, and cannot undo it.
  void tidy(ir::Function& function);
  /// Settles, then runs the passes that come once. Returns whether the last of those changed it.
  bool optimize(ir::Function& function);
  /// Also settles what the last passes leave, so that optimizing again changes nothing. That finds
  /// too little to be worth its time on the way to a shader.
  void optimize_fully(ir::Function& function);
  /// Renumbers.
  void end(ir::Function& function);
  /// Runs one pass, enabled or not.
  bool run(const Pass& pass, ir::Function& function);
  /// Verifies and dumps after a step that is not a pass. Returns `changed`.
  bool after(std::string_view step, ir::Function& function, bool changed = true);
  /// Saves the finished shader beside the dumps.
  void save_shader(std::string_view extension, std::string_view contents) const;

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
  void loop(ir::Function& function, PassSet chosen);
  void open_dump_folder(const Options& options, Stage stage, std::string_view subfolder);
  void dump(std::string_view step, const ir::Function& function);

  PassSet enabled_;
  bool verifies_, keeps_prints_;
  std::optional<DumpFolder> dump_folder_;
};

}  // namespace shale::opt
