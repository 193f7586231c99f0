#pragma once

#include "lower/entries.hpp"

namespace shale::spirv {

/// Writes a SPIR-V 1.0 module for a function that has been lowered for `target` and renumbered.
std::vector<std::uint32_t> emit(const ir::Function& function, const Layout& layout,
                                std::span<const lower::BufferUse> buffers,
                                const target::Capabilities& has, bool with_lines);

}  // namespace shale::spirv
