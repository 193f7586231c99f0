#include "runners/vulkan_bindings.hpp"

#include "runners/transfer.hpp"

namespace shale::test::vk {
namespace {

/// Room for what debug_print writes. Only the GL runtime can read it.
constexpr std::size_t print_buffer_size = 1024;

VkSamplerAddressMode address_mode(Wrap wrap) {
  switch (wrap) {
    case Wrap::repeat: return VK_SAMPLER_ADDRESS_MODE_REPEAT;
    case Wrap::clamp: return VK_SAMPLER_ADDRESS_MODE_CLAMP_TO_EDGE;
    case Wrap::mirror: return VK_SAMPLER_ADDRESS_MODE_MIRRORED_REPEAT;
  }
  throw DriverError("unknown wrapping");
}

VkSampler make_sampler(Scope& scope, const Layout::TextureEntry& entry) {
  const Sampler sampler = entry.source.sampler();
  const TextureShape shape = shape_of(entry.kind);
  const bool is_linear = sampler.filter == Filter::linear;
  const VkFilter filter = is_linear ? VK_FILTER_LINEAR : VK_FILTER_NEAREST;
  const VkSamplerAddressMode wrap = address_mode(shape.is_cube ? Wrap::clamp : sampler.wrap);
  return scope.make(
      vkCreateSampler, vkDestroySampler,
      {.sType = VK_STRUCTURE_TYPE_SAMPLER_CREATE_INFO,
       .magFilter = filter,
       .minFilter = filter,
       .mipmapMode = is_linear ? VK_SAMPLER_MIPMAP_MODE_LINEAR : VK_SAMPLER_MIPMAP_MODE_NEAREST,
       .addressModeU = wrap,
       .addressModeV = wrap,
       .addressModeW = wrap,
       .compareEnable = shape.is_shadow ? VK_TRUE : VK_FALSE,
       .compareOp = VK_COMPARE_OP_LESS_OR_EQUAL,
       .maxLod = VK_LOD_CLAMP_NONE});
}

Picture upload_texture(Scope& scope, VkCommandBuffer commands, const Layout::TextureEntry& entry,
                       VkImageLayout layout) {
  constexpr VkImageType image_types[] = {VK_IMAGE_TYPE_1D, VK_IMAGE_TYPE_2D, VK_IMAGE_TYPE_3D};
  constexpr VkImageViewType view_types[] = {VK_IMAGE_VIEW_TYPE_1D, VK_IMAGE_VIEW_TYPE_2D,
                                            VK_IMAGE_VIEW_TYPE_3D};
  const TextureShape shape = shape_of(entry.kind);
  const std::vector<TextureLevel> levels = levels_of(entry.source);
  const std::uint32_t faces = shape.is_cube ? 6 : 1;
  const auto extent_of = [&](const TextureLevel& level) {
    return VkExtent3D{u32(level.width), u32(level.height), u32(level.layers) / faces};
  };
  const VkImageUsageFlags use =
      entry.storage ? VK_IMAGE_USAGE_STORAGE_BIT : VK_IMAGE_USAGE_SAMPLED_BIT;
  const Picture picture = scope.make_picture(
      {.flags = shape.is_cube ? VkImageCreateFlags{VK_IMAGE_CREATE_CUBE_COMPATIBLE_BIT} : 0,
       .imageType = image_types[shape.dimensions - 1],
       .format = shape.is_shadow ? depth_format : colour_format,
       .extent = extent_of(levels[0]),
       .mipLevels = u32(levels.size()),
       .arrayLayers = faces,
       .usage = use | VK_IMAGE_USAGE_TRANSFER_SRC_BIT | VK_IMAGE_USAGE_TRANSFER_DST_BIT},
      shape.is_cube ? VK_IMAGE_VIEW_TYPE_CUBE : view_types[shape.dimensions - 1]);
  change_layout(commands, picture, VK_IMAGE_LAYOUT_UNDEFINED, VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL);
  for (std::uint32_t i = 0; i < levels.size(); ++i) {
    const Buffer texels = scope.make_buffer(std::as_bytes(std::span(levels[i].numbers)));
    const VkBufferImageCopy region{.imageSubresource = {picture.whole.aspectMask, i, 0, faces},
                                   .imageExtent = extent_of(levels[i])};
    vkCmdCopyBufferToImage(commands, texels.handle, picture.image,
                           VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL, 1, &region);
  }
  change_layout(commands, picture, VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL, layout);
  return picture;
}

}  // namespace

VkShaderStageFlagBits stage_bit(Stage stage) {
  switch (stage) {
    case Stage::vertex: return VK_SHADER_STAGE_VERTEX_BIT;
    case Stage::fragment: return VK_SHADER_STAGE_FRAGMENT_BIT;
    case Stage::compute: return VK_SHADER_STAGE_COMPUTE_BIT;
    case Stage::none: break;
  }
  throw DriverError("the layout has no stage");
}

Bindings::Bindings(Scope& scope, const std::vector<Layout>& stages) {
  for (const Layout& layout : stages) {
    const auto add = [&](const auto& place, VkDescriptorType type, const auto& source) {
      if (sets_.size() <= u32(place.set)) sets_.resize(u32(place.set) + 1);
      Slot& slot =
          sets_[u32(place.set)].emplace(place.binding, Slot{type, 0, source}).first->second;
      slot.stages |= stage_bit(layout.stage);
    };
    if (layout.block.declared) add(layout.block, VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER, layout);
    for (const Layout::TextureEntry& texture : layout.textures) {
      add(texture,
          texture.storage ? VK_DESCRIPTOR_TYPE_STORAGE_IMAGE
                          : VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER,
          texture);
    }
    for (const Layout::BufferEntry& buffer : layout.buffers)
      add(buffer, VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, buffer);
  }
  for (const std::map<int, Slot>& set : sets_) {
    std::vector<VkDescriptorSetLayoutBinding> slots;
    for (const auto& [binding, slot] : set)
      slots.push_back({u32(binding), slot.type, 1, slot.stages});
    set_layouts_.push_back(scope.make(vkCreateDescriptorSetLayout, vkDestroyDescriptorSetLayout,
                                      {.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO,
                                       .bindingCount = u32(slots.size()),
                                       .pBindings = slots.data()}));
  }
  pipeline_layout_ = scope.make(vkCreatePipelineLayout, vkDestroyPipelineLayout,
                                {.sType = VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO,
                                 .setLayoutCount = u32(set_layouts_.size()),
                                 .pSetLayouts = set_layouts_.data()});
}

VkDescriptorSet Bindings::allocate_set(Scope& scope, std::size_t set) const {
  std::vector<VkDescriptorPoolSize> sizes;
  for (const auto& [binding, slot] : sets_[set]) sizes.push_back({slot.type, 1});
  const VkDescriptorSetAllocateInfo info{
      .sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_ALLOCATE_INFO,
      .descriptorPool = scope.make(vkCreateDescriptorPool, vkDestroyDescriptorPool,
                                   {.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO,
                                    .maxSets = 1,
                                    .poolSizeCount = u32(sizes.size()),
                                    .pPoolSizes = sizes.data()}),
      .descriptorSetCount = 1,
      .pSetLayouts = &set_layouts_[set]};
  VkDescriptorSet handle{};
  scope.device.check(vkAllocateDescriptorSets(scope.device.handle(), &info, &handle));
  return handle;
}

std::vector<StorageImage> Bindings::bind(Scope& scope, VkCommandBuffer commands,
                                         VkPipelineBindPoint point,
                                         const ParameterBuffers& buffers) const {
  std::vector<StorageImage> stored;
  for (std::uint32_t set = 0; set < sets_.size(); ++set) {
    if (sets_[set].empty()) continue;
    VkDescriptorSet handle = allocate_set(scope, set);
    for (const auto& [binding, slot] : sets_[set]) {
      VkDescriptorImageInfo image{};
      VkDescriptorBufferInfo buffer{.range = VK_WHOLE_SIZE};
      if (const auto* texture = std::get_if<Layout::TextureEntry>(&slot.source)) {
        const VkImageLayout layout =
            texture->storage ? VK_IMAGE_LAYOUT_GENERAL : VK_IMAGE_LAYOUT_SHADER_READ_ONLY_OPTIMAL;
        const Picture picture = upload_texture(scope, commands, *texture, layout);
        image = {make_sampler(scope, *texture), picture.view, layout};
        if (texture->storage) stored.push_back({texture->source, picture});
      } else if (const auto* entry = std::get_if<Layout::BufferEntry>(&slot.source)) {
        buffer.buffer = entry->index >= 0
                            ? buffers.at(entry->index).handle
                            : scope.make_buffer(std::vector<std::byte>(print_buffer_size)).handle;
      } else {
        buffer.buffer = scope.make_buffer(std::get<Layout>(slot.source).pack_uniforms()).handle;
      }
      const VkWriteDescriptorSet write{.sType = VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET,
                                       .dstSet = handle,
                                       .dstBinding = u32(binding),
                                       .descriptorCount = 1,
                                       .descriptorType = slot.type,
                                       .pImageInfo = &image,
                                       .pBufferInfo = &buffer};
      vkUpdateDescriptorSets(scope.device.handle(), 1, &write, 0, nullptr);
    }
    vkCmdBindDescriptorSets(commands, point, pipeline_layout_, set, 1, &handle, 0, nullptr);
  }
  return stored;
}

}  // namespace shale::test::vk
