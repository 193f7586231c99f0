// One render pass with a colour and a depth, and its pipelines. Of Shale it knows only Image.
#pragma once

#include "shale/image.hpp"
#include "vulkan/device.hpp"

namespace vulkan {

VkPipelineShaderStageCreateInfo stage_of(Device& device, std::span<const std::uint32_t> spirv,
                                         VkShaderStageFlagBits stage);
/// Draws triangles from all of `indices`, which are 32 bits wide.
void draw_indexed(VkCommandBuffer commands, const Buffer& vertices, const Buffer& indices);

class Canvas {
 public:
  Canvas(Device& device, VkExtent2D size);

  /// For depth-tested triangles, from one stream of vertices that are `stride` bytes apart.
  [[nodiscard]] VkPipeline make_pipeline(
      std::span<const VkPipelineShaderStageCreateInfo> stages, std::uint32_t stride,
      std::span<const VkVertexInputAttributeDescription> attributes, VkPipelineLayout layout) const;
  /// Clears, runs what `record` records in the pass, and reads the picture back.
  shale::Image draw(shale::Image::Pixel background,
                    const std::function<void(VkCommandBuffer)>& record) const;

 private:
  [[nodiscard]] shale::Image read_back() const;

  Device& device_;
  VkExtent2D size_;
  VkRenderPass pass_;
  Picture colour_;
  Buffer pixels_;
  VkFramebuffer framebuffer_{};
};

}  // namespace vulkan
