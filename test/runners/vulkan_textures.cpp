#include "runners/vulkan_textures.hpp"

#include "runners/transfer.hpp"
#include "runners/vulkan_pipelines.hpp"

namespace shale::test::vk {
namespace {

using detail::TextureData;
using resource::TexelFormat;

VkSamplerAddressMode address_mode(Wrap wrap) {
  switch (wrap) {
    case Wrap::repeat: return VK_SAMPLER_ADDRESS_MODE_REPEAT;
    case Wrap::clamp: return VK_SAMPLER_ADDRESS_MODE_CLAMP_TO_EDGE;
    case Wrap::mirror: return VK_SAMPLER_ADDRESS_MODE_MIRRORED_REPEAT;
  }
  throw DriverError("unknown wrapping");
}

VkFormat storage_format(TexelFormat format) {
  switch (format) {
    case TexelFormat::r8: return VK_FORMAT_R8_UNORM;
    case TexelFormat::rg8: return VK_FORMAT_R8G8_UNORM;
    case TexelFormat::rgba8: return VK_FORMAT_R8G8B8A8_UNORM;
    case TexelFormat::r16: return VK_FORMAT_R16_UNORM;
    case TexelFormat::rg16: return VK_FORMAT_R16G16_UNORM;
    case TexelFormat::rgba16: return VK_FORMAT_R16G16B16A16_UNORM;
    case TexelFormat::rgba8_snorm: return VK_FORMAT_R8G8B8A8_SNORM;
    case TexelFormat::r16f: return VK_FORMAT_R16_SFLOAT;
    case TexelFormat::rg16f: return VK_FORMAT_R16G16_SFLOAT;
    case TexelFormat::rgba16f: return VK_FORMAT_R16G16B16A16_SFLOAT;
    case TexelFormat::r32f: return VK_FORMAT_R32_SFLOAT;
    case TexelFormat::rg32f: return VK_FORMAT_R32G32_SFLOAT;
    case TexelFormat::rgba32f: return VK_FORMAT_R32G32B32A32_SFLOAT;
    case TexelFormat::r32i: return VK_FORMAT_R32_SINT;
    case TexelFormat::rgba32i: return VK_FORMAT_R32G32B32A32_SINT;
    case TexelFormat::r8ui: return VK_FORMAT_R8_UINT;
    case TexelFormat::r16ui: return VK_FORMAT_R16_UINT;
    case TexelFormat::r32ui: return VK_FORMAT_R32_UINT;
    case TexelFormat::rg32ui: return VK_FORMAT_R32G32_UINT;
    case TexelFormat::rgba8ui: return VK_FORMAT_R8G8B8A8_UINT;
    case TexelFormat::rgba16ui: return VK_FORMAT_R16G16B16A16_UINT;
    case TexelFormat::rgba32ui: return VK_FORMAT_R32G32B32A32_UINT;
    case TexelFormat::rgb10_a2: return VK_FORMAT_A2B10G10R10_UNORM_PACK32;
    case TexelFormat::r11g11b10f: return VK_FORMAT_B10G11R11_UFLOAT_PACK32;
    default: throw DriverError("no storage image has this format");
  }
}

VkImageViewType view_type(detail::ImageType type) {
  if (type.is_cube) return type.is_array ? VK_IMAGE_VIEW_TYPE_CUBE_ARRAY : VK_IMAGE_VIEW_TYPE_CUBE;
  if (type.is_array) return VK_IMAGE_VIEW_TYPE_2D_ARRAY;
  constexpr VkImageViewType plain[] = {VK_IMAGE_VIEW_TYPE_1D, VK_IMAGE_VIEW_TYPE_2D,
                                       VK_IMAGE_VIEW_TYPE_3D};
  return plain[type.dimensions - 1];
}

/// `levels` are the bytes of the texture's levels from `first` on.
Picture upload_levels(Scope& scope, const TextureData& holder, int first,
                      const std::vector<Buffer>& levels, VkFormat format, VkImageUsageFlags use) {
  constexpr VkImageType image_types[] = {VK_IMAGE_TYPE_1D, VK_IMAGE_TYPE_2D, VK_IMAGE_TYPE_3D};
  const detail::ImageType type = detail::image_type(holder.kind);
  const std::uint32_t layers = type.is_cube || type.is_array ? u32(holder.layer_count) : 1;
  const auto extent_at = [&](std::uint32_t level) {
    const auto [width, height, depth] = holder.size_at(first + static_cast<int>(level));
    return VkExtent3D{u32(width), u32(height), u32(depth) / layers};
  };
  const Picture picture = scope.make_picture(
      {.flags = type.is_cube ? VkImageCreateFlags{VK_IMAGE_CREATE_CUBE_COMPATIBLE_BIT} : 0,
       .imageType = image_types[type.is_cube ? 1 : type.dimensions - 1],
       .format = format,
       .extent = extent_at(0),
       .mipLevels = u32(levels.size()),
       .arrayLayers = layers,
       .usage = use | VK_IMAGE_USAGE_TRANSFER_SRC_BIT | VK_IMAGE_USAGE_TRANSFER_DST_BIT},
      view_type(type));
  scope.device.submit([&](VkCommandBuffer commands) {
    constexpr VkImageLayout filling = VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL;
    change_layout(commands, picture, VK_IMAGE_LAYOUT_UNDEFINED, filling);
    for (std::uint32_t i = 0; i < levels.size(); ++i) {
      const VkBufferImageCopy region{.imageSubresource = {picture.whole.aspectMask, i, 0, layers},
                                     .imageExtent = extent_at(i)};
      vkCmdCopyBufferToImage(commands, levels[i].handle, picture.image, filling, 1, &region);
    }
    change_layout(commands, picture, filling,
                  use == VK_IMAGE_USAGE_STORAGE_BIT ? VK_IMAGE_LAYOUT_GENERAL
                                                    : VK_IMAGE_LAYOUT_SHADER_READ_ONLY_OPTIMAL);
  });
  return picture;
}

}  // namespace

VkFormat sampled_format(detail::ImageType type) {
  if (type.is_shadow) return depth_format;
  return type.scalar == ScalarType::f32   ? colour_format
         : type.scalar == ScalarType::i32 ? VK_FORMAT_R32G32B32A32_SINT
                                          : VK_FORMAT_R32G32B32A32_UINT;
}

VkSampler make_sampler(Scope& scope, Sampler sampler, bool compares) {
  const bool is_linear = sampler.filter == Filter::linear;
  const VkFilter filter = is_linear ? VK_FILTER_LINEAR : VK_FILTER_NEAREST;
  return scope.make(
      vkCreateSampler, vkDestroySampler,
      {.sType = VK_STRUCTURE_TYPE_SAMPLER_CREATE_INFO,
       .magFilter = filter,
       .minFilter = filter,
       .mipmapMode = is_linear ? VK_SAMPLER_MIPMAP_MODE_LINEAR : VK_SAMPLER_MIPMAP_MODE_NEAREST,
       .addressModeU = address_mode(sampler.wrap),
       .addressModeV = address_mode(sampler.wrap_y.value_or(sampler.wrap)),
       .addressModeW = address_mode(sampler.wrap_z.value_or(sampler.wrap)),
       .compareEnable = compares ? VK_TRUE : VK_FALSE,
       .compareOp = VK_COMPARE_OP_LESS_OR_EQUAL,
       .maxLod = sampler.mipmaps ? VK_LOD_CLAMP_NONE : 0});
}

Picture upload_texture(Scope& scope, TextureData& holder, VkImageUsageFlags use) {
  const detail::ImageType type = detail::image_type(holder.kind);
  if (type.is_multisampled) return draw_samples(scope, holder.layers());
  // The pointer owns nothing, as the caller has the texture.
  const AnyTexture texture(std::shared_ptr<TextureData>(&holder, [](TextureData* /*kept*/) {}));
  std::vector<Buffer> levels;
  for (const TextureLevel& level : levels_of(texture)) {
    levels.push_back(scope.make_buffer(std::as_bytes(std::span(level.numbers))));
    if (use == VK_IMAGE_USAGE_INPUT_ATTACHMENT_BIT) break;
  }
  return upload_levels(scope, holder, 0, levels, sampled_format(type), use);
}

Picture upload_image(Scope& scope, TextureData& holder, int level) {
  const std::vector<std::uint32_t> words = packed_texels(holder, level);
  return upload_levels(scope, holder, level, {scope.make_buffer(std::as_bytes(std::span(words)))},
                       storage_format(holder.format), VK_IMAGE_USAGE_STORAGE_BIT);
}

void download_image(Scope& scope, const Picture& picture, TextureData& holder, int level) {
  std::span<const std::byte> bytes;
  scope.device.submit([&](VkCommandBuffer commands) {
    change_layout(commands, picture, VK_IMAGE_LAYOUT_GENERAL, VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL);
    bytes = scope.download(commands, picture);
  });
  unpack_texels(bytes, holder, level);
}

}  // namespace shale::test::vk
