// The built-in functions and variables that are not templates. Defined in a header, they would
// make every user's file instantiate the vector types that they name.
#include "shale/kernel.hpp"

namespace shale {

Vec3 cross(const Vec3& a, const Vec3& b, CallSite site) {
  return detail::call<Vec3>(detail::Op::cross, site, a, b);
}

Float refract(const Float& incident, const Float& normal, const Float& eta, CallSite site) {
  return refract<1>(incident, normal, eta, site);
}

Vec4 frag_coord(CallSite site) {
  return Vec4(detail::read_builtin(detail::Builtin::frag_coord, site));
}

Boolean front_facing(CallSite site) {
  return Boolean(detail::read_builtin(detail::Builtin::front_facing, site));
}

Vec2 point_coord(CallSite site) {
  return Vec2(detail::read_builtin(detail::Builtin::point_coord, site));
}

Int vertex_id(CallSite site) { return Int(detail::read_builtin(detail::Builtin::vertex_id, site)); }

Int instance_id(CallSite site) {
  return Int(detail::read_builtin(detail::Builtin::instance_id, site));
}

void set_frag_depth(detail::Arg<float, 1> depth) {
  detail::write_builtin(detail::Builtin::frag_depth, depth);
}

void set_point_size(detail::Arg<float, 1> pixels) {
  detail::write_builtin(detail::Builtin::point_size, pixels);
}

UVec3 global_id(CallSite site) {
  return UVec3(detail::read_builtin(detail::Builtin::global_id, site));
}

UVec3 local_id(CallSite site) {
  return UVec3(detail::read_builtin(detail::Builtin::local_id, site));
}

UVec3 group_id(CallSite site) {
  return UVec3(detail::read_builtin(detail::Builtin::group_id, site));
}

UVec3 group_count(CallSite site) {
  return UVec3(detail::read_builtin(detail::Builtin::group_count, site));
}

UInt local_index(CallSite site) {
  return UInt(detail::read_builtin(detail::Builtin::local_index, site));
}

void imageStore(const Texture2D& image, const IVec2& position, const Vec4& texel, CallSite site) {
  detail::look_up(detail::Op::image_store, image, nullptr,
                  {&position.shale_handle, &texel.shale_handle}, site);
}

}  // namespace shale
