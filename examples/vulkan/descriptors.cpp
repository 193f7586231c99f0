#include "vulkan/descriptors.hpp"

#include <algorithm>
#include <cmath>

namespace vulkan {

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

VkDescriptorImageInfo upload(Device& device, const shale::Image& image) {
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
  return {VK_NULL_HANDLE, picture.view, VK_IMAGE_LAYOUT_SHADER_READ_ONLY_OPTIMAL};
}

VkDescriptorSetLayout make_set_layout(Device& device, const DescriptorSet& set) {
  std::vector<VkDescriptorSetLayoutBinding> slots;
  slots.reserve(set.size());
  for (const auto& [binding, descriptor] : set) {
    slots.push_back({static_cast<std::uint32_t>(binding), descriptor.type, 1, descriptor.stages});
  }
  return device.make(vkCreateDescriptorSetLayout, vkDestroyDescriptorSetLayout,
                     {.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO,
                      .bindingCount = static_cast<std::uint32_t>(slots.size()),
                      .pBindings = slots.data()});
}

VkDescriptorSet make_set(Device& device, VkDescriptorSetLayout layout,
                         const DescriptorSet& descriptors) {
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

}  // namespace vulkan
