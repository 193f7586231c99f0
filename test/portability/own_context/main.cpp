// It is not linked to EGL, so it builds only if Shale calls none.
#define GLFW_INCLUDE_NONE
#include <GLFW/glfw3.h>

#include <cstdio>
#include <shale/gl.hpp>

using namespace shale;

namespace {

bool headless_is_refused() {
  try {
    static_cast<void>(gl::Context::headless());
  } catch (const Error& error) {
    return std::string_view(error.what()).find("SHALE_USE_EGL=OFF") != std::string_view::npos;
  }
  return false;
}

bool draws_in_a_window() {
  if (glfwInit() == GLFW_FALSE) return false;
  glfwMakeContextCurrent(glfwCreateWindow(8, 8, "own context", nullptr, nullptr));
  const gl::Context context = gl::Context::current();
  const Image image = gl::render(fragment_shader([](Vec2 uv) { return Vec4(uv, 0, 1); }), 2, 2);
  return image.at(1, 0) == Image::Pixel{0.75F, 0.25F, 0, 1};
}

}  // namespace

int main() {
  const char* failure = !headless_is_refused() ? "a headless context was not refused with the cause"
                        : !draws_in_a_window() ? "it did not draw in the application's context"
                                               : nullptr;
  std::puts(failure == nullptr ? "It draws in its own context, and has no headless one." : failure);
  return failure == nullptr ? 0 : 1;
}
