// What a target lacks for a piece of a program. Each answer completes "These shaders have no ...",
// or is null if nothing is missing.
#pragma once

#include "ir/function.hpp"
#include "target/capabilities.hpp"

namespace shale::target {

/// For an instruction or a leaf.
const char* missing_for(const ir::Function& function, ir::ValueId id, Stage stage,
                        const Capabilities& has);
const char* missing_for_varying(const Port& port, const Capabilities& has);
const char* missing_for_colour(const Port& port, const Capabilities& has);

/// False for most functions, whose instructions then need not be visited.
bool may_lack_something(const ir::Function& function, const Capabilities& has);

/// The uniform that a leaf or a load reads, or null.
const ir::Global* uniform_read_by(const ir::Function& function, const ir::Instruction& it);

}  // namespace shale::target
