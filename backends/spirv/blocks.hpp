// Writes the blocks of a function, and the branches and phis between them.
#pragma once

#include "spirv/instructions.hpp"

namespace shale::spirv {

/// The function must have been straightened. Its first block has been begun, with `label`.
void write_blocks(Module& module, const ir::Function& function, Instructions& instructions,
                  Word label, bool with_lines);

}  // namespace shale::spirv
