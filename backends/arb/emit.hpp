#pragma once

#include "ir/origins.hpp"
#include "shale/layout.hpp"

namespace shale::arb {

/// Prints a function that has been lowered for ARB and renumbered, and fills in `layout.arb`.
std::string emit(const ir::Function& function, Layout& layout, ir::Origins* origins);

}  // namespace shale::arb
