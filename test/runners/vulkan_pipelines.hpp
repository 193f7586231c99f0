// Draws and launches on a Vulkan device.
#pragma once

#include "runners/runner.hpp"
#include "runners/vulkan_device.hpp"

namespace shale::test::vk {

Runner::Redraw load_draw(Driver& driver, const Draw& draw);
void launch_kernel(Driver& driver, const Launch& launch,
                   const std::vector<LaunchArgument>& arguments);
/// A multisampled picture with one of these for each sample, ready for a shader to read. Only a
/// draw can fill one.
Picture draw_samples(Scope& scope, const std::vector<Image>& samples);

/// The present bits of each of the layout's specialization constants.
std::vector<std::uint32_t> constant_values(const Layout& layout);

/// A validated module, specialized with the constants' present values.
class ShaderStage {
 public:
  ShaderStage(Scope& scope, const Shader& shader);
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
