#include "vulkan/bindings.hpp"

#include "vulkan/descriptors.hpp"

namespace vulkan {
namespace {

/// By set, then by binding.
using Descriptors = std::map<int, DescriptorSet>;

void add_descriptors(Device& device, const shale::Layout& layout, const NamedBuffers& buffers,
                     Descriptors& descriptors) {
  // Stages compiled together agree on their bindings, and share one block.
  const auto is_new = [&](const auto& entry) {
    return !descriptors[entry.set].contains(entry.binding);
  };
  if (layout.block.declared && is_new(layout.block)) {
    descriptors[layout.block.set][layout.block.binding] = {
        .type = VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER,
        .buffer = {device.make_buffer(layout.pack_uniforms()).handle, 0, VK_WHOLE_SIZE}};
  }
  for (const shale::Layout::TextureEntry& texture : layout.textures) {
    if (!is_new(texture)) continue;
    VkDescriptorImageInfo image = upload(device, texture.source.image());
    image.sampler = make_sampler(device, texture.source.sampler());
    descriptors[texture.set][texture.binding] = {.type = VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER,
                                                 .image = image};
  }
  for (const shale::Layout::BufferEntry& buffer : layout.buffers) {
    descriptors[buffer.set][buffer.binding] = {
        .type = VK_DESCRIPTOR_TYPE_STORAGE_BUFFER,
        .buffer = {buffers.at(buffer.name).handle, 0, VK_WHOLE_SIZE}};
  }
}

}  // namespace

void Bindings::bind(VkCommandBuffer commands, VkPipelineBindPoint point) const {
  vkCmdBindDescriptorSets(commands, point, pipeline_layout, 0,
                          static_cast<std::uint32_t>(sets.size()), sets.data(), 0, nullptr);
}

Bindings make_bindings(Device& device, const std::vector<shale::Layout>& stages,
                       const NamedBuffers& buffers) {
  Descriptors descriptors{{0, {}}};
  for (const shale::Layout& layout : stages) add_descriptors(device, layout, buffers, descriptors);

  Bindings bindings{};
  std::vector<VkDescriptorSetLayout> layouts;
  for (int set = 0; set <= descriptors.rbegin()->first; ++set) {
    layouts.push_back(make_set_layout(device, descriptors[set]));
    bindings.sets.push_back(make_set(device, layouts.back(), descriptors[set]));
  }
  bindings.pipeline_layout =
      device.make(vkCreatePipelineLayout, vkDestroyPipelineLayout,
                  {.sType = VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO,
                   .setLayoutCount = static_cast<std::uint32_t>(layouts.size()),
                   .pSetLayouts = layouts.data()});
  return bindings;
}

}  // namespace vulkan
