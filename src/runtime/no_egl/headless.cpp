// Takes the place of egl/headless.cpp where Shale is built without EGL.
#include "runtime/gl/headless.hpp"

#include "shale/error.hpp"

namespace shale::gl::detail {

HeadlessContext::HeadlessContext() {
  throw Error(
      "this Shale cannot make a headless context, as it was built with SHALE_USE_EGL=OFF.\n  Make "
      "the application's own context current, and use gl::Context::current().");
}

HeadlessContext::~HeadlessContext() = default;

void HeadlessContext::make_current() const {}

}  // namespace shale::gl::detail
