// Turns what Shader::layout() says into descriptor sets.
#pragma once

#include <map>

#include "shale/layout.hpp"
#include "vulkan/device.hpp"

namespace vulkan {

/// A kernel's buffers, by the names of its parameters.
using NamedBuffers = std::map<std::string, Buffer>;

struct Bindings {
  VkPipelineLayout pipeline_layout;
  std::vector<VkDescriptorSet> sets;

  void bind(VkCommandBuffer commands, VkPipelineBindPoint point) const;
};

/// Uploads the present uniforms and the 2D textures of stages that were compiled together.
Bindings make_bindings(Device& device, const std::vector<shale::Layout>& stages,
                       const NamedBuffers& buffers = {});

}  // namespace vulkan
