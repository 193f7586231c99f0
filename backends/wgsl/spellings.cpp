#include "wgsl/spellings.hpp"

#include <cmath>

#include "support/diagnostics.hpp"

namespace shale::wgsl {

using namespace ir;

namespace {

const char* reduction_suffix(Reduction reduction) {
  switch (reduction) {
    case Reduction::add: return "Add";
    case Reduction::mul: return "Mul";
    case Reduction::min: return "Min";
    case Reduction::max: return "Max";
    case Reduction::bit_and: return "And";
    case Reduction::bit_or: return "Or";
    case Reduction::bit_xor: return "Xor";
  }
  internal_error("this reduction has no WGSL");
}

}  // namespace

const char* spelled(Type type) {
  static constexpr const char* matrices[3][3] = {{"mat2x2f", "mat2x3f", "mat2x4f"},
                                                 {"mat3x2f", "mat3x3f", "mat3x4f"},
                                                 {"mat4x2f", "mat4x3f", "mat4x4f"}};
  if (type.is_matrix()) return matrices[type.columns - 2][type.rows - 2];
  const auto by_size = [&](const std::array<const char*, 4>& names) {
    return names[type.rows - 1U];
  };
  switch (type.scalar) {
    case ScalarType::f32: return by_size({"f32", "vec2f", "vec3f", "vec4f"});
    case ScalarType::i32: return by_size({"i32", "vec2i", "vec3i", "vec4i"});
    case ScalarType::u32: return by_size({"u32", "vec2u", "vec3u", "vec4u"});
    case ScalarType::boolean: return by_size({"bool", "vec2<bool>", "vec3<bool>", "vec4<bool>"});
  }
  internal_error("this type has no WGSL");
}

void print_odd_float(Text& out, std::uint32_t bits, const target::Capabilities& /*has*/) {
  const auto number = from_bits<float>(bits);
  if (!std::isfinite(number)) return append_all(out, float_from_bits, '(', bits, "u)");
  int exponent = 0;
  const auto whole =
      static_cast<unsigned>(std::ldexp(std::frexp(std::fabs(number), &exponent), 24));
  out += number < 0 ? "-0x" : "0x";
  for (int shift = 20; shift >= 0; shift -= 4) out += "0123456789abcdef"[whole >> shift & 15U];
  append_all(out, 'p', exponent - 24);
}

BuiltinSpelling spelled(Builtin builtin) {
  const Type type = info(builtin).type;
  if (std::ranges::count(clip_distances, builtin) > 0)
    return {"clip_distances", "clip_distances", type};
  switch (builtin) {
    case Builtin::frag_coord: return {"position", "frag_coord", type};
    case Builtin::front_facing: return {"front_facing", "front_facing", type};
    case Builtin::vertex_id: return {"vertex_index", "vertex_index", uint_type};
    case Builtin::instance_id: return {"instance_index", "instance_index", uint_type};
    case Builtin::global_id: return {"global_invocation_id", "global_id", type};
    case Builtin::local_id: return {"local_invocation_id", "local_id", type};
    case Builtin::group_id: return {"workgroup_id", "workgroup_id", type};
    case Builtin::group_count: return {"num_workgroups", "num_workgroups", type};
    case Builtin::local_index: return {"local_invocation_index", "local_index", type};
    case Builtin::frag_depth: return {"frag_depth", "frag_depth", type};
    case Builtin::primitive_id: return {"primitive_index", "primitive_index", uint_type};
    case Builtin::sample_id: return {"sample_index", "sample_index", uint_type};
    case Builtin::sample_mask_in:
    case Builtin::sample_mask: return {"sample_mask", "sample_mask", uint_type};
    case Builtin::subgroup_size: return {"subgroup_size", "subgroup_size", type};
    case Builtin::subgroup_invocation: return {"subgroup_invocation_id", "subgroup_lane", type};
    case Builtin::subgroup_id: return {"subgroup_id", "subgroup_id", type};
    case Builtin::subgroup_count: return {"num_subgroups", "num_subgroups", type};
    default: internal_error(concat(info(builtin).name, " has no WGSL"));
  }
}

const char* atomic_function(Atomic atomic) {
  switch (atomic) {
    case Atomic::add: return "atomicAdd";
    case Atomic::min: return "atomicMin";
    case Atomic::max: return "atomicMax";
    case Atomic::bit_and: return "atomicAnd";
    case Atomic::bit_or: return "atomicOr";
    case Atomic::bit_xor: return "atomicXor";
    case Atomic::exchange: return "atomicExchange";
    case Atomic::compare_swap: return "atomicCompareExchangeWeak";
  }
  internal_error("this atomic has no WGSL");
}

const char* packing_suffix(Packing packing) {
  switch (packing) {
    case Packing::half2x16: return "2x16float";
    case Packing::unorm2x16: return "2x16unorm";
    case Packing::snorm2x16: return "2x16snorm";
    case Packing::unorm4x8: return "4x8unorm";
    case Packing::snorm4x8: return "4x8snorm";
  }
  internal_error("this packing has no WGSL");
}

std::string subgroup_function(const Operation& operation) {
  const auto combining = [&](const char* stem) {
    return concat(stem, reduction_suffix(operation.reduction()));
  };
  switch (operation.op) {
    case Op::subgroup_elect: return "subgroupElect";
    case Op::subgroup_all: return "subgroupAll";
    case Op::subgroup_any: return "subgroupAny";
    case Op::subgroup_ballot: return "subgroupBallot";
    case Op::subgroup_first: return "subgroupBroadcastFirst";
    case Op::subgroup_broadcast: return "subgroupBroadcast";
    case Op::subgroup_shuffle: return "subgroupShuffle";
    case Op::quad_broadcast: return "quadBroadcast";
    case Op::subgroup_reduce: return combining("subgroup");
    case Op::subgroup_inclusive: return combining("subgroupInclusive");
    case Op::subgroup_exclusive: return combining("subgroupExclusive");
    default: internal_error(concat(info(operation.op).name, " has no WGSL"));
  }
}

FormatSpelling spelled(TexelFormat format) {
  switch (format) {
    case TexelFormat::r8: return {"r8unorm", 1, 2};
    case TexelFormat::rg8: return {"rg8unorm", 1, 3};
    case TexelFormat::rgba8: return {"rgba8unorm", 0, 2};
    case TexelFormat::r16: return {"r16unorm", 1, 3};
    case TexelFormat::rg16: return {"rg16unorm", 1, 3};
    case TexelFormat::rgba16: return {"rgba16unorm", 1, 3};
    case TexelFormat::rgba8_snorm: return {"rgba8snorm", 0, 3};
    case TexelFormat::r16f: return {"r16float", 1, 2};
    case TexelFormat::rg16f: return {"rg16float", 1, 3};
    case TexelFormat::rgba16f: return {"rgba16float", 0, 2};
    case TexelFormat::r32f: return {"r32float", 0, 0};
    case TexelFormat::rg32f: return {"rg32float", 0, 3};
    case TexelFormat::rgba32f: return {"rgba32float", 0, 2};
    case TexelFormat::r32i: return {"r32sint", 0, 0};
    case TexelFormat::rgba32i: return {"rgba32sint", 0, 2};
    case TexelFormat::r8ui: return {"r8uint", 1, 2};
    case TexelFormat::r16ui: return {"r16uint", 1, 2};
    case TexelFormat::r32ui: return {"r32uint", 0, 0};
    case TexelFormat::rg32ui: return {"rg32uint", 0, 3};
    case TexelFormat::rgba8ui: return {"rgba8uint", 0, 2};
    case TexelFormat::rgba16ui: return {"rgba16uint", 0, 2};
    case TexelFormat::rgba32ui: return {"rgba32uint", 0, 2};
    case TexelFormat::rgb10_a2: return {"rgb10a2unorm", 1, 3};
    case TexelFormat::r11g11b10f: return {"rg11b10ufloat", 1, 3};
    case TexelFormat::srgb8_alpha8:
    case TexelFormat::depth16:
    case TexelFormat::depth24:
    case TexelFormat::depth32f:
    case TexelFormat::depth24_stencil8: break;
  }
  return {nullptr, 3, 3};
}

}  // namespace shale::wgsl
