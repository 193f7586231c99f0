#include "viewer/stages.hpp"

namespace viewer {

using namespace shale;

Program Stages::vertex(bool is_skinned) const {
  const auto placed = [&](const Mat4& matrix, const Vec3& position, const Vec3& normal,
                          const Vec4& uvs, const Vec4& tangent, const Vec4& colour,
                          const Vec3& face) {
    // The cofactors turn normals as the inverse transpose would, and outlast a scale of zero.
    const Mat3 basis(matrix);
    const Float handedness = select(determinant(basis) < 0, Float(-1), Float(1));
    const Mat3 for_normals = handedness * Mat3(cross(basis[1], basis[2]), cross(basis[2], basis[0]),
                                               cross(basis[0], basis[1]));
    const Vec4 world = matrix * Vec4(position, 1);
    const Vec3 to_eye = eye_ - world.xyz();
    return std::tuple{view_projection_ * world,
                      Varyings{world.xyz(), normalize(for_normals * normal), to_eye, uvs,
                               Vec4(normalize(basis * tangent.xyz()), handedness * tangent.w()),
                               colour, dot(for_normals * face, to_eye)}};
  };
  if (!is_skinned) {
    return vertex_shader(
        [&](Vec3 position, Vec3 normal, Vec4 uvs, Vec4 tangent, Vec4 colour, Vec3 face) {
          return placed(model_, position, normal, uvs, tangent, colour, face);
        });
  }
  return vertex_shader([&](Vec3 position, Vec3 normal, Vec4 uvs, Vec4 tangent, Vec4 colour,
                           Vec3 face, Vec4 joints, Vec4 weights) {
    const Vec4 rows = (joints + 0.5) / joint_count_;
    Mat4 skin(0);
    for (int k = 0; k < 4; ++k) {
      for (int column = 0; column < 4; ++column) {
        skin[column] += weights[k] * textureLod(joints_, Vec2((column + 0.5) / 4, rows[k]), 0);
      }
    }
    return placed(skin, position, normal, uvs, tangent, colour, face);
  });
}

Program Stages::fragment(const Program& shade, const Surface& surface, bool is_skinned) {
  return fragment_shader([&](Varyings in) {
    // Skinning bends a triangle away from the face that its corners carry.
    const Boolean is_front = is_skinned ? front_facing() : in.side >= 0;
    in.side = surface.is_double_sided ? select(is_front, Float(1), Float(-1)) : Float(1);
    const Vec4 colour = shade.call<Vec4>(in);
    if (surface.alpha == Alpha::mask) {
      SH_IF (colour.a() < surface.cutoff) {
        discard();
      }
    }
    return surface.alpha == Alpha::blend ? colour : Vec4(colour.rgb(), 1);
  });
}

gl::DrawState Stages::state(const Surface& surface, bool is_mirrored) {
  gl::DrawState state{.cull_back_faces = !surface.is_double_sided, .clockwise_front = is_mirrored};
  if (surface.alpha == Alpha::blend) {
    state.blend = gl::Blend::alpha;
    state.depth_write = false;
    state.colour_mask[3] = false;
  }
  return state;
}

void Stages::look(const example::Camera& camera, float aspect) {
  eye_ = camera.eye;
  view_projection_ = camera.view_projection(aspect);
}

void Stages::place(const std::vector<glm::dmat4>& joints, bool is_skinned) {
  if (!is_skinned) {
    model_ = glm::mat4(joints.at(0));
    return;
  }
  Image rows(4, static_cast<int>(joints.size()));
  for (int row = 0; row < rows.height(); ++row) {
    for (int column = 0; column < 4; ++column) {
      const glm::vec4 numbers = joints[static_cast<std::size_t>(row)][column];
      rows.at(column, row) = {numbers.x, numbers.y, numbers.z, numbers.w};
    }
  }
  joints_.update(rows);
  joint_count_ = rows.height();
}

}  // namespace viewer
