#pragma once

#include "ir/module.hpp"
#include "ir/origins.hpp"
#include "lower/lower.hpp"
#include "shale/layout.hpp"

namespace shale::spirv {

/// Writes a module for a program that has been lowered for the target and renumbered.
/// Also lists in `layout` the extensions and features that the module needs.
std::vector<std::uint32_t> emit(const ir::Module& program, Layout& layout,
                                std::span<const lower::BufferUse> buffers,
                                const target::Capabilities& has, bool with_lines,
                                ir::Origins* origins);

}  // namespace shale::spirv
