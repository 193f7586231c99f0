// A pipeline's descriptors and push constants, worked out from its stages' Layouts and nothing
// else.
#pragma once

#include <map>
#include <variant>

#include "eval/bindings.hpp"
#include "runners/vulkan_device.hpp"

namespace shale::test::vk {

/// A kernel's buffers, by their positions among its parameters.
using ParameterBuffers = std::map<int, Buffer>;

class Bindings {
 public:
  Bindings(Scope& scope, const std::vector<Layout>& stages);

  [[nodiscard]] VkPipelineLayout pipeline_layout() const { return pipeline_layout_; }

 private:
  friend class Uploads;

  struct Slot {
    VkDescriptorType type;
    std::uint32_t count;
    /// The uniforms' is the layout that packs them.
    std::variant<Layout, Layout::BlockEntry, Layout::TextureEntry, Layout::SamplerEntry,
                 Layout::BufferEntry, Layout::StorageEntry>
        source;
    /// Only the stages whose layouts list it, so that the layers catch a layout that omits one.
    VkShaderStageFlags stages = 0;
    bool written = false;
  };

  void list(const Layout& layout);

  /// By set, and then by binding.
  std::vector<std::map<int, Slot>> sets_;
  std::optional<Layout::BlockEntry> push_constants_;
  VkShaderStageFlags pushed_stages_ = 0;
  std::vector<VkDescriptorSetLayout> set_layouts_;
  VkPipelineLayout pipeline_layout_{};
};

/// A device's copy of what the host objects hold now, for one draw or launch.
class Uploads {
 public:
  Uploads(Scope& scope, const Bindings& bindings, ParameterBuffers buffers = {});

  void bind(VkCommandBuffer commands, VkPipelineBindPoint point) const;
  /// Once the commands have run, gives the host's buffers and images what the shaders wrote.
  void read_back() const;

  /// By their numbers.
  std::map<int, Picture> input_attachments;

 private:
  struct Descriptors {
    std::vector<VkDescriptorImageInfo> images{};
    VkBuffer buffer{};
  };
  /// A texture, and one of its levels.
  using Level = std::pair<detail::TextureData*, int>;

  [[nodiscard]] VkDescriptorSet allocate_set(std::size_t set) const;
  Descriptors upload(const Layout& uniforms, bool written);
  Descriptors upload(const Layout::BlockEntry& entry, bool written);
  Descriptors upload(const Layout::TextureEntry& entry, bool written);
  Descriptors upload(const Layout::SamplerEntry& entry, bool written);
  Descriptors upload(const Layout::BufferEntry& entry, bool written);
  Descriptors upload(const Layout::StorageEntry& entry, bool written);

  Scope& scope_;
  const Bindings& bindings_;
  ParameterBuffers parameters_;
  std::map<std::uint32_t, VkDescriptorSet> sets_;
  std::map<detail::TextureData*, Picture> textures_;
  std::map<Level, Picture> images_;
  std::set<Level> written_images_;
  std::map<detail::BufferData*, Buffer> written_buffers_;
};

}  // namespace shale::test::vk
