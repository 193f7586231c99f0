// The parts of print_dot that other views of a function need.
#pragma once

#include <string>

#include "ir/module.hpp"

namespace shale::ir {

/// A graph whose blocks have the given attributes.
std::string print_graph(const Function& function, std::string_view graph_attributes,
                        const IdMap<BlockId, std::string>& block_attributes);
/// Makes text safe in HTML, and so in Graphviz's HTML-like labels.
std::string escape_markup(std::string_view text);

}  // namespace shale::ir
