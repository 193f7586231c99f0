#pragma once

#include "ir/function.hpp"

namespace shale::ir {

/// Whether variables whose phis would outgrow the program are kept in memory instead.
enum class Spilling : std::uint8_t { where_costly, never };

/// Replaces every `assign` with new values and phis. Returns whether there were any.
bool to_ssa(Function& function, Spilling spilling = Spilling::where_costly);

/// Makes a function in SSA form compact. Values are numbered densely, leaves first and then in the
/// order of its Schedule; blocks are numbered in order; unused resources are gone. Returns the id
/// that each value had.
Table<ValueId> renumber(Function& function);

}  // namespace shale::ir
