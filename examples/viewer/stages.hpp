// The vertex and fragment shaders around a material.
#pragma once

#include "viewer/model.hpp"

namespace viewer {

/// What the vertex shader hands on, in the scene's space.
struct Varyings {
  shale::Vec3 position, normal, to_eye;
  shale::Vec4 uvs, tangent, colour;
  /// Negative where the back of a triangle is seen.
  shale::Float side;
};

}  // namespace viewer

SH_STRUCT(viewer::Varyings, position, normal, to_eye, uvs, tangent, colour, side);

namespace viewer {

class Stages {
 public:
  /// Takes a Corner, and an Influence if it is skinned.
  [[nodiscard]] shale::Program vertex(bool is_skinned) const;
  /// `shade` takes Varyings whose `side` is 1 or -1, and gives a colour for the screen and its
  /// alpha.
  static shale::Program fragment(const shale::Program& shade, const Surface& surface,
                                 bool is_skinned);
  static shale::gl::DrawState state(const Surface& surface, bool is_mirrored);

  /// These set the uniforms for the next draw.
  void look(const example::Camera& camera, float aspect);
  void place(const std::vector<glm::dmat4>& joints, bool is_skinned);

 private:
  shale::Uniform<shale::Mat4> view_projection_{"view_projection"}, model_{"model"};
  shale::Uniform<shale::Vec3> eye_{"eye"};
  /// A row for each joint, and a texel for each column of its matrix. Unlike an array of uniforms,
  /// this holds any skin, and unlike a buffer it suits every GLSL.
  shale::Texture2D joints_{"joints", shale::Image(4, 1), {.filter = shale::Filter::nearest}};
  shale::Uniform<shale::Float> joint_count_{"joint_count"};
};

}  // namespace viewer
