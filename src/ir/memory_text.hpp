// Blocks and storage buffers in IR text. The grammar is in docs/ir.md.
#pragma once

#include "ir/print.hpp"

namespace shale::ir {

struct ParseState;

/// Each writes one line.
void print_block(std::string& out, std::size_t number, const Memory& block,
                 const Bindings& bindings);
void print_buffer(std::string& out, std::size_t number, Memory& buffer, const Bindings& bindings,
                  Texels contents);
/// Reads such a line, if the next is one.
bool accept_memory_line(ParseState& state);

}  // namespace shale::ir
