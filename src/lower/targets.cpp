#include "lower/targets.hpp"

#include "ir/verify.hpp"
#include "support/diagnostics.hpp"

namespace shale {

const char* target_name(Target target) { return lower::info(target).name; }

Target target_named(std::string_view name) {
  std::string names;
  for (const lower::TargetInfo& row : lower::target_table) {
    if (row.name == name) return static_cast<Target>(&row - lower::target_table);
    append_all(names, names.empty() ? "" : ", ", row.name);
  }
  throw Error(concat("there is no target called ", in_quotes(name), ". The targets are: ", names));
}

namespace lower {
namespace {

using namespace ir;

/// What the target lacks for a texture operation, or null.
const char* missing_for_texture(const Function& function, ValueId id, Target target) {
  const Op op = function[id].op;
  const TextureKind kind = function.textures[function[id].texture()]->kind;
  if (detail::dimensions(kind) == 1 && !info(target).has_1d_textures) return "1D textures";
  if (kind == TextureKind::shadow_cube && op == Op::sample_lod &&
      info(target).language == Language::glsl) {
    return "textureLod on a cube of shadows";
  }
  if (info(target).is_modern) return nullptr;
  const bool is_vertex = function.stage == Stage::vertex;
  if (target == Target::arb && is_vertex) return "textures in the vertex stage";
  if (kind == TextureKind::shadow_cube) return "cubes of shadows";
  if (op == Op::fetch) return "texelFetch";
  if (op == Op::texture_size) return "textureSize";
  if (op == Op::sample_grad || (op == Op::sample_lod && !is_vertex))
    return "look-ups with an explicit level or gradient";
  return function.is_constant(function.operand(id, 0), 0) ? nullptr : "texel offsets";
}

const char* missing_for(const Function& function, ValueId id, Target target) {
  const Instruction& it = function[id];
  if (ir::info(it.op).rule == Rule::texture) return missing_for_texture(function, id, target);
  if (info(target).is_modern) return nullptr;
  if (it.op >= Op::bit_and && it.op <= Op::shr) return "bit operations";
  if (it.op == Op::bitcast) return "bit casts";
  if (it.op == Op::builtin && it.builtin() == Builtin::vertex_id) return "vertex_id()";
  if (it.op == Op::builtin && it.builtin() == Builtin::instance_id) return "instance_id()";
  if (target != Target::arb) return nullptr;
  if (it.op == Op::ddx || it.op == Op::ddy) return "derivatives";
  if (it.op == Op::builtin && it.builtin() == Builtin::front_facing) return "front_facing()";
  return it.op == Op::builtin && it.builtin() == Builtin::point_coord ? "point_coord()" : nullptr;
}

void check_ports(const Function& function, Target target) {
  const bool is_vertex = function.stage == Stage::vertex;
  const auto refuse = [&](const char* what, const Port& port) {
    throw Error(concat(info(target).title, " have no ", what, ", and this program has ",
                       describe(port), ".\n  Use interpolated floats, or a newer target."));
  };
  for (const Port& port : is_vertex ? function.outputs : function.inputs) {
    if (port.flat || port.type.scalar != ScalarType::f32) refuse("flat or integer varyings", port);
  }
  for (const Port& port : function.outputs) {
    if (port.type.scalar != ScalarType::f32) refuse("integer render targets", port);
  }
}

}  // namespace

void check_webgl_limits(const Function& function) {
  // A browser refuses a syntax tree 256 deep, to which each level adds two.
  constexpr std::uint32_t deepest = 120;
  // It allows a variable 64 KiB, and counts 16 bytes for an element of any type.
  constexpr std::uint32_t longest_array = 4096;
  std::uint32_t depth = 0;
  for (const BlockId id : function.blocks()) {
    const Block& block = function[id];
    if (block.exit == Exit::close_if || block.exit == Exit::close_loop) --depth;
    if (block.opens() && ++depth > deepest) {
      fail(function.site(block.location),
           concat("WebGL refuses control flow that is nested more than ", deepest,
                  " deep, and each `else SH_IF` is a level.\n  Split the chain in two with an "
                  "outer test, or use another target."));
    }
  }
  if (function.arrays.empty()) return;
  function.for_each_instruction([&](ValueId id) {
    if (ir::info(function[id].op).rule != Rule::array) return;
    const ir::Array& array = function.arrays[function[id].array()];
    if (array.storage == Storage::uniform || array.size() <= longest_array) return;
    fail(function.site(id), concat("WebGL refuses an array of more than ", longest_array,
                                   " elements, and this one has ", array.size(),
                                   ".\n  Use a texture, or another target."));
  });
}

void check_support(const Function& function, Target target) {
  if (info(target).is_modern && function.textures.empty()) return;
  const auto check = [&](ValueId id, Location location) {
    if (const char* missing = missing_for(function, id, target)) {
      fail(function.site(location),
           concat(info(target).title, " have no ", missing,
                  ".\n  Do without, or use a target that has, such as ",
                  info(target).is_modern && info(target).has_1d_textures ? "SPIR-V." : "glsl330."));
    }
  };
  for (const BlockId block : function.blocks()) {
    const auto check_leaf = [&](Operand operand, Location location) {
      if (function.op_of(operand) == Op::builtin) check(operand.value, location);
    };
    for (const ValueId id : function.instructions(block)) {
      check(id, function.location(id));
      for (const Operand operand : function.operands(id))
        check_leaf(operand, function.location(id));
    }
    if (function[block].exit == Exit::open_if)
      check_leaf(function[block].condition, function[block].location);
  }
  if (!info(target).is_modern) check_ports(function, target);
}

}  // namespace lower
}  // namespace shale
