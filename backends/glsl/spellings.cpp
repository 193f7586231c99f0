#include "glsl/spellings.hpp"

#include "support/diagnostics.hpp"

namespace shale::glsl {

using namespace ir;

namespace {

const char* reduction_name(Reduction reduction) {
  switch (reduction) {
    case Reduction::add: return "Add";
    case Reduction::mul: return "Mul";
    case Reduction::min: return "Min";
    case Reduction::max: return "Max";
    case Reduction::bit_and: return "And";
    case Reduction::bit_or: return "Or";
    case Reduction::bit_xor: return "Xor";
  }
  internal_error("this reduction has no GLSL");
}

}  // namespace

const char* builtin_name(Builtin builtin) {
  switch (builtin) {
    case Builtin::frag_coord: return "gl_FragCoord";
    case Builtin::front_facing: return "gl_FrontFacing";
    case Builtin::point_coord: return "gl_PointCoord";
    case Builtin::vertex_id: return "gl_VertexID";
    case Builtin::instance_id: return "gl_InstanceID";
    case Builtin::global_id: return "gl_GlobalInvocationID";
    case Builtin::local_id: return "gl_LocalInvocationID";
    case Builtin::group_id: return "gl_WorkGroupID";
    case Builtin::group_count: return "gl_NumWorkGroups";
    case Builtin::local_index: return "gl_LocalInvocationIndex";
    case Builtin::frag_depth: return "gl_FragDepth";
    case Builtin::point_size: return "gl_PointSize";
    case Builtin::layer:
    case Builtin::layer_out: return "gl_Layer";
    case Builtin::primitive_id: return "gl_PrimitiveID";
    case Builtin::sample_id: return "gl_SampleID";
    case Builtin::sample_position: return "gl_SamplePosition";
    case Builtin::sample_mask_in: return "gl_SampleMaskIn[0]";
    case Builtin::sample_mask: return "gl_SampleMask[0]";
    case Builtin::helper_invocation: return "gl_HelperInvocation";
    case Builtin::subgroup_size: return "gl_SubgroupSize";
    case Builtin::subgroup_invocation: return "gl_SubgroupInvocationID";
    case Builtin::subgroup_id: return "gl_SubgroupID";
    case Builtin::subgroup_count: return "gl_NumSubgroups";
    case Builtin::clip_distance0: return "gl_ClipDistance[0]";
    case Builtin::clip_distance1: return "gl_ClipDistance[1]";
    case Builtin::clip_distance2: return "gl_ClipDistance[2]";
    case Builtin::clip_distance3: return "gl_ClipDistance[3]";
    case Builtin::clip_distance4: return "gl_ClipDistance[4]";
    case Builtin::clip_distance5: return "gl_ClipDistance[5]";
    case Builtin::clip_distance6: return "gl_ClipDistance[6]";
    case Builtin::clip_distance7: return "gl_ClipDistance[7]";
    case Builtin::view_index: break;
  }
  internal_error("this built-in variable has no GLSL");
}

const char* atomic_name(Atomic atomic) {
  switch (atomic) {
    case Atomic::add: return "Add";
    case Atomic::min: return "Min";
    case Atomic::max: return "Max";
    case Atomic::bit_and: return "And";
    case Atomic::bit_or: return "Or";
    case Atomic::bit_xor: return "Xor";
    case Atomic::exchange: return "Exchange";
    case Atomic::compare_swap: return "CompSwap";
  }
  internal_error("this atomic has no GLSL");
}

const char* packing_name(Packing packing) {
  switch (packing) {
    case Packing::half2x16: return "Half2x16";
    case Packing::unorm2x16: return "Unorm2x16";
    case Packing::snorm2x16: return "Snorm2x16";
    case Packing::unorm4x8: return "Unorm4x8";
    case Packing::snorm4x8: return "Snorm4x8";
  }
  internal_error("this packing has no GLSL");
}

const char* fence_name(Fence fence) {
  switch (fence) {
    case Fence::all: return "memoryBarrier";
    case Fence::buffer: return "memoryBarrierBuffer";
    case Fence::image: return "memoryBarrierImage";
    case Fence::shared: return "memoryBarrierShared";
    case Fence::group: return "groupMemoryBarrier";
  }
  internal_error("this memory barrier has no GLSL");
}

std::string subgroup_name(const Operation& operation) {
  const auto combining = [&](const char* stem) {
    return concat(stem, reduction_name(operation.reduction()));
  };
  switch (operation.op) {
    case Op::subgroup_elect: return "subgroupElect";
    case Op::subgroup_all: return "subgroupAll";
    case Op::subgroup_any: return "subgroupAny";
    case Op::subgroup_all_equal: return "subgroupAllEqual";
    case Op::subgroup_ballot: return "subgroupBallot";
    case Op::subgroup_first: return "subgroupBroadcastFirst";
    case Op::subgroup_broadcast: return "subgroupBroadcast";
    case Op::subgroup_shuffle: return "subgroupShuffle";
    case Op::quad_broadcast: return "subgroupQuadBroadcast";
    case Op::subgroup_reduce: return combining("subgroup");
    case Op::subgroup_inclusive: return combining("subgroupInclusive");
    case Op::subgroup_exclusive: return combining("subgroupExclusive");
    default: internal_error(concat(info(operation.op).name, " has no GLSL"));
  }
}

const char* quad_swap_name(std::uint32_t direction) {
  constexpr std::array names{"subgroupQuadSwapHorizontal", "subgroupQuadSwapVertical",
                             "subgroupQuadSwapDiagonal"};
  return names.at(direction);
}

const char* wrapper_name(Op op) {
  switch (op) {
    case Op::mul_high: return "mulExtendedHigh";
    case Op::significand: return "frexpSignificand";
    case Op::exponent: return "frexpExponent";
    default: internal_error(concat(info(op).name, " needs no function of its own"));
  }
}

std::string image_type_name(TextureKind kind) {
  constexpr std::string_view sampler = "sampler";
  std::string name = type_name(kind);
  return name.replace(name.find(sampler), sampler.size(), "image");
}

std::string_view format_qualifier(TexelFormat format) {
  return format == TexelFormat::r11g11b10f ? "r11f_g11f_b10f" : info(format).name;
}

}  // namespace shale::glsl
