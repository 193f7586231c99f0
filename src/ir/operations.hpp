// What the operation table says about each operation, apart from its arithmetic.
#pragma once

#include <span>
#include <string_view>

#include "ir/operand.hpp"

namespace shale::ir {

enum class Effect : std::uint8_t {
  pure,
  reads,       // memory or a texture, so it stays where it is guarded
  writes,      // must happen, in order
  convergent,  // uses neighbouring fragments, so it never moves into or out of a branch
};

/// The memory that an operation reads or writes.
enum class Space : std::uint8_t {
  none,
  variable,
  array,  // whichever the instruction names, which may be read-only
  buffer,
  image,
  resource,  // texels and sizes that no shader can change while it runs
  output,
};

/// How an operation's types relate. typing.cpp has each rule.
enum class Rule : std::uint8_t {
  leaf,
  phi,
  assign,
  vector,
  same,
  select,
  convert,
  compare,
  reduce,
  cross,
  refract,
  matrix,
  column,
  matmul,
  transpose,
  square,
  bitfield,
  exponent,
  packing,
  subgroup,
  texture,
  array,
  buffer,
  storage,
  output,
  call,
  labels,
  statement
};

/// A set of scalar types, one bit for each.
enum class Scalars : std::uint8_t {
  floats = 1,
  integers = 6,
  bools = 8,
  signed_numbers = 3,
  numbers = 7,
  any = 15
};

constexpr bool allows(Scalars set, ScalarType scalar) {
  return (raw(set) >> raw(scalar) & 1U) != 0;
}

struct OpInfo {
  static constexpr bool commutes = true;
  static constexpr bool ordered = false;

  std::string_view name;
  int operand_count;
  Rule rule;
  Scalars scalars;
  Effect effect;
  Space space;
  /// The only stage that allows it, or none.
  Stage stage;
  std::uint8_t cost;
  bool lanewise;
  bool commutative;
  /// Its result follows from its operands alone.
  bool foldable;
};

inline constexpr int variadic = -1;

inline constexpr OpInfo operation_table[] = {
// clang-format off
#define SHALE_LANEWISE(name, count, rule, scalars, order, cost, value)                       \
  {#name, count, Rule::rule, Scalars::scalars, Effect::pure, Space::none, Stage::none, cost, \
   true, OpInfo::order, true},
#define SHALE_OPERATION(name, count, rule, scalars, effect, space, stage, cost, evaluator)       \
  {#name, count, Rule::rule, Scalars::scalars, Effect::effect, Space::space, Stage::stage, cost, \
   false, false, std::string_view(#evaluator) != "stateful"},
// clang-format on
#include "shale/detail/operations.def"
#undef SHALE_LANEWISE
#undef SHALE_OPERATION
};

constexpr const OpInfo& info(Op op) { return operation_table[raw(op)]; }
constexpr bool is_leaf(Op op) {
  return op == Op::constant || op == Op::input || op == Op::uniform || op == Op::builtin;
}
constexpr bool is_comparison(Op op) {
  return op == Op::lt || op == Op::le || op == Op::eq || op == Op::ne;
}
constexpr bool is_bit_operation(Op op) {
  return op == Op::bit_and || op == Op::bit_or || op == Op::bit_xor || op == Op::bit_not ||
         op == Op::shl || op == Op::shr;
}
/// A look-up through a sampler, whose first operand is a texel offset.
constexpr bool is_sampling(Op op) {
  return op == Op::sample || op == Op::sample_bias || op == Op::sample_lod ||
         op == Op::sample_grad || op == Op::gather;
}

constexpr bool is_atomic(Op op) {
  return op == Op::atomic || op == Op::buffer_atomic || op == Op::storage_atomic ||
         op == Op::image_atomic;
}

constexpr bool is_derivative(Op op) {
  return info(op).effect == Effect::convergent && info(op).rule == Rule::same;
}

constexpr unsigned packed_lanes(detail::Packing packing) {
  return packing == detail::Packing::unorm4x8 || packing == detail::Packing::snorm4x8 ? 4 : 2;
}

/// With the marks of both.
constexpr resource::Interpolation combined(resource::Interpolation a, resource::Interpolation b) {
  return {a.noperspective || b.noperspective, a.centroid || b.centroid,
          a.per_sample || b.per_sample};
}

/// A ballot has this many bits.
inline constexpr std::uint32_t max_subgroup_size = 128;

struct BuiltinInfo {
  std::string_view name;
  Type type;
  /// The only stage that has it, or none.
  Stage stage;
  bool is_output;
};

inline constexpr BuiltinInfo builtin_table[] = {
    {"frag_coord", {ScalarType::f32, 4}, Stage::fragment, false},
    {"front_facing", bool_type, Stage::fragment, false},
    {"point_coord", {ScalarType::f32, 2}, Stage::fragment, false},
    {"vertex_id", int_type, Stage::vertex, false},
    {"instance_id", int_type, Stage::vertex, false},
    {"global_id", {ScalarType::u32, 3}, Stage::compute, false},
    {"local_id", {ScalarType::u32, 3}, Stage::compute, false},
    {"group_id", {ScalarType::u32, 3}, Stage::compute, false},
    {"group_count", {ScalarType::u32, 3}, Stage::compute, false},
    {"local_index", uint_type, Stage::compute, false},
    {"frag_depth", float_type, Stage::fragment, true},
    {"point_size", float_type, Stage::vertex, true},
    {"layer", int_type, Stage::fragment, false},
    {"view_index", int_type, Stage::none, false},
    {"primitive_id", int_type, Stage::fragment, false},
    {"sample_id", int_type, Stage::fragment, false},
    {"sample_position", {ScalarType::f32, 2}, Stage::fragment, false},
    {"sample_mask_in", int_type, Stage::fragment, false},
    {"helper_invocation", bool_type, Stage::fragment, false},
    {"subgroup_size", uint_type, Stage::none, false},
    {"subgroup_invocation", uint_type, Stage::none, false},
    {"subgroup_id", uint_type, Stage::compute, false},
    {"subgroup_count", uint_type, Stage::compute, false},
    {"layer_out", int_type, Stage::vertex, true},
    {"sample_mask", int_type, Stage::fragment, true},
    {"clip_distance0", float_type, Stage::vertex, true},
    {"clip_distance1", float_type, Stage::vertex, true},
    {"clip_distance2", float_type, Stage::vertex, true},
    {"clip_distance3", float_type, Stage::vertex, true},
    {"clip_distance4", float_type, Stage::vertex, true},
    {"clip_distance5", float_type, Stage::vertex, true},
    {"clip_distance6", float_type, Stage::vertex, true},
    {"clip_distance7", float_type, Stage::vertex, true},
};
inline constexpr unsigned builtin_count = std::size(builtin_table);

constexpr const BuiltinInfo& info(Builtin builtin) { return builtin_table[raw(builtin)]; }

inline constexpr Builtin clip_distances[] = {Builtin::clip_distance0, Builtin::clip_distance1,
                                             Builtin::clip_distance2, Builtin::clip_distance3,
                                             Builtin::clip_distance4, Builtin::clip_distance5,
                                             Builtin::clip_distance6, Builtin::clip_distance7};

inline constexpr TextureKind texture_kinds[] = {TextureKind::d1,
                                                TextureKind::d2,
                                                TextureKind::d3,
                                                TextureKind::cube,
                                                TextureKind::shadow1d,
                                                TextureKind::shadow2d,
                                                TextureKind::shadow_cube,
                                                TextureKind::d2_array,
                                                TextureKind::cube_array,
                                                TextureKind::shadow2d_array,
                                                TextureKind::d2_multisample,
                                                TextureKind::int2d,
                                                TextureKind::uint2d,
                                                TextureKind::int3d,
                                                TextureKind::uint3d,
                                                TextureKind::int2d_array,
                                                TextureKind::uint2d_array};
inline constexpr std::string_view stage_names[] = {"none", "vertex", "fragment", "compute"};
inline constexpr std::string_view atomic_names[] = {"add", "min", "max",      "and",
                                                    "or",  "xor", "exchange", "compare_swap"};
inline constexpr std::string_view packing_names[] = {"half2x16", "unorm2x16", "snorm2x16",
                                                     "unorm4x8", "snorm4x8"};
inline constexpr std::string_view reduction_names[] = {"add", "mul", "min", "max",
                                                       "and", "or",  "xor"};
inline constexpr std::string_view fence_names[] = {"all", "buffer", "image", "shared", "group"};

/// The words for what an instruction's `index` chooses. Empty if it chooses no such thing.
constexpr std::span<const std::string_view> variant_names(Op op) {
  if (op == Op::pack || op == Op::unpack) return packing_names;
  if (op == Op::subgroup_reduce || op == Op::subgroup_inclusive || op == Op::subgroup_exclusive)
    return reduction_names;
  if (op == Op::memory_barrier) return fence_names;
  return {};
}

}  // namespace shale::ir
