// Textures, samplers and descriptor sets. Of Shale it knows only Image and Sampler.
#pragma once

#include <map>

#include "shale/image.hpp"
#include "shale/sampler.hpp"
#include "vulkan/device.hpp"

namespace vulkan {

struct Descriptor {
  VkDescriptorType type;
  VkShaderStageFlags stages = VK_SHADER_STAGE_ALL;
  VkDescriptorBufferInfo buffer;
  VkDescriptorImageInfo image;
};
/// By binding.
using DescriptorSet = std::map<int, Descriptor>;

VkSampler make_sampler(Device& device, shale::Sampler sampler);
/// As 8-bit colour, which every device can filter, and with no sampler. Row 0 is v = 0 in both, so
/// nothing is flipped.
VkDescriptorImageInfo upload(Device& device, const shale::Image& image);

VkDescriptorSetLayout make_set_layout(Device& device, const DescriptorSet& set);
VkDescriptorSet make_set(Device& device, VkDescriptorSetLayout layout,
                         const DescriptorSet& descriptors);

}  // namespace vulkan
