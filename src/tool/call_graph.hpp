#pragma once

#include <map>

#include "ir/printer.hpp"

namespace shale::tool {

/// Draws which functions call which, through Graphviz. Most steps leave that as it was.
class CallGraphs {
 public:
  /// The place of the module's drawing in `drawings`. Nothing if it has no calls, or too many.
  std::optional<std::size_t> add(const ir::Module& module, const ir::ModuleNumbers& numbers);

  /// As SVG. Each node has the title `fnN`.
  std::vector<std::string> drawings;

 private:
  std::map<std::string, std::size_t> places_;
};

}  // namespace shale::tool
