#pragma once

#include "ir/function.hpp"

namespace shale::ir {

/// Replaces every `assign` with new values and phis. Returns whether there were any.
bool to_ssa(Function& function);

/// A compact copy of a function in SSA form. Values are numbered densely, leaves first and then
/// in block order; blocks are numbered in order; unused resources are gone. Pure instructions are
/// ordered by their first use, so the order in which a C++ compiler evaluates operands is lost.
Function renumbered(const Function& function);

}  // namespace shale::ir
