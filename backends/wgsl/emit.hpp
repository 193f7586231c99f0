#pragma once

#include "ir/module.hpp"
#include "ir/origins.hpp"
#include "lower/lower.hpp"
#include "shale/layout.hpp"

namespace shale::wgsl {

/// Prints a lowered module, and lists in the layout what a device needs for it.
std::string emit(const ir::Module& module, Layout& layout,
                 std::span<const lower::BufferUse> buffers, const target::Capabilities& has,
                 ir::Origins* origins);

}  // namespace shale::wgsl
