// Refuses a shader that needs more than the device has, before the driver sees it.
#pragma once

#include "runtime/gl/device.hpp"

namespace shale::gl::detail {

void check_arb_limits(GLenum stage, const Layout& layout);
/// A driver need not check SPIR-V against its limits, and Mesa takes minutes over too many
/// uniforms.
void check_limits(const Device& device, const Shader& shader);

}  // namespace shale::gl::detail
