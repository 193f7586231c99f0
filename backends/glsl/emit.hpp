#pragma once

#include "lower/lower.hpp"

namespace shale::glsl {

/// Prints a function that has been lowered for `target` and renumbered.
std::string emit(const ir::Function& function, const Layout& layout,
                 std::span<const lower::BufferUse> buffers, Target target);

}  // namespace shale::glsl
