// What the viewer shows, apart from any window.
#pragma once

#include <optional>

#include "common/scene.hpp"
#include "viewer/materials.hpp"

namespace viewer {

inline const std::vector<std::string> target_names{"arb",     "glsl120",    "glsl330",
                                                   "glsl430", "glsl_es300", "spirv_gl"};

/// All that decides what is compiled.
struct Choice {
  std::string shader = "ggx", target = "glsl330";
  int level = 2;
  std::vector<std::string> disabled;

  bool operator==(const Choice&) const = default;
};

/// Looks at the origin. Angles are in degrees.
struct Orbit {
  float yaw = 20, pitch = 15, distance = 3.6F;
};

/// Needs a context.
class Scene {
 public:
  Scene();

  /// These leave the scene as it was if they throw. They return a line or two about the file.
  std::string load_mesh(const std::string& path);
  std::string load_image(const std::string& path);

  [[nodiscard]] const std::vector<Material>& materials() const { return materials_; }
  /// The chosen shader's uniforms.
  [[nodiscard]] std::vector<shale::UniformInfo> uniforms() const;
  /// Takes "name=1,2,3".
  void set_uniform(const std::string& assignment) const;
  /// The flags that bring back this view.
  [[nodiscard]] std::string settings() const;

  /// Compiles, if the choice has changed. There is no pipeline if the target refused the shader.
  const std::optional<shale::gl::Pipeline>& pipeline();
  [[nodiscard]] const std::string& refusal() const { return refusal_; }

  void draw(const shale::gl::RenderTarget& picture);

  Choice choice;
  Orbit orbit;

 private:
  [[nodiscard]] const Material& material() const;

  shale::Texture2D image_;
  std::vector<Material> materials_;
  shale::gl::Mesh mesh_;
  shale::Uniform<shale::Mat4> view_projection_{"view_projection"};
  shale::Uniform<shale::Vec3> eye_{"eye"};
  std::optional<Choice> compiled_;
  std::optional<shale::gl::Pipeline> pipeline_;
  std::string refusal_;
};

}  // namespace viewer
