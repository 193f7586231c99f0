// The least Vulkan 1.1 that can run a pass with no window. Nothing here knows about Shale.
#pragma once

#include <vulkan/vulkan.h>

#include <cstddef>
#include <functional>
#include <span>
#include <string>
#include <vector>

namespace vulkan {

/// Throws unless `result` is success.
void check(VkResult result, const char* action);

/// Memory that the host can read and write, and that serves as any kind of buffer.
struct Buffer {
  VkBuffer handle;
  std::span<std::byte> bytes;
};

struct Picture {
  VkImage image;
  VkImageView view;
};

/// Owns every object that is made through it.
class Device {
 public:
  /// If `complaints` is not null, turns on the validation layer, and counts and prints what it
  /// says.
  explicit Device(int* complaints);

  [[nodiscard]] VkDevice handle() const { return device_; }
  [[nodiscard]] const std::string& name() const { return name_; }

  template <class Info, class Handle>
  Handle make(VkResult (*create)(VkDevice, const Info*, const VkAllocationCallbacks*, Handle*),
              void (*destroy)(VkDevice, Handle, const VkAllocationCallbacks*),
              const std::type_identity_t<Info>& info) {
    Handle object{};
    check(create(device_, &info, nullptr, &object), "create an object");
    own(object, destroy);
    return object;
  }
  template <class Handle>
  void own(Handle object, void (*destroy)(VkDevice, Handle, const VkAllocationCallbacks*)) {
    cleanup_.actions.emplace_back([=, device = device_] { destroy(device, object, nullptr); });
  }

  Buffer make_buffer(std::size_t size);
  Buffer make_buffer(std::span<const std::byte> contents);
  Picture make_picture(VkExtent2D size, VkFormat format, VkImageUsageFlags usage);
  /// Records commands, runs them and waits. Later commands, and the host, see what they wrote.
  void run(const std::function<void(VkCommandBuffer)>& record);

 private:
  /// A member rather than Device's destructor, so that it also runs if the constructor throws.
  struct Cleanup {
    ~Cleanup();
    std::vector<std::function<void()>> actions;
  };

  VkInstance make_instance(int* complaints);
  std::uint32_t choose_device(VkInstance instance);
  VkDeviceMemory allocate(const VkMemoryRequirements& needs, VkMemoryPropertyFlags properties);

  Cleanup cleanup_;
  std::string name_;
  VkPhysicalDevice physical_{};
  VkDevice device_{};
  VkQueue queue_{};
  VkCommandPool pool_{};
};

}  // namespace vulkan
