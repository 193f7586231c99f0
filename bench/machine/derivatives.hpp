#pragma once

#include "machine/radv.hpp"

namespace shale::bench {

/// Prints what derivatives cost beside their alternatives. Returns whether the targets are met.
bool print_derivatives(const Radv& radv);

}  // namespace shale::bench
