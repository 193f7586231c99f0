// The viewer's user interface: controls on the left, the picture, and the code on the right.
#pragma once

#include <array>

#include "viewer/scene.hpp"
#include "viewer/watcher.hpp"

namespace viewer {

class Panels {
 public:
  explicit Panels(Scene& scene) : scene_(scene) {}

  /// Lays out one frame of Dear ImGui, and applies what the user did.
  void show();
  /// Loads a mesh or an image, by its extension, and shows what came of it.
  void open(const std::string& path);
  /// Shows the material of a build, or why there is none.
  void adopt(const Watcher::Result& build);

 private:
  /// `load` changes the scene, and returns a note about it.
  void report(const std::function<std::string()>& load);
  void show_choices();
  void show_passes();
  void show_picture();
  void show_code();

  Scene& scene_;
  std::optional<shale::gl::RenderTarget> picture_;
  /// The settings that the picture was drawn with; empty if it is out of date.
  std::string drawn_;
  /// The material whose code is shown.
  std::string listed_;
  std::array<char, 4096> path_{};
  std::string note_;
  bool note_is_error_ = false;
};

}  // namespace viewer
