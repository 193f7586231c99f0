#pragma once

#include "ir/module.hpp"

namespace shale::analysis {

/// Works out what callers may assume of a linked function, from its code and its callees'
/// summaries.
ir::Summary summarize(const ir::Function& function);

/// Whether a call with constant arguments is itself a constant, and cheap enough to work out.
bool is_foldable(const ir::Summary& summary);
/// Whether the host can work a call out, for a whole draw, from uniforms and constants.
bool is_liftable(const ir::Summary& summary);

}  // namespace shale::analysis
