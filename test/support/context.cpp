#include "support/common.hpp"

namespace shale::test {

const gl::Context& use_gl() {
  // Never destroyed: Mesa's own allocations would look like leaks once it is unloaded.
  static const auto* const context = new gl::Context(gl::Context::headless());
  context->make_current();
  return *context;
}

}  // namespace shale::test
