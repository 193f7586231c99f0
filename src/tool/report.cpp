// Each step is compared with the one before it, statement by statement. A statement that has gone
// is shown before its value's new statement, or else after the nearest earlier one that is left.
#include "tool/report.hpp"

#include <graphviz/gvc.h>

#include <map>
#include <unordered_map>

#include "ir/dot.hpp"
#include "support/diagnostics.hpp"

namespace shale::tool {
namespace {

using namespace ir;

/// Graphviz's time grows much faster than the graph, so past these a step is shown as text.
constexpr std::size_t most_drawn_blocks = 120;
constexpr std::size_t most_drawn_rows = 600;
constexpr std::size_t most_listed_rows = 20'000;

enum class Change : std::uint8_t { kept, added, removed };

struct Row {
  std::string text, place;
  BlockId block;
  Change change = Change::kept;
  bool is_terminator = false;
};

std::vector<Row> rows_of(const Step& step) {
  const Function& function = step.parsed.module.main();
  const ModuleNumbers numbers(step.parsed.module);
  const Printer printer(numbers, function, step.parsed.labels.at(&function),
                        Printer::Spelling::names);
  const auto place = [&](Location location) {
    const CallSite site = function.site(location);
    if (site.file == nullptr) return std::string();
    const std::string_view path = site.file;
    return concat(path.substr(path.rfind('/') + 1), ':', site.line);
  };
  std::vector<Row> rows;
  for (const BlockId block : function.blocks()) {
    for (const ValueId id : function.instructions(block))
      rows.push_back({printer.statement(id), place(function.location(id)), block});
    if (std::string end = printer.terminator(block); !end.empty())
      rows.push_back({std::move(end), place(function[block].location), block, Change::kept, true});
  }
  return rows;
}

std::vector<Row> compare(const std::vector<Row>& before, std::vector<Row> after, BlockId entry) {
  std::unordered_map<std::string_view, std::vector<std::size_t>> unmatched;
  std::unordered_map<std::string_view, std::size_t> definitions;
  const auto label_of = [](std::string_view text) { return text.substr(0, text.find(':')); };
  for (std::size_t i = after.size(); i-- > 0;) {
    if (after[i].text.starts_with('%')) definitions[label_of(after[i].text)] = i;
    unmatched[after[i].text].push_back(i);
    after[i].change = Change::added;
  }
  // By the position in `after` that they come before.
  std::multimap<std::size_t, Row> removed;
  std::size_t position = 0;
  for (const Row& row : before) {
    if (std::vector<std::size_t>& twins = unmatched[row.text]; !twins.empty()) {
      after[twins.back()].change = Change::kept;
      position = twins.back() + 1;
      twins.pop_back();
      continue;
    }
    if (const auto found = definitions.find(label_of(row.text)); found != definitions.end()) {
      removed.emplace(found->second,
                      Row{row.text, row.place, after[found->second].block, Change::removed});
      position = found->second + 1;
      continue;
    }
    const bool follows_terminator =
        position > 0 && position < after.size() && after[position - 1].is_terminator;
    const BlockId block =
        position == 0 ? entry : after[follows_terminator ? position : position - 1].block;
    removed.emplace(position, Row{row.text, row.place, block, Change::removed});
  }
  std::vector<Row> merged;
  for (std::size_t i = 0; i <= after.size(); ++i) {
    for (auto [gone, end] = removed.equal_range(i); gone != end; ++gone)
      merged.push_back(gone->second);
    if (i < after.size()) merged.push_back(after[i]);
  }
  return merged;
}

const char* mark_of(const Row& row) {
  return row.change == Change::added ? "+ " : row.change == Change::removed ? "- " : "  ";
}

class Graphviz {
 public:
  Graphviz() : context_(gvContext()) {}
  Graphviz(const Graphviz&) = delete;
  Graphviz& operator=(const Graphviz&) = delete;
  ~Graphviz() { gvFreeContext(context_); }

  std::string to_svg(const std::string& dot) {
    const std::unique_ptr<Agraph_t, int (*)(Agraph_t*)> graph(agmemread(dot.c_str()), agclose);
    if (!graph || gvLayout(context_, graph.get(), "dot") != 0)
      throw Error("Graphviz could not lay out a graph");
    char* data = nullptr;
    unsigned length = 0;
    const bool is_drawn = gvRenderData(context_, graph.get(), "svg", &data, &length) == 0;
    const std::string svg = is_drawn ? std::string(data, length) : "";
    gvFreeRenderData(data);
    gvFreeLayout(context_, graph.get());
    if (!is_drawn) throw Error("Graphviz could not draw a graph as SVG");
    return svg.substr(svg.find("<svg"));
  }

 private:
  GVC_t* context_;
};

std::string as_graph(const Function& function, const std::vector<Row>& rows, Graphviz& graphviz) {
  IdMap<BlockId, std::string> tables(function.block_count());
  for (const Row& row : rows) {
    const char* colour = row.change == Change::added     ? "#d1f7d6"
                         : row.change == Change::removed ? "#ffdcd7"
                         : row.is_terminator             ? "#fff8c5"
                                                         : "#ffffff";
    append_all(tables[row.block], R"(<tr><td align="left" bgcolor=")", colour, "\">", mark_of(row),
               escape_markup(row.text), R"(</td><td align="right" bgcolor=")", colour,
               R"("><font color="#6e7781">   )", escape_markup(row.place), " </font></td></tr>");
  }
  for (const BlockId block : function.blocks()) {
    tables[block] = concat(
        R"(label=<<table border="1" cellborder="0" cellspacing="0" cellpadding="2" color="#57606a">)",
        R"(<tr><td align="left" colspan="2" bgcolor="#ddf4ff"><b>b)", function[block].order,
        "</b></td></tr>", tables[block], "</table>>");
  }
  return graphviz.to_svg(print_graph(function, "bgcolor=transparent", tables));
}

std::string as_text(const Function& function, const std::vector<Row>& rows) {
  std::string html =
      "<p class=note>This step is too large to draw, so it is shown as text.</p><pre>";
  BlockId block = BlockId::none;
  for (const Row& row : std::span(rows).first(std::min(rows.size(), most_listed_rows))) {
    if (std::exchange(block, row.block) != row.block)
      append_all(html, "<b>b", function[block].order, "</b>\n");
    if (row.change != Change::kept)
      append_all(html, "<span class=", row.change == Change::added ? "added" : "removed", '>');
    append_all(html, mark_of(row), escape_markup(row.text), "  <i>", escape_markup(row.place),
               "</i>", row.change != Change::kept ? "</span>" : "", '\n');
  }
  if (rows.size() > most_listed_rows)
    append_all(html, "and ", rows.size() - most_listed_rows, " more, which are in the dump\n");
  return html + "</pre>";
}

std::string as_lines(std::string_view text) {
  std::string html;
  for (std::size_t end = 0; !text.empty(); text.remove_prefix(std::min(end + 1, text.size()))) {
    end = std::min(text.find('\n'), text.size());
    append_all(html, escape_markup(text.substr(0, end)), '\n');
  }
  return html;
}

}  // namespace

std::string make_report(const Dump& dump, std::string_view title) {
  Graphviz graphviz;
  std::string body = concat("<title>", escape_markup(title), " - Shale</title>\n");
  std::vector<Row> before;
  for (const Step& step : dump.steps) {
    const Function& function = step.parsed.module.main();
    std::vector<Row> own = rows_of(step);
    const std::vector<Row> rows =
        &step == dump.steps.data() ? own : compare(before, own, function.entry());
    const bool is_drawn =
        function.block_count() <= most_drawn_blocks && rows.size() <= most_drawn_rows;
    append_all(body, "<section hidden data-name=\"", escape_markup(step.name),
               "\" data-size=", function.instruction_count(),
               " data-added=", std::ranges::count(rows, Change::added, &Row::change),
               " data-removed=", std::ranges::count(rows, Change::removed, &Row::change), ">\n",
               is_drawn ? as_graph(function, rows, graphviz) : as_text(function, rows),
               "</section>\n");
    before = std::move(own);
  }
  if (!dump.shader.empty())
    append_all(body, "<section hidden data-name=\"final shader\"><pre>", as_lines(dump.shader),
               "</pre></section>\n");

  std::string page =
#include "report_page.inc"
      ;
  constexpr std::string_view placeholder = "<!-- steps -->";
  return page.replace(page.find(placeholder), placeholder.size(), body);
}

}  // namespace shale::tool
