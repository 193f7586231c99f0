#include "spirv/ports.hpp"

#include "support/diagnostics.hpp"

namespace shale::spirv {

using namespace ir;

namespace {

/// The members of gl_PerVertex.
enum PerVertex : std::uint8_t { position_member, point_size_member, clip_distances_member };

struct BuiltinSpelling {
  spv::BuiltIn name;
  std::optional<spv::Capability> capability{};
};

/// Of one that is a variable of its own.
BuiltinSpelling builtin_spelling(Builtin which, bool is_vulkan) {
  using enum spv::BuiltIn;
  using enum spv::Capability;
  switch (which) {
    case Builtin::frag_coord: return {BuiltInFragCoord};
    case Builtin::front_facing: return {BuiltInFrontFacing};
    case Builtin::point_coord: return {BuiltInPointCoord};
    case Builtin::vertex_id: return {is_vulkan ? BuiltInVertexIndex : BuiltInVertexId};
    case Builtin::instance_id: return {is_vulkan ? BuiltInInstanceIndex : BuiltInInstanceId};
    case Builtin::global_id: return {BuiltInGlobalInvocationId};
    case Builtin::local_id: return {BuiltInLocalInvocationId};
    case Builtin::group_id: return {BuiltInWorkgroupId};
    case Builtin::group_count: return {BuiltInNumWorkgroups};
    case Builtin::local_index: return {BuiltInLocalInvocationIndex};
    case Builtin::frag_depth: return {BuiltInFragDepth};
    case Builtin::layer: return {BuiltInLayer, CapabilityGeometry};
    case Builtin::view_index: return {BuiltInViewIndex, CapabilityMultiView};
    case Builtin::primitive_id: return {BuiltInPrimitiveId, CapabilityGeometry};
    case Builtin::sample_id: return {BuiltInSampleId, CapabilitySampleRateShading};
    case Builtin::sample_position: return {BuiltInSamplePosition, CapabilitySampleRateShading};
    case Builtin::sample_mask_in:
    case Builtin::sample_mask: return {BuiltInSampleMask};
    case Builtin::helper_invocation: return {BuiltInHelperInvocation};
    case Builtin::subgroup_size: return {BuiltInSubgroupSize, CapabilityGroupNonUniform};
    case Builtin::subgroup_invocation:
      return {BuiltInSubgroupLocalInvocationId, CapabilityGroupNonUniform};
    case Builtin::subgroup_id: return {BuiltInSubgroupId, CapabilityGroupNonUniform};
    case Builtin::subgroup_count: return {BuiltInNumSubgroups, CapabilityGroupNonUniform};
    case Builtin::layer_out: return {BuiltInLayer, CapabilityShaderViewportIndexLayerEXT};
    default: internal_error("this built-in variable has no SPIR-V");
  }
}

spv::ExecutionModel model_of(Stage stage) {
  switch (stage) {
    case Stage::vertex: return spv::ExecutionModelVertex;
    case Stage::fragment: return spv::ExecutionModelFragment;
    case Stage::compute: return spv::ExecutionModelGLCompute;
    case Stage::none: break;
  }
  internal_error("an entry point has no stage");
}

std::optional<std::uint32_t> clip_plane_of(Builtin which) {
  const auto* const found = std::ranges::find(clip_distances, which);
  if (found == std::end(clip_distances)) return {};
  return static_cast<std::uint32_t>(found - std::begin(clip_distances));
}

std::uint32_t clip_plane_count(const ir::Module& program) {
  std::uint32_t count = 0;
  for (const Function& function : program.functions()) {
    if (!function.has(Op::set_builtin)) continue;
    function.for_each_instruction([&](ValueId id) {
      if (function[id].op != Op::set_builtin) return;
      if (const auto plane = clip_plane_of(function[id].builtin()))
        count = std::max(count, *plane + 1);
    });
  }
  return count;
}

}  // namespace

Ports::Ports(Module& module, const ir::Module& program, const Layout& layout, bool is_vulkan)
    : module_(module), program_(program), layout_(layout), is_vulkan_(is_vulkan) {
  interface_.reserve(layout.inputs.size() + layout.outputs.size() + 2);
  inputs.reserve(layout.inputs.size());
  for (const Layout::Variable& port : layout.inputs)
    inputs.push_back(declare_port(spv::StorageClassInput, port));
}

void Ports::declare_outputs() {
  if (layout_.stage == Stage::vertex) declare_per_vertex(program_.main().outputs[0].type);
  for (const Layout::Variable& port : layout_.outputs)
    outputs.push_back({spv::StorageClassOutput, declare_port(spv::StorageClassOutput, port)});
}

Word Ports::declare_port(spv::StorageClass storage, const Layout::Variable& port) {
  const Word id =
      interface_.emplace_back(module_.variable(storage, module_.type(port.type), port.identifier));
  module_.decorate(id, spv::DecorationLocation, port.location);
  // ARB_gl_spirv allows these only on a fragment shader's inputs, and Vulkan heeds them only there.
  const bool is_input = storage == spv::StorageClassInput;
  if (port.flat && (is_vulkan_ || is_input)) module_.decorate(id, spv::DecorationFlat);
  if (port.flat || !is_input) return id;
  if (port.interpolation.noperspective) module_.decorate(id, spv::DecorationNoPerspective);
  if (port.interpolation.per_sample) {
    module_.require(spv::CapabilitySampleRateShading);
    module_.decorate(id, spv::DecorationSample);
  } else if (port.interpolation.centroid) {
    module_.decorate(id, spv::DecorationCentroid);
  }
  return id;
}

void Ports::declare_per_vertex(Type position) {
  const Word position_type = module_.type(position);
  const Word number = module_.type(float_type);
  const std::uint32_t planes = clip_plane_count(program_);
  const Word distances = planes == 0 ? 0 : module_.array(number, planes);
  const Word block = module_.new_id();
  const auto decorate = [&](PerVertex member, auto... decoration) {
    module_.decorations.add(spv::OpMemberDecorate, block, member, decoration...);
  };
  module_.globals.add(spv::OpTypeStruct, block, position_type, number);
  module_.name(block, "gl_PerVertex");
  module_.decorate(block, spv::DecorationBlock);
  decorate(position_member, spv::DecorationBuiltIn, spv::BuiltInPosition);
  if (layout_.invariant_position) decorate(position_member, spv::DecorationInvariant);
  decorate(point_size_member, spv::DecorationBuiltIn, spv::BuiltInPointSize);
  if (planes != 0) {
    module_.require(spv::CapabilityClipDistance);
    module_.globals.extend({distances});
    decorate(clip_distances_member, spv::DecorationBuiltIn, spv::BuiltInClipDistance);
  }
  per_vertex_ = interface_.emplace_back(module_.variable(spv::StorageClassOutput, block, ""));
  outputs.push_back({spv::StorageClassOutput, per_vertex_, position, position_member});
}

Word Ports::declare_builtin(Builtin which, spv::StorageClass storage, bool is_array) {
  const Type type = info(which).type;
  const BuiltinSpelling spelling = builtin_spelling(which, is_vulkan_);
  if (spelling.capability) module_.require(*spelling.capability);
  const Word value = module_.type(type);
  const Word id = module_.variable(storage, is_array ? module_.array(value, 1) : value, "");
  module_.decorate(id, spv::DecorationBuiltIn, spelling.name);
  if (layout_.stage == Stage::fragment && storage == spv::StorageClassInput &&
      is_integer(type.scalar))
    module_.decorate(id, spv::DecorationFlat);
  return interface_.emplace_back(id);
}

Place Ports::builtin(Builtin which) {
  const Type type = info(which).type;
  const spv::StorageClass storage =
      info(which).is_output ? spv::StorageClassOutput : spv::StorageClassInput;
  if (which == Builtin::point_size) return {storage, per_vertex_, type, point_size_member};
  if (const auto plane = clip_plane_of(which))
    return {storage, per_vertex_, type, clip_distances_member, plane};
  const bool is_array = which == Builtin::sample_mask || which == Builtin::sample_mask_in;
  Word& id = builtins_[raw(which)];
  if (id == 0) id = declare_builtin(which, storage, is_array);
  Place place{storage, id, type};
  if (is_array) place.element = 0;
  return place;
}

void Ports::declare_entry_point(Word function) {
  const Stage stage = layout_.stage;
  Section& entry = module_.entry;
  entry.add(spv::OpEntryPoint, model_of(stage), function);
  entry.extend("main");
  entry.extend(interface_);
  const auto& [x, y, z] = layout_.group_size;
  if (stage == Stage::compute)
    entry.add(spv::OpExecutionMode, function, spv::ExecutionModeLocalSize, x, y, z);
  if (stage == Stage::fragment)
    entry.add(spv::OpExecutionMode, function,
              is_vulkan_ ? spv::ExecutionModeOriginUpperLeft : spv::ExecutionModeOriginLowerLeft);
  if (builtins_[raw(Builtin::frag_depth)] != 0)
    entry.add(spv::OpExecutionMode, function, spv::ExecutionModeDepthReplacing);
  if (program_.has(Op::early_tests))
    entry.add(spv::OpExecutionMode, function, spv::ExecutionModeEarlyFragmentTests);
}

}  // namespace shale::spirv
