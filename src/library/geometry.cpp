// Tangent frames, transforms and quaternions.
#include "shale/shading.hpp"

namespace shale::shading {

Mat3 tangent_frame(const Vec3& normal, const Vec3& tangent) {
  const Vec3 across = cross(normal, tangent);
  // Where the tangent lies along the normal, as at a pole, zero does less harm than NaN.
  const Vec3 bitangent = across * inversesqrt(max(dot(across, across), 1e-30));
  return {cross(bitangent, normal), bitangent, normal};
}

Mat3 tangent_frame(const Vec3& normal) {
  return tangent_frame(normal, select(abs(normal.x()) < 0.7, Vec3(1, 0, 0), Vec3(0, 1, 0)));
}

Vec3 normal_map(const Vec3& normal, const Vec3& tangent, const Vec3& texel) {
  return normalize(tangent_frame(normal, tangent) * (2 * texel - 1));
}

Vec3 bump(const Vec3& normal, const Vec3& height_gradient) {
  return normalize(normal - (height_gradient - normal * dot(normal, height_gradient)));
}

Mat4 translation(const Vec3& offset) {
  Mat4 result(1);
  result[3] = Vec4(offset, 1);
  return result;
}

Mat4 scaling(const Vec3& factors) {
  Mat4 result(1);
  for (int axis = 0; axis < 3; ++axis) result[axis][axis] = factors[axis];
  return result;
}

Mat4 rotation(const Vec3& axis, const Float& angle) {
  return Mat4(quaternion_matrix(quaternion(axis, angle)));
}

Mat4 look_at(const Vec3& eye, const Vec3& centre, const Vec3& up) {
  const Vec3 back = normalize(eye - centre), right = normalize(cross(up, back));
  const Mat3 turn = transpose(Mat3(right, cross(back, right), back));
  Mat4 result(turn);
  result[3] = Vec4(-(turn * eye), 1);
  return result;
}

Mat4 perspective(const Float& vertical_angle, const Float& aspect, const Float& near_plane,
                 const Float& far_plane) {
  const Float focal = 1 / tan(0.5 * vertical_angle), depth = near_plane - far_plane;
  return {Vec4(focal / aspect, 0, 0, 0), Vec4(0, focal, 0, 0),
          Vec4(0, 0, (far_plane + near_plane) / depth, -1),
          Vec4(0, 0, 2 * far_plane * near_plane / depth, 0)};
}

Mat4 orthographic(const Vec3& low, const Vec3& high) {
  Mat4 result = scaling(Vec3(2, 2, -2) / (high - low));
  result[3] = Vec4((low + high) / (low - high), 1);
  return result;
}

Mat3 normal_matrix(const Mat4& transform) { return transpose(inverse(Mat3(transform))); }

Vec4 quaternion(const Vec3& axis, const Float& angle) {
  return {normalize(axis) * sin(0.5 * angle), cos(0.5 * angle)};
}

Vec4 quaternion_product(const Vec4& second, const Vec4& first) {
  return {second.w() * first.xyz() + first.w() * second.xyz() + cross(second.xyz(), first.xyz()),
          second.w() * first.w() - dot(second.xyz(), first.xyz())};
}

Vec4 quaternion_conjugate(const Vec4& q) { return {-q.xyz(), q.w()}; }

Vec3 quaternion_rotate(const Vec4& q, const Vec3& v) {
  return v + 2 * cross(q.xyz(), cross(q.xyz(), v) + q.w() * v);
}

Mat3 quaternion_matrix(const Vec4& q) {
  return {quaternion_rotate(q, Vec3(1, 0, 0)), quaternion_rotate(q, Vec3(0, 1, 0)),
          quaternion_rotate(q, Vec3(0, 0, 1))};
}

Vec4 slerp(const Vec4& a, const Vec4& b, const Float& t) {
  const Vec4 end = select(dot(a, b) < 0, -b, b);
  // acos of the dot product loses small angles. At no angle at all both weights would be zero.
  const Float angle = max(2 * atan(distance(a, end), length(a + end)), 0.01);
  return normalize(a * sin((1 - t) * angle) + end * sin(t * angle));
}

}  // namespace shale::shading
