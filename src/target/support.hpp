// The errors for what a target lacks. Each names the user's line.
#pragma once

#include "ir/module.hpp"
#include "target/capabilities.hpp"

namespace shale::target {

/// Throws for the first operation that the target cannot express.
void check_code(const ir::Function& function, Stage stage, const Capabilities& has);
/// The same for the inputs and outputs of an entry point.
void check_ports(const ir::Function& function, Stage stage, const Capabilities& has);
/// The same for what browsers refuse in GLSL ES, once the module has its final shape.
void check_webgl_limits(const ir::Module& module);

}  // namespace shale::target
