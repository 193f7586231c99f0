#include "tool/report.hpp"

#include <graphviz/gvc.h>

#include <unordered_map>

#include "ir/dot.hpp"
#include "support/diagnostics.hpp"
#include "tool/comparison.hpp"

namespace shale::tool {
namespace {

using namespace ir;

/// Graphviz's time grows much faster than the graph, so past these a function is shown as text.
constexpr std::size_t most_drawn_blocks = 120;
constexpr std::size_t most_drawn_rows = 600;
constexpr std::size_t most_drawn_calls = 300;
constexpr std::size_t most_listed_rows = 20'000;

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

std::string as_graph(const Function& function, const std::vector<Row>& rows) {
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
  return as_digraph("bgcolor=transparent", print_blocks(function, "", tables));
}

std::string as_text(const Function& function, const std::vector<Row>& rows) {
  std::string html =
      "<p class=note>This function is too large to draw, so it is shown as text.</p><pre>";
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

struct Counts {
  std::size_t added = 0, removed = 0, rewritten = 0;
};

Counts count_changes(std::span<const FunctionChanges> functions) {
  Counts counts;
  for (const FunctionChanges& each : functions) {
    for (const Row& row : each.rows) {
      if (row.change == Change::added) ++(row.is_rewrite ? counts.rewritten : counts.added);
      if (row.change == Change::removed && !row.is_rewrite) ++counts.removed;
    }
  }
  return counts;
}

class StepWriter {
 public:
  explicit StepWriter(std::string& out) : out_(out) {}

  void write(const Step& step) {
    const Module& module = step.parsed.module;
    const std::vector<FunctionChanges> functions = comparer_.advance(step);
    std::size_t size = 0;
    for (const Function& function : module.functions()) size += function.instruction_count();
    std::unordered_set<const Function*> changed;
    std::string_view where;
    for (const FunctionChanges& each : functions) {
      if (!each.is_changed || each.function == nullptr) continue;
      changed.insert(each.function);
      where = each.title;
    }
    if (changed.size() != 1 || functions.size() == 1) where = "";
    const Counts counts = count_changes(functions);
    append_all(out_, "<section hidden data-name=\"", escape_markup(step.name),
               "\" data-size=", size, " data-added=", counts.added,
               " data-removed=", counts.removed, " data-rewritten=", counts.rewritten,
               " data-where=\"", escape_markup(where), "\">\n");
    if (functions.size() == 1) {
      write_body(functions[0]);
    } else {
      write_calls(module, changed);
      for (const FunctionChanges& each : functions)
        write_function(each, each.is_changed || changed.empty());
    }
    out_ += "</section>\n";
  }

 private:
  enum class Source : std::uint8_t { dot, html };

  /// Most functions stay as they were at most steps, so the page copies a view that it has.
  void write_view(std::string source, Source kind) {
    const auto [entry, is_new] = views_.try_emplace(std::move(source), views_.size());
    append_all(out_, is_new ? "<div id=view" : "<div data-same=view", entry->second, '>');
    if (is_new) out_ += kind == Source::dot ? graphviz_.to_svg(entry->first) : entry->first;
    out_ += "</div>\n";
  }

  void write_calls(const Module& module, const std::unordered_set<const Function*>& changed) {
    std::size_t edges = 0;
    for (const Function& function : module.functions()) edges += function.callees.size();
    if (edges == 0 || edges > most_drawn_calls) return;
    write_view(as_digraph("bgcolor=transparent rankdir=LR nodesep=0.15",
                          print_calls(module, comparer_.numbers(), changed)),
               Source::dot);
  }

  void write_function(const FunctionChanges& it, bool is_open) {
    if (it.function == nullptr)
      return append_all(out_, "<p class=\"gone removed\">", escape_markup(it.heading),
                        " has gone</p>\n");
    append_all(out_, is_open ? "<details open>" : "<details>", "<summary>",
               escape_markup(it.heading));
    const auto [added, removed, rewritten] = count_changes({&it, 1});
    if (added > 0) append_all(out_, " <span class=added>+", added, "</span>");
    if (removed > 0) append_all(out_, " <span class=removed>&minus;", removed, "</span>");
    if (rewritten > 0) append_all(out_, " <span class=rewritten>~", rewritten, "</span>");
    out_ += "</summary>\n";
    write_body(it);
    out_ += "</details>\n";
  }

  void write_body(const FunctionChanges& it) {
    if (it.function->block_count() <= most_drawn_blocks && it.rows.size() <= most_drawn_rows) {
      write_view(as_graph(*it.function, it.rows), Source::dot);
    } else {
      write_view(as_text(*it.function, it.rows), Source::html);
    }
  }

  std::string& out_;
  Comparer comparer_;
  Graphviz graphviz_;
  std::unordered_map<std::string, std::size_t> views_;
};

}  // namespace

std::string make_report(const Dump& dump, std::string_view title) {
  std::string body = concat("<title>", escape_markup(title), dump.language.empty() ? "" : ", ",
                            escape_markup(dump.language), " - Shale</title>\n");
  StepWriter writer(body);
  for (const Step& step : dump.steps) writer.write(step);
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
