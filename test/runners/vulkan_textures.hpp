// Moves textures and storage images between the host and a Vulkan device.
#pragma once

#include "eval/texture_data.hpp"
#include "runners/vulkan_device.hpp"

namespace shale::test::vk {

/// The one that `upload_texture` uses.
VkFormat sampled_format(detail::ImageType type);

VkSampler make_sampler(Scope& scope, Sampler sampler, bool compares);

/// With 32 bits to a channel, whatever its format, in `VK_IMAGE_LAYOUT_SHADER_READ_ONLY_OPTIMAL`.
/// `use` is for sampling, or as an input attachment.
Picture upload_texture(Scope& scope, detail::TextureData& holder, VkImageUsageFlags use);

/// One level in the texture's own format, in `VK_IMAGE_LAYOUT_GENERAL`.
Picture upload_image(Scope& scope, detail::TextureData& holder, int level);
void download_image(Scope& scope, const Picture& picture, detail::TextureData& holder, int level);

}  // namespace shale::test::vk
