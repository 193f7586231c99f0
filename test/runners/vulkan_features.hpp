// The extensions and features that Layouts name, in Vulkan's terms.
#pragma once

#include <vulkan/vulkan.h>

#include <set>
#include <span>

#include "shale/layout.hpp"

namespace shale::test::vk {

struct Needs {
  Needs() = default;
  explicit Needs(std::span<const Layout> stages);

  std::set<std::string> extensions, features;
};

/// A chain of the structs that hold the features which a Layout may name.
class Features {
 public:
  /// All are off. The chain has only the structs that come with these extensions, or with none.
  explicit Features(const std::set<std::string>& extensions);
  Features(const Features&) = delete;
  Features& operator=(const Features&) = delete;

  /// Throws for a name that it does not know.
  VkBool32& operator[](const std::string& name);

  VkPhysicalDeviceFeatures2 chain{};

 private:
  VkPhysicalDeviceMultiviewFeatures views_{};
  VkPhysicalDeviceDescriptorIndexingFeatures indexing_{};
  VkPhysicalDeviceShaderAtomicFloatFeaturesEXT atomics_{};
};

/// The names in the layout that the device does not have, in the layout's stage.
std::vector<std::string> lacked_by(VkPhysicalDevice device, const Layout& layout);

VkShaderStageFlagBits stage_bit(Stage stage);

}  // namespace shale::test::vk
