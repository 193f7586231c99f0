#include "target/missing.hpp"

namespace shale::target {

using namespace ir;

namespace {

const char* unless(bool is_there, const char* feature) { return is_there ? nullptr : feature; }

const char* missing_for_declaring(const Global& texture, const Capabilities& has) {
  const detail::ImageType type = detail::image_type(texture.kind);
  if (texture.is_image) return unless(has.storage, "storage images");
  if (type.dimensions == 1 && !has.textures_1d) return "1D textures";
  if (type.is_cube && type.is_shadow && !has.shadow_cubes) return "cubes of shadows";
  if (type.is_cube && type.is_array && !has.cube_arrays) return "arrays of cubes";
  if (type.is_multisampled && !has.multisampled_textures) return "multisampled textures";
  if (!texture.extents.empty() && !has.tables) return "tables of textures";
  if (has.later_look_ups) return nullptr;
  if (type.is_array) return "array textures";
  if (type.scalar != ScalarType::f32) return "integer textures";
  if (texture.attachment) return "input attachments";
  return unless(texture.extents.empty(), "tables of textures");
}

const char* missing_for_texture(const Function& function, ValueId id, Stage stage,
                                const Capabilities& has) {
  const Op op = function[id].op;
  const Global& texture = *function.textures[function[id].texture()];
  const bool is_vertex = stage == Stage::vertex;
  if (const char* const missing = missing_for_declaring(texture, has)) return missing;
  if (is_vertex && !has.vertex_textures) return "textures in the vertex stage";
  if (op == Op::gather) return unless(has.gathers, "textureGather");
  if (op == Op::image_store) return unless(has.storage, "storage images");
  if (op == Op::image_atomic) return unless(has.wide_atomics, "atomics on images");
  if (is_sampling(op) && !has.every_sampling) {
    const detail::ImageType type = detail::image_type(texture.kind);
    if (type.scalar != ScalarType::f32)
      return "look-ups in integer textures but texelFetch and textureGather";
    if (type.is_shadow && op != Op::sample &&
        (op != Op::sample_lod ||
         !function.is_constant(function.source_of(function.operand(id, 2)), 0)))
      return "bias, gradient or level on a shadow texture, but for a constant level of 0";
  }
  if (!has.shadow_cube_levels) {
    if (texture.kind == TextureKind::shadow_cube && op == Op::sample_lod)
      return "textureLod on a cube of shadows";
    if (texture.kind == TextureKind::shadow2d_array) {
      if (op == Op::sample_bias) return "bias on an array of shadows";
      // Gradients of zero stand for the first level.
      if (op == Op::sample_lod &&
          !function.is_constant(function.source_of(function.operand(id, 2)), 0))
        return "textureLod on an array of shadows, but for a constant level of 0";
    }
  }
  if (has.later_look_ups) return nullptr;
  if (op == Op::fetch) return "texelFetch";
  if (op == Op::texture_size) return "textureSize";
  if (op == Op::sample_grad || (op == Op::sample_lod && !is_vertex))
    return "look-ups with an explicit level or gradient";
  return unless(function.is_constant(function.operand(id, 0), 0), "texel offsets");
}

const char* missing_for_builtin(Builtin which, const Capabilities& has) {
  if (std::ranges::count(clip_distances, which) > 0)
    return unless(has.desktop_varyings, "clip distances");
  switch (which) {
    case Builtin::vertex_id: return unless(has.vertex_ids, "vertex_id()");
    case Builtin::instance_id: return unless(has.vertex_ids, "instance_id()");
    case Builtin::front_facing: return unless(has.fragment_builtins, "front_facing()");
    case Builtin::point_coord: return unless(has.fragment_builtins && has.points, "point_coord()");
    case Builtin::point_size: return unless(has.points, "size for points");
    case Builtin::primitive_id: return unless(has.desktop_varyings, "primitive ids");
    case Builtin::view_index: return unless(has.multiview, "view index");
    case Builtin::layer:
    case Builtin::layer_out: return unless(has.per_sample && has.pipeline_builtins, "layer ids");
    case Builtin::sample_id: return unless(has.per_sample, "shading by sample");
    case Builtin::sample_position:
      return has.per_sample ? unless(has.pipeline_builtins, "sample_position()")
                            : "shading by sample";
    case Builtin::sample_mask_in:
    case Builtin::sample_mask: return unless(has.per_sample, "sample masks");
    case Builtin::helper_invocation:
      return unless(has.per_sample && has.pipeline_builtins, "test for a helper invocation");
    case Builtin::subgroup_size:
    case Builtin::subgroup_invocation:
    case Builtin::subgroup_id:
    case Builtin::subgroup_count: return unless(has.subgroups, "subgroups");
    default: return nullptr;
  }
}

bool has_arrays_of_arrays(const Member& member) {
  return member.dimensions.size() > 1 || std::ranges::any_of(member.members, has_arrays_of_arrays);
}

/// Push constants become plain uniforms, which every target has.
const char* missing_for_uniform(const Global& uniform, const Capabilities& has) {
  if (uniform.block == nullptr || uniform.block->use != Memory::Use::uniform_block) return nullptr;
  if (!has.uniform_blocks) return "uniform blocks";
  return unless(has.arrays_of_arrays || !has_arrays_of_arrays(uniform.block->root),
                "arrays of arrays in a block");
}

/// With integers, what a target has no function for is built from bit operations.
const char* missing_for_operation(Op op, const Capabilities& has) {
  if (info(op).rule == Rule::storage) return unless(has.storage, "storage buffers");
  if (info(op).rule == Rule::subgroup) return unless(has.subgroups, "subgroups");
  if (is_bit_operation(op)) return unless(has.integers, "bit operations");
  switch (op) {
    case Op::bitfield_extract:
    case Op::bitfield_insert:
    case Op::bit_reverse:
    case Op::bit_count:
    case Op::find_lsb:
    case Op::find_msb: return unless(has.integers, "bit operations");
    case Op::mul_high: return unless(has.integers, "extended products");
    case Op::bitcast: return unless(has.integers, "bit casts");
    case Op::significand:
    case Op::exponent:
    case Op::ldexp: return unless(has.integers, "frexp or ldexp");
    case Op::pack:
    case Op::unpack: return unless(has.integers, "packing functions");
    case Op::ddx:
    case Op::ddy:
    case Op::ddx_coarse:
    case Op::ddy_coarse: return unless(has.derivatives, "derivatives");
    case Op::ddx_fine:
    case Op::ddy_fine: return unless(has.derivative_control, "fine derivatives");
    case Op::memory_barrier:
      return has.storage
                 ? unless(has.fine_cooperation, "memory barriers, unless next to a barrier()")
                 : "memory barriers";
    case Op::subgroup_barrier:
      return has.subgroups ? unless(has.fine_cooperation, "subgroupBarrier") : "subgroups";
    case Op::early_tests:
      return unless(has.storage && has.pipeline_builtins, "early fragment tests");
    default: return nullptr;
  }
}

constexpr bool is_scan(Op op) {
  return op == Op::subgroup_inclusive || op == Op::subgroup_exclusive;
}

/// It writes memory that others can read, or involves a subgroup.
constexpr bool reaches_others(Op op) {
  return info(op).rule == Rule::subgroup ||
         (info(op).effect == Effect::writes && info(op).rule != Rule::call &&
          (info(op).space == Space::buffer || info(op).space == Space::image));
}

const char* missing_in_vertex_stage(const Instruction& it) {
  const bool asks_of_subgroup =
      it.op == Op::builtin &&
      (it.builtin() == Builtin::subgroup_size || it.builtin() == Builtin::subgroup_invocation);
  if (asks_of_subgroup || info(it.op).rule == Rule::subgroup)
    return "subgroups in the vertex stage";
  return unless(!reaches_others(it.op), "writes to buffers or images in the vertex stage");
}

}  // namespace

const Global* uniform_read_by(const Function& function, const Instruction& it) {
  const UniformId id = it.op == Op::uniform ? it.uniform()
                       : it.op == Op::load  ? function.arrays[it.array()].uniform
                                            : UniformId::none;
  return id == UniformId::none ? nullptr : function.uniforms[id].get();
}

const char* missing_for(const Function& function, ValueId id, Stage stage,
                        const Capabilities& has) {
  const Instruction& it = function[id];
  if (stage == Stage::vertex && !has.vertex_effects) {
    if (const char* const missing = missing_in_vertex_stage(it)) return missing;
  }
  if (is_scan(it.op) && !has.fine_cooperation && it.reduction() != Reduction::add &&
      it.reduction() != Reduction::mul)
    return "inclusive or exclusive subgroup operations but Add and Mul";
  if (info(it.op).rule == Rule::texture) return missing_for_texture(function, id, stage, has);
  if (it.op == Op::builtin || it.op == Op::set_builtin)
    return missing_for_builtin(it.builtin(), has);
  if (const Global* const uniform = uniform_read_by(function, it))
    return missing_for_uniform(*uniform, has);
  return missing_for_operation(it.op, has);
}

const char* missing_for_varying(const Port& port, const Capabilities& has) {
  if (port.flat || port.type.scalar != ScalarType::f32)
    return unless(has.flat_varyings, "flat or integer varyings");
  const auto [noperspective, centroid, per_sample] = port.interpolation;
  if (noperspective && !has.desktop_varyings) return "varyings without perspective";
  if (per_sample) return unless(has.per_sample, "varyings at each sample");
  return unless(!centroid || has.centroids, "centroid varyings");
}

const char* missing_for_colour(const Port& port, const Capabilities& has) {
  return unless(has.flat_varyings || port.type.scalar == ScalarType::f32, "integer render targets");
}

bool may_lack_something(const Function& function, const Capabilities& has) {
  if (!function.textures.empty() || function.has(Op::set_builtin) ||
      function.has_any([&](Op op) { return missing_for_operation(op, has) != nullptr; }))
    return true;
  if (!has.vertex_effects && function.has_any(reaches_others)) return true;
  for (const UniformId id : function.uniforms.ids()) {
    if (missing_for_uniform(*function.uniforms[id], has) != nullptr) return true;
  }
  if (!function.has(Op::builtin)) return false;
  for (const ValueId id : function.value_ids()) {
    if (function[id].op == Op::builtin &&
        (missing_for_builtin(function[id].builtin(), has) != nullptr ||
         (!has.vertex_effects && missing_in_vertex_stage(function[id]) != nullptr)))
      return true;
  }
  return false;
}

}  // namespace shale::target
