#include "runners/vulkan_bindings.hpp"

#include <algorithm>

#include "runners/transfer.hpp"
#include "runners/vulkan_textures.hpp"

namespace shale::test::vk {
namespace {

VkDescriptorType descriptor_type(const Layout::TextureEntry& entry) {
  if (entry.attachment >= 0) return VK_DESCRIPTOR_TYPE_INPUT_ATTACHMENT;
  if (entry.storage) return VK_DESCRIPTOR_TYPE_STORAGE_IMAGE;
  return entry.separate ? VK_DESCRIPTOR_TYPE_SAMPLED_IMAGE
                        : VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER;
}

}  // namespace

void Bindings::list(const Layout& layout) {
  const auto add = [&](const auto& place, Slot wanted) {
    if (sets_.size() <= u32(place.set)) sets_.resize(u32(place.set) + 1);
    Slot& slot = sets_[u32(place.set)].emplace(place.binding, wanted).first->second;
    if (slot.type != wanted.type) throw DriverError("two kinds of descriptor share a binding");
    slot.stages |= stage_bit(layout.stage);
    slot.written |= wanted.written;
  };
  if (layout.block.declared) add(layout.block, {VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER, 1, layout});
  for (const Layout::BlockEntry& block : layout.blocks) {
    if (!block.push_constants) {
      add(block, {VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER, 1, block});
      continue;
    }
    if (push_constants_ && push_constants_->shale_data != block.shale_data)
      throw DriverError("the stages have different push constants");
    push_constants_ = block;
    pushed_stages_ |= stage_bit(layout.stage);
  }
  for (const Layout::TextureEntry& it : layout.textures)
    add(it, {descriptor_type(it), std::max(1U, it.array_size), it, 0, it.written});
  for (const Layout::SamplerEntry& it : layout.samplers)
    add(it, {VK_DESCRIPTOR_TYPE_SAMPLER, 1, it});
  for (const Layout::BufferEntry& it : layout.buffers)
    add(it, {VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, 1, it});
  for (const Layout::StorageEntry& it : layout.storage_buffers)
    add(it, {VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, 1, it, 0, it.written});
}

Bindings::Bindings(Scope& scope, const std::vector<Layout>& stages) {
  for (const Layout& layout : stages) list(layout);
  for (const std::map<int, Slot>& set : sets_) {
    std::vector<VkDescriptorSetLayoutBinding> slots;
    for (const auto& [binding, slot] : set)
      slots.push_back({u32(binding), slot.type, slot.count, slot.stages});
    set_layouts_.push_back(scope.make(vkCreateDescriptorSetLayout, vkDestroyDescriptorSetLayout,
                                      {.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO,
                                       .bindingCount = u32(slots.size()),
                                       .pBindings = slots.data()}));
  }
  const VkPushConstantRange pushed{pushed_stages_, 0,
                                   push_constants_ ? u32(push_constants_->size) : 0};
  pipeline_layout_ = scope.make(vkCreatePipelineLayout, vkDestroyPipelineLayout,
                                {.sType = VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO,
                                 .setLayoutCount = u32(set_layouts_.size()),
                                 .pSetLayouts = set_layouts_.data(),
                                 .pushConstantRangeCount = push_constants_ ? 1U : 0U,
                                 .pPushConstantRanges = &pushed});
}

Uploads::Uploads(Scope& scope, const Bindings& bindings, ParameterBuffers buffers)
    : scope_(scope), bindings_(bindings), parameters_(std::move(buffers)) {
  for (std::uint32_t set = 0; set < bindings.sets_.size(); ++set) {
    if (bindings.sets_[set].empty()) continue;
    sets_[set] = allocate_set(set);
    for (const auto& [binding, slot] : bindings.sets_[set]) {
      const bool written = slot.written;
      const Descriptors descriptors =
          std::visit([&](const auto& source) { return upload(source, written); }, slot.source);
      const VkDescriptorBufferInfo buffer{descriptors.buffer, 0, VK_WHOLE_SIZE};
      const VkWriteDescriptorSet write{.sType = VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET,
                                       .dstSet = sets_[set],
                                       .dstBinding = u32(binding),
                                       .descriptorCount = slot.count,
                                       .descriptorType = slot.type,
                                       .pImageInfo = descriptors.images.data(),
                                       .pBufferInfo = &buffer};
      vkUpdateDescriptorSets(scope.device.handle(), 1, &write, 0, nullptr);
    }
  }
}

VkDescriptorSet Uploads::allocate_set(std::size_t set) const {
  std::vector<VkDescriptorPoolSize> sizes;
  for (const auto& [binding, slot] : bindings_.sets_[set]) sizes.push_back({slot.type, slot.count});
  const VkDescriptorSetAllocateInfo info{
      .sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_ALLOCATE_INFO,
      .descriptorPool = scope_.make(vkCreateDescriptorPool, vkDestroyDescriptorPool,
                                    {.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO,
                                     .maxSets = 1,
                                     .poolSizeCount = u32(sizes.size()),
                                     .pPoolSizes = sizes.data()}),
      .descriptorSetCount = 1,
      .pSetLayouts = &bindings_.set_layouts_[set]};
  VkDescriptorSet handle{};
  scope_.device.check(vkAllocateDescriptorSets(scope_.device.handle(), &info, &handle));
  return handle;
}

Uploads::Descriptors Uploads::upload(const Layout& uniforms, bool /*written*/) {
  return {.buffer = scope_.make_buffer(uniforms.pack_uniforms()).handle};
}

Uploads::Descriptors Uploads::upload(const Layout::BlockEntry& entry, bool /*written*/) {
  return {.buffer = scope_.make_buffer(entry.pack()).handle};
}

Uploads::Descriptors Uploads::upload(const Layout::TextureEntry& entry, bool written) {
  detail::TextureData& source = *entry.source.shale_data();
  if (entry.storage) {
    const Level level{&source.holder(), source.level};
    if (!images_.contains(level)) images_[level] = upload_image(scope_, *level.first, level.second);
    if (written) written_images_.insert(level);
    return {{{VK_NULL_HANDLE, images_[level].view, VK_IMAGE_LAYOUT_GENERAL}}};
  }
  constexpr VkImageLayout read_only = VK_IMAGE_LAYOUT_SHADER_READ_ONLY_OPTIMAL;
  if (entry.attachment >= 0) {
    const Picture& picture = input_attachments[entry.attachment] =
        upload_texture(scope_, source.holder(), VK_IMAGE_USAGE_INPUT_ATTACHMENT_BIT);
    return {{{VK_NULL_HANDLE, picture.view, read_only}}};
  }
  Descriptors all;
  for (std::size_t i = 0; i < std::max(1U, entry.array_size); ++i) {
    detail::TextureData& texture = entry.array_size == 0 ? source : source.element(i);
    detail::TextureData* const holder = &texture.holder();
    if (!textures_.contains(holder))
      textures_[holder] = upload_texture(scope_, *holder, VK_IMAGE_USAGE_SAMPLED_BIT);
    VkSampler sampler = entry.separate ? VK_NULL_HANDLE
                                       : make_sampler(scope_, source.sampler_for(texture),
                                                      detail::is_shadow(entry.kind));
    all.images.push_back({sampler, textures_[holder].view, read_only});
  }
  return all;
}

Uploads::Descriptors Uploads::upload(const Layout::SamplerEntry& entry, bool /*written*/) {
  return {{{.sampler = make_sampler(scope_, entry.sampler(), entry.shadow)}}};
}

Uploads::Descriptors Uploads::upload(const Layout::BufferEntry& entry, bool /*written*/) {
  if (entry.index >= 0) return {.buffer = parameters_.at(entry.index).handle};
  return {.buffer = scope_.make_buffer(std::vector<std::byte>(print_buffer_size)).handle};
}

Uploads::Descriptors Uploads::upload(const Layout::StorageEntry& entry, bool written) {
  const std::vector<std::uint32_t>& words = entry.shale_data->words();
  // No buffer can be empty, and one byte is less than any element.
  if (words.empty()) return {.buffer = scope_.make_buffer(std::vector<std::byte>(1)).handle};
  const Buffer buffer = scope_.make_buffer(std::as_bytes(std::span(words)));
  if (written) written_buffers_[entry.shale_data.get()] = buffer;
  return {.buffer = buffer.handle};
}

void Uploads::bind(VkCommandBuffer commands, VkPipelineBindPoint point) const {
  for (const auto& [set, handle] : sets_)
    vkCmdBindDescriptorSets(commands, point, bindings_.pipeline_layout_, set, 1, &handle, 0,
                            nullptr);
  if (!bindings_.push_constants_) return;
  const std::vector<std::byte> bytes = bindings_.push_constants_->pack();
  vkCmdPushConstants(commands, bindings_.pipeline_layout_, bindings_.pushed_stages_, 0,
                     u32(bytes.size()), bytes.data());
}

void Uploads::read_back() const {
  for (const auto& [host, copy] : written_buffers_) {
    std::ranges::copy(copy.bytes, std::as_writable_bytes(std::span(host->words())).begin());
    host->host_wrote();
  }
  for (const Level& level : written_images_)
    download_image(scope_, images_.at(level), *level.first, level.second);
}

}  // namespace shale::test::vk
