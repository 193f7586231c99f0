#include "runtime/gl/headless.hpp"

#include <GL/glew.h>
#define EGL_NO_X11
#include <EGL/egl.h>
#include <EGL/eglext.h>

#include <string_view>
#include <thread>
#include <vector>

#include "shale/error.hpp"

namespace shale::gl::detail {
namespace {

bool lists(const char* extensions, std::string_view name) {
  return extensions != nullptr && std::string_view(extensions).find(name) != std::string_view::npos;
}

/// Hardware devices, then Mesa's own choice, then software devices.
std::vector<EGLDisplay> candidate_displays() {
  const char* extensions = eglQueryString(EGL_NO_DISPLAY, EGL_EXTENSIONS);
  std::vector<EGLDisplay> displays;
  if (lists(extensions, "EGL_MESA_platform_surfaceless")) {
    displays.push_back(
        eglGetPlatformDisplay(EGL_PLATFORM_SURFACELESS_MESA, EGL_DEFAULT_DISPLAY, nullptr));
  }
  if (!lists(extensions, "EGL_EXT_platform_device")) return displays;
  const auto query_devices =
      reinterpret_cast<PFNEGLQUERYDEVICESEXTPROC>(eglGetProcAddress("eglQueryDevicesEXT"));
  const auto query_string = reinterpret_cast<PFNEGLQUERYDEVICESTRINGEXTPROC>(
      eglGetProcAddress("eglQueryDeviceStringEXT"));
  constexpr EGLint most_devices = 32;
  EGLDeviceEXT devices[most_devices];
  EGLint count = 0;
  if (query_devices == nullptr || query_string == nullptr ||
      query_devices(most_devices, devices, &count) == EGL_FALSE)
    return displays;
  while (count-- > 0) {
    const bool is_software =
        lists(query_string(devices[count], EGL_EXTENSIONS), "EGL_MESA_device_software");
    displays.insert(is_software ? displays.end() : displays.begin(),
                    eglGetPlatformDisplay(EGL_PLATFORM_DEVICE_EXT, devices[count], nullptr));
  }
  return displays;
}

bool is_at_least_3_3() {
  // Older contexts do not know these names, and leave the zeros.
  GLint major = 0;
  GLint minor = 0;
  glGetIntegerv(GL_MAJOR_VERSION, &major);
  glGetIntegerv(GL_MINOR_VERSION, &minor);
  return std::pair{major, minor} >= std::pair{3, 3};
}

void release(EGLDisplay display) {
  eglMakeCurrent(display, EGL_NO_SURFACE, EGL_NO_SURFACE, EGL_NO_CONTEXT);
}

const std::thread::id main_thread = std::this_thread::get_id();

/// EGL keeps a context bound to a thread that has ended, and no other could then have it.
void release_at_thread_exit(EGLContext context) {
  struct Releaser {
    ~Releaser() {
      if (held != EGL_NO_CONTEXT && eglGetCurrentContext() == held) release(eglGetCurrentDisplay());
    }
    EGLContext held = EGL_NO_CONTEXT;
  };
  // Static objects are destroyed later than this, and may still use the main thread's context.
  if (main_thread == std::thread::id() || std::this_thread::get_id() == main_thread) return;
  thread_local Releaser releaser;
  releaser.held = context;
}

}  // namespace

HeadlessContext::HeadlessContext() {
  for (EGLDisplay display : candidate_displays()) {
    if (eglInitialize(display, nullptr, nullptr) == EGL_FALSE ||
        eglBindAPI(EGL_OPENGL_API) == EGL_FALSE)
      continue;
    // Asking for nothing gives the newest compatibility profile, which ARB programs need.
    EGLContext context = eglCreateContext(display, EGL_NO_CONFIG_KHR, EGL_NO_CONTEXT, nullptr);
    if (context == EGL_NO_CONTEXT) continue;
    if (eglMakeCurrent(display, EGL_NO_SURFACE, EGL_NO_SURFACE, context) == EGL_TRUE) {
      if (is_at_least_3_3()) {
        display_ = display;
        release_at_thread_exit(context_ = context);
        return;
      }
      release(display);
    }
    eglDestroyContext(display, context);
  }
  throw Error(
      "there is no driver for OpenGL 3.3 that works without a display.\n  Install your GPU's EGL "
      "driver, "
      "or Mesa's "
      "software one: on Debian and Ubuntu, the packages libegl-mesa0 and libgl1-mesa-dri.");
}

// The display is left initialized, since the application or another context may share it.
HeadlessContext::~HeadlessContext() {
  if (eglGetCurrentContext() == context_) release(display_);
  eglDestroyContext(display_, context_);
}

void HeadlessContext::make_current() const {
  if (eglGetCurrentContext() == context_) return;
  if (eglBindAPI(EGL_OPENGL_API) == EGL_FALSE ||
      eglMakeCurrent(display_, EGL_NO_SURFACE, EGL_NO_SURFACE, context_) == EGL_FALSE) {
    throw Error(
        "this gl::Context cannot be made current, as another thread has it.\n  Give each thread "
        "its own.");
  }
  release_at_thread_exit(context_);
}

}  // namespace shale::gl::detail
