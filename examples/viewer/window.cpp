#include "viewer/window.hpp"

#include <GLFW/glfw3.h>
#include <backends/imgui_impl_glfw.h>
#include <backends/imgui_impl_opengl3.h>
#include <imgui.h>

#include <iostream>
#include <utility>

#include "viewer/panels.hpp"

namespace viewer {
namespace {

/// What arrived since the last frame. ImGui only samples keys, so it could miss a quick tap.
struct Events {
  std::vector<int> keys;
  std::vector<std::string> dropped;
};
Events events;

void on_key(GLFWwindow* /*window*/, int key, int /*scancode*/, int action, int /*modifiers*/) {
  if (action == GLFW_PRESS) events.keys.push_back(key);
}

void on_drop(GLFWwindow* /*window*/, int count, const char** paths) {
  events.dropped.insert(events.dropped.end(), paths, paths + count);
}

void draw_frame(Panels& panels) {
  ImGui_ImplOpenGL3_NewFrame();
  ImGui_ImplGlfw_NewFrame();
  ImGui::NewFrame();
  panels.show();
  ImGui::Render();
  glClear(GL_COLOR_BUFFER_BIT);
  ImGui_ImplOpenGL3_RenderDrawData(ImGui::GetDrawData());
}

void save_screenshot(GLFWwindow* window, const std::string& path) {
  int width = 0, height = 0;
  glfwGetFramebufferSize(window, &width, &height);
  shale::Image image(width, height);
  glReadPixels(0, 0, width, height, GL_RGBA, GL_FLOAT, image.data());
  try {
    image.save(path);
    std::cout << "wrote " << path << std::endl;
  } catch (const shale::Error& error) {
    std::cerr << "error: " << error.what() << '\n';
  }
}

}  // namespace

Window::Window(int width, int height) {
  // No profile is asked for, because ARB programs need a compatibility context.
  const bool started = glfwInit() != 0;
  if (started) glfwWindowHint(GLFW_ALPHA_BITS, 0);
  window_ = started ? glfwCreateWindow(width, height, "Shale viewer", nullptr, nullptr) : nullptr;
  if (window_ == nullptr) {
    const char* reason = nullptr;
    glfwGetError(&reason);
    throw shale::Error(std::string("cannot open a window (--output needs none): ") +
                       (reason != nullptr ? reason : "no reason given"));
  }
  glfwSetWindowSizeLimits(window_, 640, 400, GLFW_DONT_CARE, GLFW_DONT_CARE);
  glfwMakeContextCurrent(window_);
  glfwSwapInterval(1);
  glfwSetKeyCallback(window_, on_key);
  glfwSetDropCallback(window_, on_drop);

  ImGui::CreateContext();
  ImGui::GetIO().IniFilename = nullptr;
  ImGuiStyle& style = ImGui::GetStyle();
  style.FrameRounding = style.GrabRounding = 3;
  style.Colors[ImGuiCol_WindowBg] = {0.07F, 0.075F, 0.09F, 1};
  style.Colors[ImGuiCol_TitleBg] = style.Colors[ImGuiCol_TitleBgActive] = {0.16F, 0.18F, 0.23F, 1};
  ImGui_ImplGlfw_InitForOpenGL(window_, true);
  ImGui_ImplOpenGL3_Init();
}

Window::~Window() {
  ImGui_ImplOpenGL3_Shutdown();
  ImGui_ImplGlfw_Shutdown();
  ImGui::DestroyContext();
  // Not glfwTerminate: it unloads the driver, whose own allocations then look like leaks.
  glfwDestroyWindow(window_);
}

void Window::wake() { glfwPostEmptyEvent(); }

void Window::run(Scene& scene, Panels& panels, Watcher* watcher,
                 const std::string& screenshot_path) {
  while (glfwWindowShouldClose(window_) == 0) {
    for (const std::string& path : std::exchange(events.dropped, {})) panels.open(path);
    if (const auto build = watcher != nullptr ? watcher->take() : std::nullopt)
      panels.adopt(*build);
    // ImGui takes a frame to answer an event, and another to lay out what that opened.
    for (int frame = 0; frame < 2; ++frame) draw_frame(panels);
    for (const int key : std::exchange(events.keys, {})) {
      if (key == GLFW_KEY_F2) std::cout << scene.settings() << std::endl;
      if (key == GLFW_KEY_F12) save_screenshot(window_, screenshot_path);
      if (key == GLFW_KEY_F10) return;
    }
    glfwSwapBuffers(window_);
    glfwWaitEventsTimeout(0.5);
  }
}

}  // namespace viewer
