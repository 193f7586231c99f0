#include "spirv/requirements.hpp"

#include <algorithm>

namespace shale::spirv {
namespace {

/// The base is Vulkan 1.0, or OpenGL 4.5 with GL_ARB_gl_spirv. A capability with no row needs no
/// more.
struct Requirement {
  spv::Capability capability;
  std::string_view feature{};
  std::string_view spirv_extension{}, vulkan_extension{}, gl_extension{};
  bool needs_1_3 = false;
};

constexpr Requirement subgroups(spv::Capability capability, std::string_view operations) {
  return {.capability = capability, .feature = operations, .needs_1_3 = true};
}

constexpr Requirement requirements[] = {
    {spv::CapabilityGeometry, "geometryShader"},
    {spv::CapabilityClipDistance, "shaderClipDistance"},
    {spv::CapabilitySampleRateShading, "sampleRateShading"},
    {spv::CapabilitySampledCubeArray, "imageCubeArray"},
    {spv::CapabilityImageCubeArray, "imageCubeArray"},
    {spv::CapabilityStorageImageExtendedFormats, "shaderStorageImageExtendedFormats"},
    {spv::CapabilitySampledImageArrayDynamicIndexing, "shaderSampledImageArrayDynamicIndexing"},
    {spv::CapabilitySampledImageArrayNonUniformIndexing,
     "shaderSampledImageArrayNonUniformIndexing", "SPV_EXT_descriptor_indexing",
     "VK_EXT_descriptor_indexing"},
    {spv::CapabilityMultiView, "multiview", "SPV_KHR_multiview", "VK_KHR_multiview"},
    {spv::CapabilityShaderViewportIndexLayerEXT, "", "SPV_EXT_shader_viewport_index_layer",
     "VK_EXT_shader_viewport_index_layer", "GL_ARB_shader_viewport_layer_array"},
    // Its feature depends on the kind of memory.
    {spv::CapabilityAtomicFloat32AddEXT, "", "SPV_EXT_shader_atomic_float_add",
     "VK_EXT_shader_atomic_float", "GL_NV_shader_atomic_float"},
    subgroups(spv::CapabilityGroupNonUniform, "VK_SUBGROUP_FEATURE_BASIC_BIT"),
    subgroups(spv::CapabilityGroupNonUniformVote, "VK_SUBGROUP_FEATURE_VOTE_BIT"),
    subgroups(spv::CapabilityGroupNonUniformArithmetic, "VK_SUBGROUP_FEATURE_ARITHMETIC_BIT"),
    subgroups(spv::CapabilityGroupNonUniformBallot, "VK_SUBGROUP_FEATURE_BALLOT_BIT"),
    subgroups(spv::CapabilityGroupNonUniformShuffle, "VK_SUBGROUP_FEATURE_SHUFFLE_BIT"),
    subgroups(spv::CapabilityGroupNonUniformQuad, "VK_SUBGROUP_FEATURE_QUAD_BIT"),
};

const Requirement& requirement_of(spv::Capability capability) {
  static constexpr Requirement nothing{spv::CapabilityShader};
  const auto* const found = std::ranges::find(requirements, capability, &Requirement::capability);
  return found == std::end(requirements) ? nothing : *found;
}

template <class Name>
void add_in_order(std::vector<Name>& names, std::string_view name) {
  const auto at = std::lower_bound(names.begin(), names.end(), name);
  if (!name.empty() && (at == names.end() || *at != name)) names.emplace(at, name);
}

bool writes_memory(const Layout& layout) {
  const auto any_written = [](const auto& entries) {
    return std::ranges::any_of(entries, [](const auto& entry) { return entry.written; });
  };
  return any_written(layout.buffers) || any_written(layout.storage_buffers) ||
         any_written(layout.textures);
}

}  // namespace

Word version_for(std::span<const spv::Capability> capabilities) {
  const auto is_later = [](spv::Capability each) { return requirement_of(each).needs_1_3; };
  return std::ranges::any_of(capabilities, is_later) ? 0x10300 : 0x10000;
}

std::vector<std::string_view> extensions_for(std::span<const spv::Capability> capabilities) {
  std::vector<std::string_view> names;
  for (const spv::Capability each : capabilities)
    add_in_order(names, requirement_of(each).spirv_extension);
  return names;
}

void list_requirements(const Module& module, const target::Capabilities& has, Layout& layout) {
  layout.extensions.clear();
  layout.features.clear();
  for (const spv::Capability capability : module.capabilities()) {
    const Requirement& needs = requirement_of(capability);
    add_in_order(layout.extensions,
                 has.descriptor_sets ? needs.vulkan_extension : needs.gl_extension);
    if (has.descriptor_sets) add_in_order(layout.features, needs.feature);
  }
  if (!has.descriptor_sets) return;
  for (const std::string_view feature : module.features()) add_in_order(layout.features, feature);
  if (layout.stage != Stage::compute && writes_memory(layout)) {
    add_in_order(layout.features, layout.stage == Stage::vertex ? "vertexPipelineStoresAndAtomics"
                                                                : "fragmentStoresAndAtomics");
  }
}

}  // namespace shale::spirv
