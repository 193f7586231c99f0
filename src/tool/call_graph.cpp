#include "tool/call_graph.hpp"

#include <graphviz/gvc.h>

#include "ir/dot.hpp"
#include "shale/error.hpp"

namespace shale::tool {
namespace {

/// Graphviz's time grows much faster than the graph.
constexpr std::size_t most_drawn_calls = 300;

std::string to_svg(const std::string& dot) {
  static const std::unique_ptr<GVC_t, int (*)(GVC_t*)> context(gvContext(), gvFreeContext);
  const std::unique_ptr<Agraph_t, int (*)(Agraph_t*)> graph(agmemread(dot.c_str()), agclose);
  if (!graph || gvLayout(context.get(), graph.get(), "dot") != 0)
    throw Error("Graphviz could not lay out a graph");
  char* data = nullptr;
  unsigned length = 0;
  const bool is_drawn = gvRenderData(context.get(), graph.get(), "svg", &data, &length) == 0;
  const std::string svg = is_drawn ? std::string(data, length) : "";
  gvFreeRenderData(data);
  gvFreeLayout(context.get(), graph.get());
  if (!is_drawn) throw Error("Graphviz could not draw a graph as SVG");
  return svg.substr(svg.find("<svg"));
}

}  // namespace

std::optional<std::size_t> CallGraphs::add(const ir::Module& module,
                                           const ir::ModuleNumbers& numbers) {
  std::size_t edges = 0;
  for (const ir::Function& function : module.functions()) edges += function.callees.size();
  if (edges == 0 || edges > most_drawn_calls) return std::nullopt;
  const auto [entry, is_new] =
      places_.try_emplace(ir::as_digraph("bgcolor=transparent rankdir=LR nodesep=0.15",
                                         ir::print_calls(module, numbers)),
                          drawings.size());
  if (is_new) drawings.push_back(to_svg(entry->first));
  return entry->second;
}

}  // namespace shale::tool
