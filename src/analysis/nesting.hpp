// How deep control flow nests as a driver sees it, where a chain of cases is one switch.
#pragma once

#include "ir/module.hpp"

namespace shale::analysis {

/// For each block that opens a construct, the depth inside it. A switch is two levels.
ir::IdMap<ir::BlockId, std::uint32_t> find_depths(const ir::Function& function);

/// The greatest depth, once the driver has inlined every call.
std::uint32_t greatest_depth(const ir::Module& module);

}  // namespace shale::analysis
