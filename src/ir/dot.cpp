// Draws control flow and calls for Graphviz.
#include "ir/dot.hpp"

#include <boost/graph/depth_first_search.hpp>
#include <boost/range/iterator_range.hpp>
#include <map>

#include "ir/graph.hpp"
#include "support/diagnostics.hpp"
#include "support/text.hpp"

namespace shale::ir {
namespace {

/// Makes text safe in Graphviz's HTML-like labels.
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

IdMap<BlockId, std::string> tables_of(const Function& function, const Printer& printer) {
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
  return attributes;
}

/// A function's blocks and edges. The name of each node starts with `prefix`.
std::string print_blocks(const Function& function, std::string_view prefix,
                         const IdMap<BlockId, std::string>& block_attributes) {
  const auto node = [&](BlockId block) { return concat(prefix, 'b', function[block].order); };
  std::string out;
  for (const BlockId block : boost::make_iterator_range(vertices(function))) {
    append_all(out, "  ", node(block), " [", block_attributes[block], "]\n");
    for (const Edge edge : boost::make_iterator_range(out_edges(block, function))) {
      append_all(out, "  ", node(edge.from), " -> ", node(edge.to), " [",
                 edge_attributes(function, edge), "]\n");
    }
  }
  return out;
}

std::string list_of(const std::vector<Port>& ports, const std::vector<const std::string*>& names) {
  constexpr std::size_t longest = 80;
  std::string list;
  for (std::size_t i = 0; i < ports.size() && list.size() <= longest; ++i) {
    const bool has_value_name = ports[i].name.empty() && i < names.size() && names[i] != nullptr;
    const std::string& name = has_value_name ? *names[i] : ports[i].name;
    append_all(list, i > 0 ? ", " : "", type_name(ports[i].type), name.empty() ? "" : " ", name);
  }
  return concat('(', list.substr(0, longest), list.size() > longest ? "...)" : ")");
}

std::string as_cluster(std::string_view name, std::string_view label, std::string_view contents) {
  return concat("subgraph cluster_", name, R"( {
  graph [style=rounded color="#afb8c1" margin=12 labeljust=l fontsize=12 label=<<b>)",
                escape_markup(label), "</b>>]\n", contents, "}\n");
}

}  // namespace

std::string heading_of(const Function& function, const ModuleNumbers& numbers) {
  return concat(numbers.title_of(function), ' ',
                list_of(function.inputs, parameter_names(function)), " -> ",
                list_of(function.outputs, {}));
}

std::string as_digraph(std::string_view attributes, std::string_view contents) {
  return concat("digraph shale {\n  graph [fontname=\"Helvetica\" nodesep=0.4 ranksep=0.35 ",
                attributes, "]\n  node [shape=plain fontname=\"Courier\" fontsize=11]\n",
                "  edge [fontname=\"Helvetica\" fontsize=10 arrowsize=0.7]\n", contents, "}\n");
}

std::string print_calls(const Module& module, const ModuleNumbers& numbers) {
  std::string out;
  for (const Function& function : module.functions()) {
    append_all(
        out, "  fn", numbers.of(function),
        R"( [shape=box style="rounded,filled" height=0.3 color="#57606a" fillcolor="#ddf4ff" label=<)",
        escape_markup(numbers.title_of(function)), &function == &module.main() ? " (main)" : "",
        ">]\n");
    std::map<std::uint32_t, std::uint32_t> calls_of;
    function.for_each_call(
        [&](ValueId call) { ++calls_of[numbers.of(function.callee_of(function[call]))]; });
    for (const auto& [callee, count] : calls_of) {
      append_all(out, "  fn", numbers.of(function), " -> fn", callee,
                 count > 1 ? concat(" [label=\" ", count, " calls\"]") : "", '\n');
    }
  }
  return out;
}

std::string print_dot(const Module& module, Labelling labelling, std::string_view title) {
  const ModuleNumbers numbers(module);
  const bool has_calls = module.function_count() > 1;
  std::string contents;
  if (has_calls) contents = as_cluster("calls", "Calls", print_calls(module, numbers));
  for (const Function& function : module.functions()) {
    const Labels labels = labels_of(function, labelling);
    const IdMap<BlockId, std::string> tables =
        tables_of(function, Printer(numbers, function, labels, Printer::Spelling::names));
    const std::string name = concat("fn", numbers.of(function));
    contents += has_calls || !function.name.empty()
                    ? as_cluster(name, heading_of(function, numbers),
                                 print_blocks(function, name + '_', tables))
                    : print_blocks(function, "", tables);
  }
  return as_digraph(concat("labelloc=t label=<", escape_markup(title), " >"), contents);
}

}  // namespace shale::ir
