// Draws and launches on a Vulkan device.
#pragma once

#include "runners/runner.hpp"
#include "runners/vulkan_device.hpp"

namespace shale::test::vk {

Runner::Redraw load_draw(Device& device, const Draw& draw);
void launch_kernel(Device& device, const Launch& launch,
                   const std::vector<LaunchArgument>& arguments);

/// Validates the shader, and makes a module of it.
VkPipelineShaderStageCreateInfo stage_of(Scope& scope, const Shader& shader);

}  // namespace shale::test::vk
