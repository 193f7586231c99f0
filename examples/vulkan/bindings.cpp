#include "vulkan/bindings.hpp"

#include <algorithm>
#include <cmath>

namespace vulkan {
namespace {

struct Descriptor {
  VkDescriptorType type;
  VkDescriptorBufferInfo buffer;
  VkDescriptorImageInfo image;
};
/// By set, then by binding.
using Descriptors = std::map<int, std::map<int, Descriptor>>;

VkSampler make_sampler(Device& device, shale::Sampler sampler) {
  const VkFilter filter =
      sampler.filter == shale::Filter::linear ? VK_FILTER_LINEAR : VK_FILTER_NEAREST;
  VkSamplerAddressMode wrap = VK_SAMPLER_ADDRESS_MODE_REPEAT;
  if (sampler.wrap == shale::Wrap::clamp) wrap = VK_SAMPLER_ADDRESS_MODE_CLAMP_TO_EDGE;
  if (sampler.wrap == shale::Wrap::mirror) wrap = VK_SAMPLER_ADDRESS_MODE_MIRRORED_REPEAT;
  return device.make(vkCreateSampler, vkDestroySampler,
                     {.sType = VK_STRUCTURE_TYPE_SAMPLER_CREATE_INFO,
                      .magFilter = filter,
                      .minFilter = filter,
                      .addressModeU = wrap,
                      .addressModeV = wrap});
}

/// As 8-bit colour, which every device can filter. Row 0 is v = 0 in both, so nothing is flipped.
VkDescriptorImageInfo upload(Device& device, const shale::AnyTexture& texture) {
  const shale::Image image = texture.image();
  const VkExtent2D size{static_cast<std::uint32_t>(image.width()),
                        static_cast<std::uint32_t>(image.height())};
  const Buffer staging = device.make_buffer(std::size_t{4} * size.width * size.height);
  for (std::size_t i = 0; i < staging.bytes.size(); ++i) {
    const float channel = std::clamp(image.data()[i / 4][i % 4], 0.0F, 1.0F);
    staging.bytes[i] = static_cast<std::byte>(std::lround(255 * channel));
  }
  const Picture picture = device.make_picture(
      size, VK_FORMAT_R8G8B8A8_UNORM, VK_IMAGE_USAGE_SAMPLED_BIT | VK_IMAGE_USAGE_TRANSFER_DST_BIT);
  device.run([&](VkCommandBuffer commands) {
    const auto change_layout = [&](VkImageLayout from, VkImageLayout to) {
      const VkImageMemoryBarrier barrier{
          .sType = VK_STRUCTURE_TYPE_IMAGE_MEMORY_BARRIER,
          .srcAccessMask = VK_ACCESS_MEMORY_WRITE_BIT,
          .dstAccessMask = VK_ACCESS_MEMORY_READ_BIT | VK_ACCESS_MEMORY_WRITE_BIT,
          .oldLayout = from,
          .newLayout = to,
          .srcQueueFamilyIndex = VK_QUEUE_FAMILY_IGNORED,
          .dstQueueFamilyIndex = VK_QUEUE_FAMILY_IGNORED,
          .image = picture.image,
          .subresourceRange = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 1, 0, 1}};
      vkCmdPipelineBarrier(commands, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT,
                           VK_PIPELINE_STAGE_ALL_COMMANDS_BIT, 0, 0, nullptr, 0, nullptr, 1,
                           &barrier);
    };
    change_layout(VK_IMAGE_LAYOUT_UNDEFINED, VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL);
    const VkBufferImageCopy whole{.imageSubresource = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 0, 1},
                                  .imageExtent = {size.width, size.height, 1}};
    vkCmdCopyBufferToImage(commands, staging.handle, picture.image,
                           VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL, 1, &whole);
    change_layout(VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL, VK_IMAGE_LAYOUT_SHADER_READ_ONLY_OPTIMAL);
  });
  return {make_sampler(device, texture.sampler()), picture.view,
          VK_IMAGE_LAYOUT_SHADER_READ_ONLY_OPTIMAL};
}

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
    descriptors[texture.set][texture.binding] = {.type = VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER,
                                                 .image = upload(device, texture.source)};
  }
  for (const shale::Layout::BufferEntry& buffer : layout.buffers) {
    descriptors[buffer.set][buffer.binding] = {
        .type = VK_DESCRIPTOR_TYPE_STORAGE_BUFFER,
        .buffer = {buffers.at(buffer.name).handle, 0, VK_WHOLE_SIZE}};
  }
}

VkDescriptorSetLayout make_set_layout(Device& device, const std::map<int, Descriptor>& set) {
  std::vector<VkDescriptorSetLayoutBinding> slots;
  slots.reserve(set.size());
  for (const auto& [binding, descriptor] : set) {
    slots.push_back({static_cast<std::uint32_t>(binding), descriptor.type, 1, VK_SHADER_STAGE_ALL});
  }
  return device.make(vkCreateDescriptorSetLayout, vkDestroyDescriptorSetLayout,
                     {.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO,
                      .bindingCount = static_cast<std::uint32_t>(slots.size()),
                      .pBindings = slots.data()});
}

VkDescriptorSet make_set(Device& device, VkDescriptorSetLayout layout,
                         const std::map<int, Descriptor>& descriptors) {
  // A pool must have room for something, even where the set is empty.
  std::vector<VkDescriptorPoolSize> sizes{{VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER, 1}};
  for (const auto& [binding, descriptor] : descriptors) sizes.push_back({descriptor.type, 1});
  const VkDescriptorSetAllocateInfo one{
      .sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_ALLOCATE_INFO,
      .descriptorPool = device.make(vkCreateDescriptorPool, vkDestroyDescriptorPool,
                                    {.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO,
                                     .maxSets = 1,
                                     .poolSizeCount = static_cast<std::uint32_t>(sizes.size()),
                                     .pPoolSizes = sizes.data()}),
      .descriptorSetCount = 1,
      .pSetLayouts = &layout};
  VkDescriptorSet set{};
  check(vkAllocateDescriptorSets(device.handle(), &one, &set), "allocate a descriptor set");
  for (const auto& [binding, descriptor] : descriptors) {
    const VkWriteDescriptorSet write{.sType = VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET,
                                     .dstSet = set,
                                     .dstBinding = static_cast<std::uint32_t>(binding),
                                     .descriptorCount = 1,
                                     .descriptorType = descriptor.type,
                                     .pImageInfo = &descriptor.image,
                                     .pBufferInfo = &descriptor.buffer};
    vkUpdateDescriptorSets(device.handle(), 1, &write, 0, nullptr);
  }
  return set;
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
