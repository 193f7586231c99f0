// Draws the control-flow graph for Graphviz.
#include "ir/dot.hpp"

#include <boost/graph/depth_first_search.hpp>
#include <boost/range/iterator_range.hpp>

#include "ir/graph.hpp"
#include "ir/printer.hpp"
#include "support/diagnostics.hpp"
#include "support/text.hpp"

namespace shale::ir {
namespace {

std::string edge_attributes(const Function& function, Edge edge) {
  const Block& from = function[edge.from];
  if (from.exit == Exit::open_if) {
    return edge.to == from.successors[0] ? R"(label=" true" color="#1a7f37" fontcolor="#1a7f37")"
                                         : R"(label=" false" color="#cf222e" fontcolor="#cf222e")";
  }
  if (from.jump == Jump::break_loop) return R"(label=" break")";
  if (function[edge.to].order <= from.order) {
    return concat("label=\" ", from.jump == Jump::continue_loop ? "continue" : "repeat",
                  R"(" style=dashed color="#0969da" fontcolor="#0969da")");
  }
  return from.exit == Exit::open_loop ? R"(label=" enter")" : "";
}

struct ReachRecorder : boost::default_dfs_visitor {
  explicit ReachRecorder(IdMap<BlockId, bool>& flags) : reached(&flags) {}
  void discover_vertex(BlockId block, const Function& /*graph*/) const { (*reached)[block] = true; }
  IdMap<BlockId, bool>* reached;
};

IdMap<BlockId, bool> reachable_blocks(const Function& function) {
  IdMap<BlockId, bool> reached(function.block_count());
  std::vector<boost::default_color_type> colours(num_vertices(function));
  boost::depth_first_visit(
      function, function.entry(), ReachRecorder(reached),
      boost::make_iterator_property_map(colours.begin(), BlockOrder{&function}));
  return reached;
}

}  // namespace

std::string escape_markup(std::string_view text) {
  std::string out;
  std::string valid = as_utf8(text);
  // XML has no U+FFFE or U+FFFF either.
  for (std::size_t at = 0; (at = valid.find("\xEF\xBF", at)) != std::string::npos; at += 3) {
    if (valid[at + 2] == '\xBE' || valid[at + 2] == '\xBF') valid[at + 2] = '\xBD';
  }
  for (const char c : valid) {
    switch (c) {
      case '&': out += "&amp;"; break;
      case '<': out += "&lt;"; break;
      case '>': out += "&gt;"; break;
      case '"': out += "&quot;"; break;
      // Graphviz expands \N and its kin even here.
      case '\\': out += "&#x2216;"; break;
      default: out += static_cast<unsigned char>(c) < 0x20 ? ' ' : c;
    }
  }
  return out;
}

std::string print_graph(const Function& function, std::string_view graph_attributes,
                        const IdMap<BlockId, std::string>& block_attributes) {
  std::string out =
      concat("digraph shale {\n  graph [fontname=\"Helvetica\" nodesep=0.4 ranksep=0.35 ",
             graph_attributes, "]\n  node [shape=plain fontname=\"Courier\" fontsize=11]\n",
             "  edge [fontname=\"Helvetica\" fontsize=10 arrowsize=0.7]\n");
  for (const BlockId block : boost::make_iterator_range(vertices(function))) {
    append_all(out, "  b", function[block].order, " [", block_attributes[block], "]\n");
    for (const Edge edge : boost::make_iterator_range(out_edges(block, function))) {
      append_all(out, "  b", function[edge.from].order, " -> b", function[edge.to].order, " [",
                 edge_attributes(function, edge), "]\n");
    }
  }
  return out + "}\n";
}

std::string print_dot(const Module& module, Labelling labelling, std::string_view title) {
  const Function& function = module.main();
  const Labels labels = labels_of(function, labelling);
  const ModuleNumbers numbers(module);
  const Printer printer(numbers, function, labels, Printer::Spelling::names);
  const IdMap<BlockId, bool> reached = reachable_blocks(function);
  IdMap<BlockId, std::string> attributes(function.block_count());
  for (const BlockId block : function.blocks()) {
    std::string& out = attributes[block];
    append_all(
        out,
        R"(label=<<table border="1" cellborder="0" cellspacing="0" cellpadding="2" color="#57606a">)",
        R"(<tr><td align="left" bgcolor=")", reached[block] ? "#ddf4ff" : "#eaeef2", R"("><b>b)",
        function[block].order, reached[block] ? "" : " (unreachable)", "</b></td></tr>");
    const auto row = [&](const std::string& text, const char* colour) {
      append_all(out, "\n    <tr><td align=\"left\"", colour, '>', escape_markup(text),
                 "</td></tr>");
    };
    for (const ValueId id : function.instructions(block)) row(printer.statement(id), "");
    if (const std::string end = printer.terminator(block); !end.empty())
      row(end, R"( bgcolor="#fff8c5")");
    out += "</table>>";
  }
  return print_graph(function, concat("labelloc=t label=<", escape_markup(title), " >"),
                     attributes);
}

}  // namespace shale::ir
