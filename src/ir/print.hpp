// Writes a module as text, and the same statements as a Graphviz graph.
#pragma once

#include <string>

#include "ir/module.hpp"

namespace shale::ir {

inline constexpr std::uint32_t text_version = 2;

enum class Labelling : std::uint8_t {
  /// Counts each function's values from 0, so that equal functions print equally.
  dense,
  /// Gives every statement its id, which stays the same from one pass to the next.
  ids
};
enum class Texels : std::uint8_t { included, left_out };

std::string print_text(const Module& module, Labelling labelling, const Bindings& bindings,
                       Texels texels);

/// Labels edges and shows each statement. The functions must be linked.
std::string print_dot(const Module& module, Labelling labelling, std::string_view title);

}  // namespace shale::ir
