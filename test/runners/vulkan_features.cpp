#include "runners/vulkan_features.hpp"

#include <map>
#include <utility>

#include "runners/runner.hpp"

namespace shale::test::vk {
namespace {

/// 0 for any other feature. A device has these or not, and there is nothing to enable.
VkSubgroupFeatureFlags subgroup_bit(const std::string& name) {
  static const std::map<std::string, VkSubgroupFeatureFlags> bits{
      {"VK_SUBGROUP_FEATURE_BASIC_BIT", VK_SUBGROUP_FEATURE_BASIC_BIT},
      {"VK_SUBGROUP_FEATURE_VOTE_BIT", VK_SUBGROUP_FEATURE_VOTE_BIT},
      {"VK_SUBGROUP_FEATURE_ARITHMETIC_BIT", VK_SUBGROUP_FEATURE_ARITHMETIC_BIT},
      {"VK_SUBGROUP_FEATURE_BALLOT_BIT", VK_SUBGROUP_FEATURE_BALLOT_BIT},
      {"VK_SUBGROUP_FEATURE_SHUFFLE_BIT", VK_SUBGROUP_FEATURE_SHUFFLE_BIT},
      {"VK_SUBGROUP_FEATURE_QUAD_BIT", VK_SUBGROUP_FEATURE_QUAD_BIT}};
  const auto found = bits.find(name);
  return found == bits.end() ? 0 : found->second;
}

std::set<std::string> extensions_of(VkPhysicalDevice device) {
  std::uint32_t count = 0;
  vkEnumerateDeviceExtensionProperties(device, nullptr, &count, nullptr);
  std::vector<VkExtensionProperties> all(count);
  vkEnumerateDeviceExtensionProperties(device, nullptr, &count, all.data());
  std::set<std::string> names;
  for (const VkExtensionProperties& each : all) names.emplace(each.extensionName);
  return names;
}

}  // namespace

Needs::Needs(std::span<const Layout> stages) {
  for (const Layout& layout : stages) {
    extensions.insert(layout.extensions.begin(), layout.extensions.end());
    for (const std::string& feature : layout.features) {
      if (subgroup_bit(feature) == 0) features.insert(feature);
    }
  }
}

Features::Features(const std::set<std::string>& extensions) {
  chain.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FEATURES_2;
  const auto link = [&](auto& next, VkStructureType type) {
    next.sType = type;
    next.pNext = std::exchange(chain.pNext, &next);
  };
  link(views_, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_MULTIVIEW_FEATURES);
  if (extensions.contains(VK_EXT_DESCRIPTOR_INDEXING_EXTENSION_NAME))
    link(indexing_, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_DESCRIPTOR_INDEXING_FEATURES);
  if (extensions.contains(VK_EXT_SHADER_ATOMIC_FLOAT_EXTENSION_NAME))
    link(atomics_, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SHADER_ATOMIC_FLOAT_FEATURES_EXT);
}

VkBool32& Features::operator[](const std::string& name) {
#define SHALE_FEATURE(holder, member) \
  if (name == #member) return holder.member
  SHALE_FEATURE(chain.features, geometryShader);
  SHALE_FEATURE(chain.features, shaderClipDistance);
  SHALE_FEATURE(chain.features, sampleRateShading);
  SHALE_FEATURE(chain.features, imageCubeArray);
  SHALE_FEATURE(chain.features, shaderStorageImageExtendedFormats);
  SHALE_FEATURE(chain.features, shaderSampledImageArrayDynamicIndexing);
  SHALE_FEATURE(chain.features, vertexPipelineStoresAndAtomics);
  SHALE_FEATURE(chain.features, fragmentStoresAndAtomics);
  SHALE_FEATURE(views_, multiview);
  SHALE_FEATURE(indexing_, shaderSampledImageArrayNonUniformIndexing);
  SHALE_FEATURE(atomics_, shaderBufferFloat32AtomicAdd);
  SHALE_FEATURE(atomics_, shaderSharedFloat32AtomicAdd);
#undef SHALE_FEATURE
  throw DriverError("the runner knows no Vulkan feature called " + name);
}

std::vector<std::string> lacked_by(VkPhysicalDevice device, const Layout& layout) {
  std::vector<std::string> lacked;
  if (layout.extensions.empty() && layout.features.empty()) return lacked;
  const std::set<std::string> extensions = extensions_of(device);
  for (const std::string& name : layout.extensions) {
    if (!extensions.contains(name)) lacked.push_back(name);
  }
  Features features(extensions);
  vkGetPhysicalDeviceFeatures2(device, &features.chain);
  VkPhysicalDeviceSubgroupProperties subgroups{
      .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SUBGROUP_PROPERTIES};
  VkPhysicalDeviceProperties2 properties{.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PROPERTIES_2,
                                         .pNext = &subgroups};
  vkGetPhysicalDeviceProperties2(device, &properties);
  if ((subgroups.supportedStages & stage_bit(layout.stage)) == 0) subgroups.supportedOperations = 0;
  if (layout.stage == Stage::vertex && subgroups.quadOperationsInAllStages == VK_FALSE)
    subgroups.supportedOperations &= ~VkSubgroupFeatureFlags{VK_SUBGROUP_FEATURE_QUAD_BIT};
  for (const std::string& name : layout.features) {
    const VkSubgroupFeatureFlags bit = subgroup_bit(name);
    if ((bit != 0 ? subgroups.supportedOperations & bit : features[name]) == 0)
      lacked.push_back(name);
  }
  return lacked;
}

VkShaderStageFlagBits stage_bit(Stage stage) {
  switch (stage) {
    case Stage::vertex: return VK_SHADER_STAGE_VERTEX_BIT;
    case Stage::fragment: return VK_SHADER_STAGE_FRAGMENT_BIT;
    case Stage::compute: return VK_SHADER_STAGE_COMPUTE_BIT;
    case Stage::none: break;
  }
  throw DriverError("the layout has no stage");
}

}  // namespace shale::test::vk
