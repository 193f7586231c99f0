// Keeps variables in memory where their phis would be out of all proportion to the program, as for
// a thousand variables in a loop with a thousand breaks.
#pragma once

#include "ir/function.hpp"

namespace shale::ir {

/// The variables of a linked function that to_ssa should not make phis for. Nearly always none.
Table<ValueId> find_costly_variables(const Function& function);

/// Gives each of these variables an array of one element, which no pass splits.
void spill(Function& function, const Table<ValueId>& variables);

}  // namespace shale::ir
