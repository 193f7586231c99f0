#pragma once

#include "glsl/expressions.hpp"

namespace shale::glsl {

/// Prints everything that comes before main().
void declare_globals(Text& out, const ir::Function& function, const lower::Entries& entries,
                     const Dialect& dialect, Expressions& expressions);

}  // namespace shale::glsl
