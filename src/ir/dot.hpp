// The parts of print_dot that other views of a module need.
#pragma once

#include <string>

#include "ir/printer.hpp"

namespace shale::ir {

/// A whole graph, around nodes and edges.
std::string as_digraph(std::string_view attributes, std::string_view contents);
/// A node for each function, and an edge to each that it calls.
std::string print_calls(const Module& module, const ModuleNumbers& numbers);

/// As in `fn2 "shade" (vec3 normal, float) -> (vec4)`. Long lists are cut short.
std::string heading_of(const Function& function, const ModuleNumbers& numbers);

}  // namespace shale::ir
