#include "shale/debug.hpp"

#include "eval/printing.hpp"
#include "record/objects.hpp"

namespace shale::detail {
namespace {

/// Appends a placeholder for each column of `object`, in brackets if there are several.
void expand(Object object, std::string& format, std::vector<const Handle*>& columns) {
  const std::uint32_t count = is_leaf(object) ? object.shape->type.columns : object.shape->count;
  const bool is_list = !is_leaf(object) || count > 1;
  if (is_list) format += '[';
  for (std::uint32_t i = 0; i < count; ++i) {
    if (i > 0) format += ", ";
    if (is_leaf(object)) {
      format += "{}";
      columns.push_back(&column_of(object, i));
    } else {
      expand(child_of(object, i), format, columns);
    }
  }
  if (is_list) format += ']';
}

void emit_print(const std::string& format, const std::vector<const Handle*>& columns,
                CallSite site) {
  if (Recorder* recorder = recorder_at(site)) {
    std::vector<ir::Operand> operands;
    operands.reserve(columns.size());
    for (const Handle* column : columns) operands.push_back(recorder->read(*column));
    ++recorder->operations;
    const ir::MessageId message =
        recorder->function.messages.intern(std::make_shared<const std::string>(format));
    recorder->builder.emit({Op::print, ir::no_type, raw(message)}, operands);
  } else if (thread_state.jump == ThreadState::Pending::none) {
    std::vector<ir::Constant> values;
    values.reserve(columns.size());
    for (const Handle* column : columns) values.push_back(host_read(*column));
    eval::print_line(site, eval::describe_invocation(Stage::none, nullptr), format, values);
  }
}

}  // namespace

void print(const Format& format, Objects values) {
  recorder_at(format.site);
  if (const std::size_t wanted = eval::count_placeholders(format.text); wanted != values.size()) {
    fail_here(concat("this format has ", wanted, " {}, but debug_print was given ", values.size(),
                     " values."));
  }
  std::string expanded;
  std::vector<const Handle*> columns;
  const Object* next = values.begin();
  eval::scan_format(
      format.text, [&](char c) { expanded.append(c == '{' || c == '}' ? 2 : 1, c); },
      [&] { expand(*next++, expanded, columns); });
  emit_print(expanded, columns, format.site);
}

void check(const Arg<bool, 1>& condition, const char* spelling) {
  std::string format = "assertion failed: ";
  for (const char c : std::string_view(spelling)) format.append(c == '{' || c == '}' ? 2 : 1, c);
  Recorder* recorder = recorder_at(condition.site);
  if (recorder == nullptr) {
    if (host_read(condition).bits[0] == 0) emit_print(format, {}, condition.site);
    return;
  }
  recorder->builder.begin_if(-recorder->read(condition));
  emit_print(format, {}, condition.site);
  recorder->builder.begin_else();
  recorder->builder.end_if();
}

}  // namespace shale::detail
