#pragma once

#include "ir/function.hpp"

namespace shale::ir {

/// Replaces every `assign` with new values and phis. Returns whether there were any.
bool to_ssa(Function& function);

/// Makes a function in SSA form compact. Values are numbered densely, leaves first and then in the
/// order of its Schedule; blocks are numbered in order; unused resources are gone.
void renumber(Function& function);

}  // namespace shale::ir
