// Writes the steps of one compilation to a dump, with the remarks that its report needs.
#pragma once

#include "ir/remarks.hpp"
#include "opt/pass.hpp"
#include "support/dump_folder.hpp"

namespace shale::opt {

class DumpWriter {
 public:
  explicit DumpWriter(std::string path) : folder_(std::move(path)) {}

  /// The first step, which also says what the program's source files hold.
  void add_recorded(const ir::Module& module);
  /// Follows that with the copy that the passes work on, which is a step only if calls were
  /// inlined.
  void add_working_copy(const ir::Module& module);
  /// A step that is not a pass.
  void add_step(std::string_view name, const ir::Module& module);

  /// Returns the list for the reasons of a pass that is about to run on `function`.
  Reasons& begin_pass(const ir::Function& function);
  void add_pass(std::string_view name, const ir::Module& module, const ir::Function& function,
                const Table<ir::ValueId>& changes);

  /// After the last step: what each of a function's values was before it was renumbered.
  void note_old_ids(const ir::Function& function, Table<ir::ValueId> ids);
  void add_shader(std::string_view extension, std::string_view contents,
                  const ir::Origins& origins);

 private:
  void number_functions(const ir::Module& module);
  void write(std::string_view name, const ir::Module& module, std::string_view comments);

  DumpFolder folder_;
  /// As the latest step's text has them.
  ir::FunctionMap<std::uint32_t> function_numbers_;
  ir::FunctionMap<Table<ir::ValueId>> old_ids_;
  Reasons reasons_;
  ir::IdMap<ir::BlockId, ir::BlockId> orders_before_pass_;
};

}  // namespace shale::opt
