// The viewer's window, its context and its event loop.
#pragma once

#include <string>

struct GLFWwindow;

namespace viewer {

class Scene;

class Window {
 public:
  /// Makes the window's context current.
  Window(int width, int height);
  Window(const Window&) = delete;
  Window& operator=(const Window&) = delete;
  ~Window();

  /// Returns when the user closes the window.
  void run(Scene& scene, const std::string& screenshot_path);

 private:
  GLFWwindow* window_;
};

}  // namespace viewer
