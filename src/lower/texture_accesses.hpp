#pragma once

#include "lower/lower.hpp"

namespace shale::lower {

/// Keeps a table's index and an image's position in range, unless `checks_bounds` is false. Where
/// the target cannot choose from a table as it runs, makes every index a constant.
bool lower_texture_accesses(ir::Function& function, Stage stage, const Capabilities& has,
                            bool checks_bounds);

/// Where each pair of a texture and a sampler takes a binding, makes what needs no sampler use a
/// pair that is sampled anyway. An engine then has one binding to fill for `t.with(s)` and
/// `textureSize(t)`.
bool share_texture_bindings(ir::Module& module, const Capabilities& has);

}  // namespace shale::lower
