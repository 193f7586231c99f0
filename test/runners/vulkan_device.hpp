// A Vulkan 1.1 device under the validation layers, and the objects made on it.
#pragma once

#include <vulkan/vulkan.h>

#include <functional>
#include <map>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "runners/vulkan_features.hpp"

namespace shale::test::vk {

class Device;

class Driver {
 public:
  /// Opens the driver that `manifest` names, once. It is never closed: that would unload the
  /// driver, whose own allocations would then look like leaks.
  static Driver& open(const std::string& manifest);

  [[nodiscard]] VkPhysicalDevice physical() const { return physical_; }
  /// Throws if a call has failed, or if the layers have said anything since the last check.
  void check(VkResult result);
  /// One with no more than these stages name, so that the layers catch a shader that needs more.
  Device& device_for(std::span<const Layout> stages);

 private:
  void make_instance(const std::string& manifest);

  std::string messages_;
  VkInstance instance_{};
  VkPhysicalDevice physical_{};
  /// By their extensions and features.
  std::map<std::array<std::set<std::string>, 2>, std::unique_ptr<Device>> devices_;
};

class Device {
 public:
  Device(Driver& driver, const Needs& needs);

  [[nodiscard]] VkDevice handle() const { return device_; }
  void check(VkResult result) { driver_.check(result); }
  [[nodiscard]] std::uint32_t memory_type(std::uint32_t allowed, VkMemoryPropertyFlags needs) const;
  /// Submits what `record` records, and waits. The host and later commands see its writes.
  void submit(const std::function<void(VkCommandBuffer)>& record);

 private:
  Driver& driver_;
  VkDevice device_{};
  VkQueue queue_{};
  VkCommandPool pool_{};
  VkCommandBuffer commands_{};
};

/// A buffer, and its memory as the host sees it.
struct Buffer {
  VkBuffer handle;
  std::span<std::byte> bytes;
};

struct Picture {
  VkImage image;
  VkImageView view;
  VkImageSubresourceRange whole;
  VkExtent3D extent;
};

/// Makes objects, and destroys them when it ends.
class Scope {
 public:
  explicit Scope(Device& owner) : device(owner) {}
  Scope(const Scope&) = delete;
  Scope& operator=(const Scope&) = delete;
  ~Scope();

  template <class Handle>
  using Destroy = void (*)(VkDevice, Handle, const VkAllocationCallbacks*);

  /// Takes charge of what a call that returned `result` has made.
  template <class Handle>
  Handle own(VkResult result, Handle handle, Destroy<Handle> destroy) {
    if (result == VK_SUCCESS)
      destructors_.emplace_back([=, this] { destroy(device.handle(), handle, nullptr); });
    device.check(result);
    return handle;
  }
  template <class Info, class Handle>
  Handle make(VkResult (*create)(VkDevice, const Info*, const VkAllocationCallbacks*, Handle*),
              Destroy<Handle> destroy, const std::type_identity_t<Info>& info) {
    Handle handle{};
    const VkResult result = create(device.handle(), &info, nullptr, &handle);
    return own(result, handle, destroy);
  }

  Buffer make_buffer(std::span<const std::byte> contents);
  /// `info` needs no `sType`, nor `samples` if there is one.
  Picture make_picture(VkImageCreateInfo info, VkImageViewType type);
  /// The first level of a picture that is in `VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL`, once
  /// `commands` have run. It has room for the largest texels.
  std::span<const std::byte> download(VkCommandBuffer commands, const Picture& picture);

  Device& device;

 private:
  VkDeviceMemory allocate(const VkMemoryRequirements& needs, VkMemoryPropertyFlags properties);

  std::vector<std::function<void()>> destructors_;
};

inline constexpr VkFormat colour_format = VK_FORMAT_R32G32B32A32_SFLOAT;
inline constexpr VkFormat depth_format = VK_FORMAT_D32_SFLOAT;

/// Also waits for all earlier commands.
void change_layout(VkCommandBuffer commands, const Picture& picture, VkImageLayout from,
                   VkImageLayout to);

/// Vulkan counts in 32 unsigned bits.
constexpr std::uint32_t u32(std::integral auto number) {
  return static_cast<std::uint32_t>(number);
}

}  // namespace shale::test::vk
