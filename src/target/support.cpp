#include "target/support.hpp"

#include "analysis/nesting.hpp"
#include "ir/verify.hpp"
#include "support/diagnostics.hpp"

namespace shale::target {

using namespace ir;

namespace {

/// What the target lacks for a texture operation, or null.
const char* missing_for_texture(const Function& function, ValueId id, Stage stage,
                                const Capabilities& has) {
  const Op op = function[id].op;
  const TextureKind kind = function.textures[function[id].texture()]->kind;
  const bool is_vertex = stage == Stage::vertex;
  if (detail::dimensions(kind) == 1 && !has.textures_1d) return "1D textures";
  if (is_vertex && !has.vertex_textures) return "textures in the vertex stage";
  if (kind == TextureKind::shadow_cube) {
    if (!has.shadow_cubes) return "cubes of shadows";
    if (op == Op::sample_lod && !has.shadow_cube_levels) return "textureLod on a cube of shadows";
  }
  if (has.later_look_ups) return nullptr;
  if (op == Op::fetch) return "texelFetch";
  if (op == Op::texture_size) return "textureSize";
  if (op == Op::sample_grad || (op == Op::sample_lod && !is_vertex))
    return "look-ups with an explicit level or gradient";
  return function.is_constant(function.operand(id, 0), 0) ? nullptr : "texel offsets";
}

const char* missing_for_builtin(Builtin which, const Capabilities& has) {
  switch (which) {
    case Builtin::vertex_id: return has.vertex_ids ? nullptr : "vertex_id()";
    case Builtin::instance_id: return has.vertex_ids ? nullptr : "instance_id()";
    case Builtin::front_facing: return has.fragment_builtins ? nullptr : "front_facing()";
    case Builtin::point_coord: return has.fragment_builtins ? nullptr : "point_coord()";
    default: return nullptr;
  }
}

const char* missing_for(const Function& function, ValueId id, Stage stage,
                        const Capabilities& has) {
  const Instruction& it = function[id];
  if (info(it.op).rule == Rule::texture) return missing_for_texture(function, id, stage, has);
  if (it.op == Op::builtin) return missing_for_builtin(it.builtin(), has);
  if (is_bit_operation(it.op) && !has.integers) return "bit operations";
  if (it.op == Op::bitcast && !has.integers) return "bit casts";
  return (it.op == Op::ddx || it.op == Op::ddy) && !has.derivatives ? "derivatives" : nullptr;
}

void check_webgl_limits(const Function& function) {
  // A browser refuses a syntax tree 256 deep, to which each level adds two.
  constexpr std::uint32_t deepest = 120;
  // It allows a variable 64 KiB, and counts 16 bytes for an element of any type.
  constexpr std::uint32_t longest_array = 4096;
  const IdMap<BlockId, std::uint32_t> depths = analysis::find_depths(function, {});
  for (const BlockId id : function.blocks()) {
    const Block& block = function[id];
    if (block.opens() && depths[block.next] > deepest) {
      fail(function.site(block.location),
           concat("WebGL refuses control flow that is nested more than ", deepest,
                  " deep, and each `else SH_IF` is a level.\n  Split the chain in two with an "
                  "outer test, or use another target."));
    }
  }
  if (function.arrays.empty()) return;
  function.for_each_instruction([&](ValueId id) {
    if (info(function[id].op).rule != Rule::array) return;
    const ir::Array& array = function.arrays[function[id].array()];
    if (array.storage == Storage::uniform || array.size() <= longest_array) return;
    fail(function.site(id), concat("WebGL refuses an array of more than ", longest_array,
                                   " elements, and this one has ", array.size(),
                                   ".\n  Use a texture, or another target."));
  });
}

}  // namespace

void check_ports(const Function& function, Stage stage, const Capabilities& has) {
  if (has.flat_varyings) return;
  const auto refuse = [&](const char* what, const Port& port) {
    throw Error(concat(has.title, " have no ", what, ", and this program has ", describe(port),
                       ".\n  Use interpolated floats, or a newer target."));
  };
  for (const Port& port : stage == Stage::vertex ? function.outputs : function.inputs) {
    if (port.flat || port.type.scalar != ScalarType::f32) refuse("flat or integer varyings", port);
  }
  for (const Port& port : function.outputs) {
    if (port.type.scalar != ScalarType::f32) refuse("integer render targets", port);
  }
}

void check_webgl_limits(const Module& module) {
  constexpr std::uint32_t longest_chain_of_calls = 250;  // of ANGLE's 256
  FunctionMap<std::uint32_t> heights;
  for (const Function& function : module.functions()) {
    check_webgl_limits(function);
    function.for_each_call([&](ValueId id) {
      const std::uint32_t height = heights[&function.callee_of(function[id])] + 1;
      heights[&function] = std::max(heights[&function], height);
      if (height <= longest_chain_of_calls) return;
      fail(function.site(id),
           concat("WebGL refuses calls that are nested more than ", longest_chain_of_calls,
                  " deep.\n  Set Options::inline_functions, or use another target."));
    });
  }
}

void check_code(const Function& function, Stage stage, const Capabilities& has) {
  if (has.integers && has.derivatives && has.vertex_ids && has.fragment_builtins &&
      function.textures.empty())
    return;
  const auto check = [&](ValueId id, Location location) {
    const char* missing = missing_for(function, id, stage, has);
    if (missing == nullptr) return;
    const auto other = std::ranges::find_if(all_targets(), [&](const Capabilities& each) {
      return each.integers && missing_for(function, id, stage, each) == nullptr;
    });
    fail(function.site(location),
         concat(has.title, " have no ", missing,
                ".\n  Do without, or use a target that has, such as ", other->name, '.'));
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
}

}  // namespace shale::target
