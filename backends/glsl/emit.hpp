#pragma once

#include "lower/entries.hpp"

namespace shale::glsl {

/// Prints a function that has been lowered for `target` and renumbered.
std::string emit(const ir::Function& function, const Layout& layout,
                 std::span<const lower::BufferUse> buffers, const target::Capabilities& has);

}  // namespace shale::glsl
