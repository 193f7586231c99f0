#include "opt/dump_writer.hpp"

#include <set>

#include "ir/print.hpp"
#include "support/files.hpp"

namespace shale::opt {

void DumpWriter::number_functions(const ir::Module& module) {
  function_numbers_.clear();
  for (const ir::Function& function : module.functions())
    function_numbers_.emplace(&function, ir::size_of(function_numbers_));
}

void DumpWriter::write(std::string_view name, const ir::Module& module, std::string_view comments) {
  const std::string title = folder_.next_title(name);
  folder_.add_step(
      title, ir::print_dot(module, ir::Labelling::ids, title),
      ir::print_text(module, ir::Labelling::ids, detail::host_bindings(), ir::Texels::left_out)
          .append(comments));
}

void DumpWriter::add_recorded(const ir::Module& module) {
  std::set<std::string> names;
  for (const ir::Function& function : module.functions()) {
    for (const ir::FileId id : function.files.ids()) names.insert(function.files[id]);
  }
  ir::Remarks remarks;
  for (const std::string& name : names) {
    if (const std::optional<std::string> text = read_source_file(name)) {
      remarks.sources.push_back(
          {name, from_path(std::filesystem::absolute(to_path(name))), digest(*text)});
    }
  }
  number_functions(module);
  write("recorded", module, ir::print_remarks(remarks));
}

void DumpWriter::add_working_copy(const ir::Module& module) {
  const bool has_inlined = module.function_count() < function_numbers_.size();
  has_inlined ? add_step("inlining", module) : number_functions(module);
}

void DumpWriter::add_step(std::string_view name, const ir::Module& module) {
  number_functions(module);
  write(name, module, {});
}

Reasons& DumpWriter::begin_pass(const ir::Function& function) {
  orders_before_pass_ = ir::IdMap<ir::BlockId, ir::BlockId>(function.block_count());
  for (const ir::BlockId block : function.blocks())
    orders_before_pass_[block] = ir::BlockId{function[block].order};
  reasons_.clear();
  return reasons_;
}

void DumpWriter::add_pass(std::string_view name, const ir::Module& module,
                          const ir::Function& function, const Table<ir::ValueId>& changes) {
  // A sweep leaves behind the functions that are no longer called, until it has ended.
  const ir::Module in_use(module.entry, module.shared_main());
  number_functions(in_use);
  const auto number = function_numbers_.find(&function);
  if (number == function_numbers_.end()) return write(name, in_use, {});

  std::string comments = concat("# changed in fn", number->second, ':');
  for (const ir::ValueId id : changes) append_all(comments, " %", raw(id));
  ir::Remarks remarks;
  for (auto& [statement, text] : reasons_) {
    if (statement.ends_block()) {
      if (!orders_before_pass_.contains(statement.block())) continue;  // the pass made it
      statement = orders_before_pass_[statement.block()];
    }
    remarks.reasons.push_back({{number->second, statement}, std::move(text)});
  }
  write(name, in_use, concat(comments, '\n', ir::print_remarks(remarks)));
}

void DumpWriter::note_old_ids(const ir::Function& function, Table<ir::ValueId> ids) {
  old_ids_[&function] = std::move(ids);
}

void DumpWriter::add_shader(std::string_view extension, std::string_view contents,
                            const ir::Origins& origins) {
  ir::Remarks remarks;
  for (auto [bytes, function, statement] : origins) {
    // Renumbering makes each block's id its order.
    if (!statement.ends_block()) statement = old_ids_.at(function)[raw(statement.value())];
    remarks.destinations.push_back({{function_numbers_.at(function), statement}, bytes});
  }
  folder_.add_shader(extension, contents, ir::print_remarks(remarks));
}

}  // namespace shale::opt
