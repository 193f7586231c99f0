// The viewer's window, its context and its event loop.
#pragma once

#include <string>

struct GLFWwindow;

namespace viewer {

class Panels;
class Scene;
class Watcher;

class Window {
 public:
  /// Makes the window's context current.
  Window(int width, int height);
  Window(const Window&) = delete;
  Window& operator=(const Window&) = delete;
  ~Window();

  /// Returns when the user closes the window. `watcher` may be null.
  void run(Scene& scene, Panels& panels, Watcher* watcher, const std::string& screenshot_path);
  /// Has it draw a frame. Any thread may call this.
  static void wake();

 private:
  GLFWwindow* window_;
};

}  // namespace viewer
