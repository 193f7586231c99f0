// A renderer whose pipeline layout exists before any shader does. It never asks a shader what it
// needs: it makes its descriptor sets once, and binds them for every material.
#pragma once

#include "renderer/material.hpp"
#include "renderer/scene.hpp"
#include "vulkan/canvas.hpp"

namespace renderer {

class Renderer {
 public:
  Renderer(vulkan::Device& device, VkExtent2D size, Scene scene);

  [[nodiscard]] shale::Image draw(const Material& material) const;

 private:
  [[nodiscard]] VkPipeline make_pipeline(const Material& material) const;

  vulkan::Device& device_;
  Scene scene_;
  vulkan::Canvas canvas_;
  vulkan::Buffer vertices_, indices_;
  std::array<VkDescriptorSet, 2> sets_{};
  VkPipelineLayout layout_{};
};

}  // namespace renderer
