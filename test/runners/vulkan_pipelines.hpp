// Draws and launches on a Vulkan device.
#pragma once

#include "runners/runner.hpp"
#include "runners/vulkan_device.hpp"

namespace shale::test::vk {

/// A shader as the device gets it.
struct StageCode {
  Layout layout;
  /// Gives a validated module. It is called again when a specialization constant has changed.
  std::function<std::vector<std::uint32_t>()> words;
};

/// Those of a launch.
using GroupCounts = std::array<std::uint32_t, 3>;
/// A way from a `spirv_vulkan` shader to the device.
using Route = std::function<StageCode(const Shader& shader, const GroupCounts& groups)>;
StageCode directly(const Shader& shader, const GroupCounts& groups = {});
/// `manifest` is the JSON file that names the driver to Vulkan's loader.
std::unique_ptr<Runner> make_runner(std::string name, std::string manifest, Route route);

Runner::Redraw load_draw(Driver& driver, const Route& route, const Draw& draw);
void launch_kernel(Driver& driver, const Route& route, const Launch& launch,
                   const std::vector<LaunchArgument>& arguments);
/// A multisampled picture with one of these for each sample, ready for a shader to read. Only a
/// draw can fill one.
Picture draw_samples(Scope& scope, const std::vector<Image>& samples);

/// The present bits of each of the layout's specialization constants.
std::vector<std::uint32_t> constant_values(const Layout& layout);

/// A validated module, specialized with the constants' present values.
class ShaderStage {
 public:
  ShaderStage(Scope& scope, const StageCode& code);
  ShaderStage(const ShaderStage&) = delete;
  ShaderStage& operator=(const ShaderStage&) = delete;

  /// It points into this.
  VkPipelineShaderStageCreateInfo info;

 private:
  std::vector<std::uint32_t> values_;
  std::vector<VkSpecializationMapEntry> entries_;
  VkSpecializationInfo specialization_;
};

}  // namespace shale::test::vk
