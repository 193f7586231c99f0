#pragma once

#include "ir/module.hpp"
#include "ir/origins.hpp"
#include "lower/lower.hpp"
#include "shale/layout.hpp"

namespace shale::glsl {

/// Prints a module that has been lowered for its target and renumbered.
std::string emit(const ir::Module& module, const Layout& layout,
                 std::span<const lower::BufferUse> buffers, const target::Capabilities& has,
                 ir::Origins* origins);

}  // namespace shale::glsl
