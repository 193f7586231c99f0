// Writes the blocks of a function, and the branches and phis between them.
#pragma once

#include "ir/origins.hpp"
#include "spirv/instructions.hpp"

namespace shale::spirv {

/// The function must have been straightened. Its first block has been begun, with `label`.
/// The origins, if wanted, count from the start of the module's code.
void write_blocks(Module& module, const ir::Function& function, Instructions& instructions,
                  Word label, bool with_lines, ir::Origins* origins);

}  // namespace shale::spirv
