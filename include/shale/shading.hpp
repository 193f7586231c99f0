// Lights, surfaces, transforms, splines and colour. Everything runs on the host and every target.
//
// Colours are linear and angles are in radians. `light` and `view` are unit vectors from the
// surface towards the light and the eye.
#pragma once
#include "shale/detail/hide_macros.def"

#include <vector>

#include "shale/matrix.hpp"
#include "shale/program.hpp"

namespace shale::shading {

// Lights: (parameters..., position) -> (light, irradiance). The parameters come first, so that
// `<<` binds them to constants or uniforms: `point_light() << lamp << Vec3(20)`.

/// Vec3 light_position, Vec3 intensity. Falls off with the square of the distance.
Program point_light();
/// Vec3 light_direction (the way that it shines, of any length), Vec3 intensity.
Program directional_light();
/// Vec3 light_position, Vec3 light_direction, Float inner_angle, Float outer_angle, Vec3 intensity.
/// A point light that fades out between the two angles from its axis.
Program spot_light();

// Surfaces: (parameters..., light, irradiance, normal, view) -> (colour). They normalize `normal`
// and `view`. So `surface << light`, with both bound, is (position, normal, view) -> (colour).

/// Vec3 diffuse.
Program lambert();
/// Vec3 diffuse, Vec3 specular, Float shininess.
Program phong();
/// Vec3 diffuse, Vec3 specular, Float shininess. Its highlight follows the halfway vector.
Program blinn_phong();
/// Vec3 cool, Vec3 warm. For illustration: it turns cool, not black, where no light falls.
Program gooch();
/// Vec3 base_colour, Float roughness, Float metallic. Cook-Torrance with the GGX distribution.
Program ggx();
/// Vec3 diffuse, Vec3 specular, Vec2 shininess (along and across the tangent), Vec3 tangent.
Program ashikhmin_shirley();

/// The sum of `surface` under each light. Inputs with the same name are shared.
Program illuminate(const Program& surface, const std::vector<Program>& lights, CallSite site = {});

/// Unit vectors, with `light` and `view` on the side that `normal` points to.
struct Directions {
  /// Towards the light, out of the surface, and towards the eye.
  Vec3 light, normal, view;
};

// The surfaces' reflectance functions, to be multiplied by irradiance and dot(normal, light).
// Each is reciprocal, and reflects no more than it receives while diffuse + specular <= 1.
/// A matte surface, which looks equally bright from every side.
Vec3 lambert_brdf(const Vec3& diffuse);
/// Adds a highlight around the mirror direction, which is sharper and brighter with `shininess`.
Vec3 phong_brdf(const Vec3& diffuse, const Vec3& specular, const Float& shininess,
                const Directions& directions);
/// Adds a highlight where the normal is halfway between the light and the eye.
Vec3 blinn_phong_brdf(const Vec3& diffuse, const Vec3& specular, const Float& shininess,
                      const Directions& directions);
/// The usual physically based surface. `roughness` and `metallic` go from 0 to 1.
Vec3 ggx_brdf(const Vec3& base_colour, const Float& roughness, const Float& metallic,
              const Directions& directions);
/// `tangent` may be any vector that is not along the normal.
Vec3 ashikhmin_shirley_brdf(const Vec3& diffuse, const Vec3& specular, const Vec2& shininess,
                            const Vec3& tangent, const Directions& directions);
/// Schlick's approximation of the share that is reflected, given the share head on.
Vec3 fresnel(const Vec3& head_on, const Float& cosine);

/// Columns: `tangent` made perpendicular to the unit `normal`, the bitangent, and `normal`.
Mat3 tangent_frame(const Vec3& normal, const Vec3& tangent);
/// The same, with a tangent of its own choosing.
Mat3 tangent_frame(const Vec3& normal);
/// Applies a texel of a tangent-space normal map, in which (0.5, 0.5, 1) is flat.
Vec3 normal_map(const Vec3& normal, const Vec3& tangent, const Vec3& texel);
/// The unit normal after the surface is raised by a height that has this gradient in space.
Vec3 bump(const Vec3& normal, const Vec3& height_gradient);
/// The gradient of `Float field(Vec3)`, from four samples about `spacing` from `p`.
template <class Field>
Vec3 gradient(const Field& field, const Vec3& p, const Float& spacing = 0.001) {
  Vec3 sum;
  for (const Vec3& corner : {Vec3(1, 1, 1), Vec3(1, -1, -1), Vec3(-1, 1, -1), Vec3(-1, -1, 1)}) {
    sum += corner * field(p + corner * spacing);
  }
  return sum / (4 * spacing);
}

// Transforms are right-handed, with OpenGL's depth from -1 to 1.
/// The matrix that moves points by `offset`.
Mat4 translation(const Vec3& offset);
/// The matrix that stretches each axis by its factor.
Mat4 scaling(const Vec3& factors);
/// The matrix that turns counterclockwise about `axis`, by an angle in radians.
Mat4 rotation(const Vec3& axis, const Float& angle);
/// The view matrix of a camera at `eye`, which then looks along -z.
Mat4 look_at(const Vec3& eye, const Vec3& centre, const Vec3& up);
/// A projection to OpenGL's clip space, with y up and z from -w to w. `aspect` is width over
/// height.
Mat4 perspective(const Float& vertical_angle, const Float& aspect, const Float& near_plane,
                 const Float& far_plane);
/// `low` is (left, bottom, near) and `high` is (right, top, far).
Mat4 orthographic(const Vec3& low, const Vec3& high);
/// What turns normals when `transform` moves points.
Mat3 normal_matrix(const Mat4& transform);

// A quaternion is a Vec4 with its real part in w.
/// The rotation about `axis` by an angle in radians.
Vec4 quaternion(const Vec3& axis, const Float& angle);
/// The rotation `second`, after `first`.
Vec4 quaternion_product(const Vec4& second, const Vec4& first);
/// The opposite rotation, if `q` has length 1.
Vec4 quaternion_conjugate(const Vec4& q);
/// Turns `v` by the unit quaternion `q`.
Vec3 quaternion_rotate(const Vec4& q, const Vec3& v);
/// The matrix that turns as the unit quaternion `q` does.
Mat3 quaternion_matrix(const Vec4& q);
/// Turns from `a` to `b` at a steady rate, the shorter way round.
Vec4 slerp(const Vec4& a, const Vec4& b, const Float& t);

/// The cubic from `a` to `d` that `b` and `c` pull on, for `t` from 0 to 1.
template <int N>
Vec<float, N> bezier(const Vec<float, N>& a, const Vec<float, N>& b, const Vec<float, N>& c,
                     const Vec<float, N>& d, const Float& t) {
  const Float s = 1 - t;
  return s * s * (s * a + 3 * t * b) + t * t * (3 * s * c + t * d);
}
/// The cubic with these positions and velocities at `t` = 0 and 1.
template <int N>
Vec<float, N> hermite(const Vec<float, N>& start, const Vec<float, N>& start_velocity,
                      const Vec<float, N>& end, const Vec<float, N>& end_velocity, const Float& t) {
  return bezier(start, start + start_velocity / 3, end - end_velocity / 3, end, t);
}

/// Encodes linear light, clamped to 0..1, for the screen or a picture.
Vec3 to_srgb(const Vec3& linear);
/// Decodes a colour as it is stored in a picture, clamped to 0..1, to linear light.
Vec3 from_srgb(const Vec3& encoded);
/// How bright a linear colour looks.
Float luminance(const Vec3& linear);
/// Tone mapping, from any brightness to linear 0..1.
Vec3 reinhard(const Vec3& colour);
/// Narkowicz's fit to the ACES film curve.
Vec3 aces(const Vec3& colour);
/// 0 for ink or 1 for paper, in a screen of dots one unit of `p` apart and turned by `angle`.
/// The share of paper is `brightness`.
Float halftone(const Float& brightness, const Vec2& p, const Float& angle = 0.7853982);

}  // namespace shale::shading

#include "shale/detail/restore_macros.def"
