// The inputs and outputs of the main function. WGSL has no matrices among them, so each column is
// one, and a colour has four channels, so that it suits a target of any format.
#pragma once

#include "wgsl/globals.hpp"

namespace shale::wgsl {

/// The struct that the main function returns.
void declare_outputs(Text& out, const Globals& globals);
/// Its attributes, and its first line without the brace.
void print_main_signature(Text& out, const Globals& globals);

/// The identifier of one column, or that of a port that is no matrix.
std::string column_of(const Layout::Variable& port, unsigned column);
inline constexpr std::string_view clip_position = "clip_position";

}  // namespace shale::wgsl
