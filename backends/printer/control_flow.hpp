#pragma once

#include "printer/statements.hpp"

namespace shale::printer {

/// Prints the blocks of a function, inside its braces.
void print_blocks(Statements& statements);

}  // namespace shale::printer
