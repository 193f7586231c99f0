// In WGSL, and in Chromium's WebGL, an invocation that discards runs on as a helper, so a loop that
// only the discard kept finite would hang the page. There each discard sets a flag, which such
// loops test on every turn.
#pragma once

#include "ir/module.hpp"

namespace shale::printer {

inline constexpr std::string_view discarded_flag = "hasDiscarded";

bool may_discard(const ir::Module& module);
/// Whether the loop that `opener` opens may repeat, other than a constant number of times.
bool may_be_endless(const ir::Function& function, ir::BlockId opener);
bool needs_discarded_flag(const ir::Module& module);

}  // namespace shale::printer
