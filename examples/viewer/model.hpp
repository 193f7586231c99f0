// What a mesh file holds, whichever kind it is.
#pragma once

#include <optional>

#include "common/scene.hpp"
#include "viewer/pose.hpp"

namespace viewer {

/// A corner of one triangle alone.
struct Corner {
  glm::vec3 position{0}, normal{0};
  /// Two sets of coordinates, with v going up the image.
  glm::vec4 uvs{0};
  /// The way that u grows. `w` is the sign that turns cross(normal, tangent) the way that v grows.
  glm::vec4 tangent{1, 0, 0, 1};
  glm::vec4 colour{1};
  /// Points out of the triangle's front. ARB has no `front_facing()` to tell which side is seen.
  glm::vec3 face{0};
};

/// The joints that move a corner. The weights add up to 1.
struct Influence {
  glm::vec4 joints{0}, weights{0};
};

/// A texture, and where a surface reads it.
struct Map {
  shale::Texture2D texture;
  bool uses_second_uv = false;
  glm::mat3 transform{1};
};

enum class Alpha : std::uint8_t { opaque, mask, blend };

/// A metallic-roughness material, as glTF defines it. Colours are linear.
struct Surface {
  std::string name = "default";
  glm::vec4 colour{1};
  glm::vec3 emission{0};
  double metallic = 0, roughness = 0.5, normal_scale = 1, occlusion_strength = 1, cutoff = 0.5;
  std::optional<Map> colour_map, metallic_roughness_map, normal_map, occlusion_map, emission_map;
  Alpha alpha = Alpha::opaque;
  bool is_double_sided = true, is_unlit = false;
};

/// Triangles of one surface.
struct Shape {
  std::vector<Corner> corners;
  /// One for each corner, or none.
  std::vector<Influence> influences;
  std::size_t surface = 0;
};

struct Joint {
  std::size_t node;
  glm::dmat4 inverse_bind{1};
};

/// A shape in the scene. One with no skin has a single joint, which moves all of it.
struct Part {
  std::size_t shape;
  std::vector<Joint> joints;
  bool is_skinned = false;
};

struct Model {
  std::vector<Surface> surfaces;
  std::vector<Shape> shapes;
  std::vector<Part> parts;
  Rig rig;
  /// Brings the model at rest into the unit sphere.
  glm::dmat4 fit{1};
  /// For the shaders that show one image, if the file names exactly one.
  std::string image_path;
  std::string warnings;

  /// The matrix of each of the part's joints, given those of the nodes.
  [[nodiscard]] std::vector<glm::dmat4> joint_matrices(const Part& part,
                                                       const std::vector<glm::dmat4>& nodes) const;
  /// Where those put each of its corners.
  [[nodiscard]] std::vector<glm::dvec3> positions(const Part& part,
                                                  const std::vector<glm::dmat4>& joints) const;
};

/// Moves and scales the points into the unit sphere. There must be some.
glm::dmat4 fit_of(const std::vector<glm::dvec3>& points);

/// Projects along the axis that the face is most nearly across, for a file that has no uvs.
glm::dvec2 box_projection(glm::dvec3 position, glm::dvec3 face);

/// A model of one part. Such meshes are often open, or have their winding or their normals inside
/// out, so it is double-sided, with each normal turned to the front.
Model model_of(const example::Geometry& geometry);

}  // namespace viewer
