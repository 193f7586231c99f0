// The built-in functions and variables that are not templates. Defined in a header, they would
// make every user's file instantiate the vector types that they name.
#include "shale/builtins.hpp"

#include "record/recorder.hpp"
#include "support/diagnostics.hpp"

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

Int view_index(CallSite site) {
  return Int(detail::read_builtin(detail::Builtin::view_index, site));
}

Int layer_id(CallSite site) { return Int(detail::read_builtin(detail::Builtin::layer, site)); }

Int primitive_id(CallSite site) {
  return Int(detail::read_builtin(detail::Builtin::primitive_id, site));
}

Int sample_id(CallSite site) { return Int(detail::read_builtin(detail::Builtin::sample_id, site)); }

Vec2 sample_position(CallSite site) {
  return Vec2(detail::read_builtin(detail::Builtin::sample_position, site));
}

Int sample_mask_in(CallSite site) {
  return Int(detail::read_builtin(detail::Builtin::sample_mask_in, site));
}

Boolean helper_invocation(CallSite site) {
  return Boolean(detail::read_builtin(detail::Builtin::helper_invocation, site));
}

void set_clip_distance(int plane, detail::Arg<float, 1> distance) {
  detail::check_index(plane, std::ssize(ir::clip_distances), "list of clip distances",
                      distance.site);
  detail::write_builtin(ir::clip_distances[plane], distance);
}

void set_layer(detail::Arg<std::int32_t, 1> layer) {
  detail::write_builtin(detail::Builtin::layer_out, layer);
}

void set_sample_mask(detail::Arg<std::int32_t, 1> mask) {
  detail::write_builtin(detail::Builtin::sample_mask, mask);
}

void early_fragment_tests(CallSite site) {
  detail::Recorder& recorder = detail::require_recorder(site, "early_fragment_tests()");
  // At the very start, so that it does not go with a branch that is never taken.
  ir::Function& function = recorder.function;
  const ir::ValueId id = function.create({detail::Op::early_tests}, {}, recorder.builder.location);
  function.insert(id, function.entry(), function[function.entry()].first);
}

namespace {

void record_fence(detail::Fence fence, CallSite site) {
  detail::require_recorder(site, "a memory barrier")
      .builder.emit({detail::Op::memory_barrier, ir::no_type, ir::raw(fence)}, {});
}

}  // namespace

void memoryBarrier(CallSite site) { record_fence(detail::Fence::all, site); }
void memoryBarrierBuffer(CallSite site) { record_fence(detail::Fence::buffer, site); }
void memoryBarrierImage(CallSite site) { record_fence(detail::Fence::image, site); }
void memoryBarrierShared(CallSite site) { record_fence(detail::Fence::shared, site); }
void groupMemoryBarrier(CallSite site) { record_fence(detail::Fence::group, site); }

#define SHALE_PACKING(Name, name, Vector)                                            \
  UInt pack##Name(const Vector& v, CallSite site) {                                  \
    return UInt(detail::operate_on(detail::Op::pack, UInt::shale_type,               \
                                   {detail::argument(v.shale_handle, site)},         \
                                   ir::raw(detail::Packing::name)));                 \
  }                                                                                  \
  Vector unpack##Name(detail::Arg<std::uint32_t, 1> bits) {                          \
    return Vector(detail::operate_on(detail::Op::unpack, Vector::shale_type, {bits}, \
                                     ir::raw(detail::Packing::name)));               \
  }
SHALE_PACKING(Half2x16, half2x16, Vec2)
SHALE_PACKING(Unorm2x16, unorm2x16, Vec2)
SHALE_PACKING(Snorm2x16, snorm2x16, Vec2)
SHALE_PACKING(Unorm4x8, unorm4x8, Vec4)
SHALE_PACKING(Snorm4x8, snorm4x8, Vec4)
#undef SHALE_PACKING

void imageStore(const Texture2D& image, const IVec2& position, const Vec4& texel, CallSite site) {
  detail::look_up(detail::Op::image_store, image, nullptr,
                  {&position.shale_handle, &texel.shale_handle}, site);
}

}  // namespace shale
