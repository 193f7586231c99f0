#include "eval/printing.hpp"

#include "support/diagnostics.hpp"

namespace shale::eval {
namespace {

void append_value(std::string& out, const ir::Constant& value) {
  if (value.type.rows > 1) out += '(';
  for (unsigned i = 0; i < value.type.rows; ++i) {
    if (i > 0) out += ", ";
    switch (value.type.scalar) {
      case ScalarType::f32:
        append_float(out, value.as_float(i));
        if (out.ends_with(".0")) out.resize(out.size() - 2);
        break;
      case ScalarType::i32: append(out, value.as_int(i)); break;
      case ScalarType::u32: append(out, value.bits[i]); break;
      case ScalarType::boolean: out += value.bits[i] != 0 ? "true" : "false"; break;
    }
  }
  if (value.type.rows > 1) out += ')';
}

}  // namespace

std::size_t count_placeholders(std::string_view format) {
  std::size_t count = 0;
  scan_format(format, [](char) {}, [&] { ++count; });
  return count;
}

std::string describe_invocation(Stage stage, const std::uint32_t* id) {
  if (stage == Stage::fragment) return concat("pixel (", id[0], ", ", id[1], ')');
  if (stage == Stage::compute) return concat("invocation (", id[0], ", ", id[1], ", ", id[2], ')');
  return "host";
}

void print_line(CallSite site, std::string_view invocation, std::string_view format,
                std::span<const ir::Constant> values) {
  std::string line = concat(prefix_for(site), invocation, ": ");
  std::size_t next = 0;
  scan_format(
      format, [&](char c) { line += c; },
      [&] {
        if (next < values.size()) append_value(line, values[next++]);
      });
  report_print(line);
}

}  // namespace shale::eval
