#pragma once

#include "printer/statements.hpp"

namespace shale::printer {

/// Seldom too little for the module's text, so that a large one is written only once.
std::size_t expected_size(const ir::Module& module);

void print_function(Statements& statements);

}  // namespace shale::printer
