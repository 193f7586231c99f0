// How deep control flow nests as a driver sees it.
#pragma once

#include "ir/module.hpp"

namespace shale::analysis {

/// What a driver nests, besides ifs and loops. A switch is two levels in any case.
struct Nests {
  /// Each case of a switch inside the one before it.
  bool cases = false;
  /// What follows `if (c) return`, or a break or a continue, inside that if.
  bool after_jumps = false;
};

/// The depth of each block.
ir::IdMap<ir::BlockId, std::uint32_t> find_depths(const ir::Function& function, Nests nests);

/// The greatest depth, once the driver has inlined every call.
std::uint32_t greatest_depth(const ir::Module& module, Nests nests);

}  // namespace shale::analysis
