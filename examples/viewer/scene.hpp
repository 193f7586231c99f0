// What the viewer shows, apart from any window.
#pragma once

#include <map>
#include <optional>

#include "viewer/materials.hpp"
#include "viewer/stages.hpp"

namespace viewer {

inline const std::vector<std::string> target_names{"arb",     "glsl120",    "glsl330",
                                                   "glsl430", "glsl_es300", "spirv_gl"};

/// The shader that is generated from each of a glTF file's materials.
inline const std::string own_materials = "gltf";

/// The one that comes from a watched file.
inline const std::string watched_material = "watched";

/// These go by the extension, in either case.
bool is_obj(const std::string& path);
bool is_gltf(const std::string& path);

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
  /// Chooses it, in place of the last that was watched. A uniform that has been set keeps its
  /// value.
  std::string load_material(const shale::Program& shade);

  [[nodiscard]] std::vector<std::string> shader_names() const;
  [[nodiscard]] const std::vector<Animation>& animations() const { return model_.rig.animations; }
  /// Throws if the mesh lacks the pose's animation.
  void check_pose() const;
  /// The chosen shader's uniforms.
  [[nodiscard]] std::vector<shale::UniformInfo> uniforms() const;
  /// Takes "name=1,2,3".
  void set_uniform(const std::string& assignment) const;
  /// The flags that bring back this view.
  [[nodiscard]] std::string settings() const;

  /// The mesh's pipelines by name, compiled if the choice has changed. There are none if the target
  /// refused one.
  const std::map<std::string, shale::gl::Pipeline>& shaders();
  [[nodiscard]] const std::string& refusal() const { return refusal_; }

  void draw(const shale::gl::RenderTarget& picture);

  Choice choice;
  Orbit orbit;
  Pose pose;

 private:
  void show(Model model);
  [[nodiscard]] const Material& material() const;
  [[nodiscard]] std::string shader_name(const Part& part) const;
  /// What the chosen shader makes of the part's surface.
  [[nodiscard]] const Surface& surface_of(const Part& part) const;
  void draw_part(std::size_t index, const std::vector<glm::dmat4>& nodes,
                 const shale::gl::RenderTarget& picture);

  shale::Texture2D image_;
  Studio studio_;
  std::vector<Material> materials_;
  /// What the watched file gives each of its uniforms.
  std::map<std::string, std::vector<double>> watched_defaults_;
  /// The uniforms that the shaders of a file's own materials share.
  std::vector<shale::UniformInfo> studio_uniforms_;
  Stages stages_;
  Model model_;
  /// One for each of the model's parts.
  std::vector<shale::gl::Mesh> meshes_;
  std::optional<Choice> compiled_;
  std::map<std::string, shale::gl::Pipeline> shaders_;
  std::string refusal_;
};

}  // namespace viewer
