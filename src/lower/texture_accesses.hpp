#pragma once

#include "lower/lower.hpp"

namespace shale::lower {

/// Keeps a table's index and an image's position in range, unless `checks_bounds` is false. Where
/// the target cannot choose from a table as it runs, makes every index a constant.
bool lower_texture_accesses(ir::Function& function, Stage stage, const Capabilities& has,
                            bool checks_bounds);

}  // namespace shale::lower
