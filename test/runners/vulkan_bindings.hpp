// A pipeline's descriptors, worked out from its stages' Layouts and nothing else.
#pragma once

#include <map>
#include <variant>

#include "runners/vulkan_device.hpp"
#include "shale/layout.hpp"

namespace shale::test::vk {

/// A kernel's buffers, by their positions among its parameters.
using ParameterBuffers = std::map<int, Buffer>;

/// A texture that a kernel stores to, and the device's copy, in `VK_IMAGE_LAYOUT_GENERAL`.
struct StorageImage {
  AnyTexture texture;
  Picture picture;
};

class Bindings {
 public:
  Bindings(Scope& scope, const std::vector<Layout>& stages);

  [[nodiscard]] VkPipelineLayout pipeline_layout() const { return pipeline_layout_; }
  /// Uploads the present uniforms and textures into `scope`, and binds them and the buffers.
  std::vector<StorageImage> bind(Scope& scope, VkCommandBuffer commands, VkPipelineBindPoint point,
                                 const ParameterBuffers& buffers = {}) const;

 private:
  struct Slot {
    VkDescriptorType type;
    /// Only the stages whose layouts list it, so that the layers catch a layout that omits one.
    VkShaderStageFlags stages = 0;
    /// The block's is the layout that packs it.
    std::variant<Layout, Layout::TextureEntry, Layout::BufferEntry> source;
  };

  [[nodiscard]] VkDescriptorSet allocate_set(Scope& scope, std::size_t set) const;

  /// By set, and then by binding.
  std::vector<std::map<int, Slot>> sets_;
  std::vector<VkDescriptorSetLayout> set_layouts_;
  VkPipelineLayout pipeline_layout_{};
};

VkShaderStageFlagBits stage_bit(Stage stage);

}  // namespace shale::test::vk
