#include "ir/remarks.hpp"

#include "ir/scanner.hpp"
#include "support/diagnostics.hpp"

namespace shale::ir {
namespace {

constexpr std::string_view remark_marker = "#: ";

void begin_remark(std::string& out, std::string_view kind, Remarks::Subject subject) {
  const StatementId it = subject.statement;
  append_all(out, remark_marker, kind, " fn", subject.function, it.ends_block() ? " b" : " %",
             it.ends_block() ? raw(it.block()) : raw(it.value()), ' ');
}

Remarks::Subject read_remark_subject(Scanner& in) {
  const std::uint32_t function = in.reference("fn", max_values);
  if (in.accept('%')) return {function, ValueId{in.number(max_values)}};
  return {function, BlockId{in.reference("b", max_values)}};
}

void read_remark(Scanner& in, Remarks& remarks) {
  if (in.accept("source")) {
    remarks.sources.push_back({in.string(), in.string(), in.string()});
  } else if (in.accept("why")) {
    remarks.reasons.push_back({read_remark_subject(in), in.string()});
  } else {
    in.expect("emitted");
    remarks.destinations.push_back({read_remark_subject(in), {in.number(), in.number()}});
  }
}

}  // namespace

std::string print_remarks(const Remarks& remarks) {
  std::string out;
  for (const auto& [name, absolute_path, digest] : remarks.sources) {
    append_all(out, remark_marker, "source ", in_quotes(name), ' ', in_quotes(absolute_path), ' ',
               in_quotes(digest), '\n');
  }
  for (const auto& [subject, text] : remarks.reasons) {
    begin_remark(out, "why", subject);
    append_all(out, in_quotes(text), '\n');
  }
  for (const auto& [subject, bytes] : remarks.destinations) {
    begin_remark(out, "emitted", subject);
    append_all(out, bytes.begin, ' ', bytes.end, '\n');
  }
  return out;
}

Remarks parse_remarks(std::string_view text) {
  // The rest is blanked, so that an error has its place in the whole text.
  std::string uncommented;
  while (!text.empty()) {
    const std::string_view line = text.substr(0, text.find('\n'));
    if (line.starts_with(remark_marker))
      uncommented.append(remark_marker.size(), ' ').append(line.substr(remark_marker.size()));
    uncommented += '\n';
    text.remove_prefix(std::min(line.size() + 1, text.size()));
  }
  Remarks remarks;
  for (Scanner in(uncommented); in.next_line(); in.end_line()) read_remark(in, remarks);
  return remarks;
}

}  // namespace shale::ir
