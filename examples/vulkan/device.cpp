#include "vulkan/device.hpp"

#include <algorithm>
#include <cstdio>
#include <stdexcept>

namespace vulkan {
namespace {

VkBool32 complain(VkDebugUtilsMessageSeverityFlagBitsEXT /*severity*/,
                  VkDebugUtilsMessageTypeFlagsEXT /*type*/,
                  const VkDebugUtilsMessengerCallbackDataEXT* data, void* complaints) {
  ++*static_cast<int*>(complaints);
  std::fprintf(stderr, "%s\n", data->pMessage);
  return VK_FALSE;
}

}  // namespace

void check(VkResult result, const char* action) {
  if (result == VK_SUCCESS) return;
  throw std::runtime_error(std::string("Vulkan cannot ") + action + ": VkResult " +
                           std::to_string(result));
}

Device::Cleanup::~Cleanup() {
  for (; !actions.empty(); actions.pop_back()) actions.back()();
}

Device::Device(int* complaints) {
  const std::uint32_t family = choose_device(make_instance(complaints));
  const float priority = 1;
  const VkDeviceQueueCreateInfo queue{.sType = VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO,
                                      .queueFamilyIndex = family,
                                      .queueCount = 1,
                                      .pQueuePriorities = &priority};
  const VkDeviceCreateInfo info{.sType = VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO,
                                .queueCreateInfoCount = 1,
                                .pQueueCreateInfos = &queue};
  check(vkCreateDevice(physical_, &info, nullptr, &device_), "open the device");
  cleanup_.actions.emplace_back([device = device_] { vkDestroyDevice(device, nullptr); });
  vkGetDeviceQueue(device_, family, 0, &queue_);
  pool_ = make(vkCreateCommandPool, vkDestroyCommandPool,
               {.sType = VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO, .queueFamilyIndex = family});
}

VkInstance Device::make_instance(int* complaints) {
  const VkApplicationInfo application{.sType = VK_STRUCTURE_TYPE_APPLICATION_INFO,
                                      .apiVersion = VK_API_VERSION_1_1};
  const char* const layer = "VK_LAYER_KHRONOS_validation";
  const char* const extension = VK_EXT_DEBUG_UTILS_EXTENSION_NAME;
  const std::uint32_t validating = complaints != nullptr ? 1 : 0;
  const VkInstanceCreateInfo info{.sType = VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO,
                                  .pApplicationInfo = &application,
                                  .enabledLayerCount = validating,
                                  .ppEnabledLayerNames = &layer,
                                  .enabledExtensionCount = validating,
                                  .ppEnabledExtensionNames = &extension};
  VkInstance instance{};
  const VkResult result = vkCreateInstance(&info, nullptr, &instance);
  check(result,
        result == VK_ERROR_LAYER_NOT_PRESENT ? "find the validation layer" : "find a driver");
  // It is never destroyed: that unloads the driver, whose own allocations then look like leaks.
  if (complaints == nullptr) return instance;

  const VkDebugUtilsMessengerCreateInfoEXT listener{
      .sType = VK_STRUCTURE_TYPE_DEBUG_UTILS_MESSENGER_CREATE_INFO_EXT,
      .messageSeverity = VK_DEBUG_UTILS_MESSAGE_SEVERITY_WARNING_BIT_EXT |
                         VK_DEBUG_UTILS_MESSAGE_SEVERITY_ERROR_BIT_EXT,
      .messageType = VK_DEBUG_UTILS_MESSAGE_TYPE_VALIDATION_BIT_EXT |
                     VK_DEBUG_UTILS_MESSAGE_TYPE_PERFORMANCE_BIT_EXT,
      .pfnUserCallback = complain,
      .pUserData = complaints};
  const auto create = reinterpret_cast<PFN_vkCreateDebugUtilsMessengerEXT>(
      vkGetInstanceProcAddr(instance, "vkCreateDebugUtilsMessengerEXT"));
  const auto destroy = reinterpret_cast<PFN_vkDestroyDebugUtilsMessengerEXT>(
      vkGetInstanceProcAddr(instance, "vkDestroyDebugUtilsMessengerEXT"));
  VkDebugUtilsMessengerEXT messenger{};
  check(create(instance, &listener, nullptr, &messenger), "listen to the validation layer");
  cleanup_.actions.emplace_back([=] { destroy(instance, messenger, nullptr); });
  return instance;
}

/// Takes the first Vulkan 1.1 device that can draw and compute, and returns that queue family.
std::uint32_t Device::choose_device(VkInstance instance) {
  std::uint32_t count = 0;
  check(vkEnumeratePhysicalDevices(instance, &count, nullptr), "list the devices");
  std::vector<VkPhysicalDevice> devices(count);
  check(vkEnumeratePhysicalDevices(instance, &count, devices.data()), "list the devices");
  for (VkPhysicalDevice device : devices) {
    VkPhysicalDeviceProperties properties;
    vkGetPhysicalDeviceProperties(device, &properties);
    if (properties.apiVersion < VK_API_VERSION_1_1) continue;
    vkGetPhysicalDeviceQueueFamilyProperties(device, &count, nullptr);
    std::vector<VkQueueFamilyProperties> families(count);
    vkGetPhysicalDeviceQueueFamilyProperties(device, &count, families.data());
    for (std::uint32_t family = 0; family < count; ++family) {
      constexpr VkQueueFlags needed = VK_QUEUE_GRAPHICS_BIT | VK_QUEUE_COMPUTE_BIT;
      if ((families[family].queueFlags & needed) != needed) continue;
      physical_ = device;
      name_ = properties.deviceName;
      return family;
    }
  }
  throw std::runtime_error("no Vulkan 1.1 device can both draw and compute");
}

VkDeviceMemory Device::allocate(const VkMemoryRequirements& needs,
                                VkMemoryPropertyFlags properties) {
  VkPhysicalDeviceMemoryProperties memory;
  vkGetPhysicalDeviceMemoryProperties(physical_, &memory);
  for (std::uint32_t type = 0; type < memory.memoryTypeCount; ++type) {
    if ((needs.memoryTypeBits >> type & 1) == 0) continue;
    if ((memory.memoryTypes[type].propertyFlags & properties) != properties) continue;
    return make(vkAllocateMemory, vkFreeMemory,
                {.sType = VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO,
                 .allocationSize = needs.size,
                 .memoryTypeIndex = type});
  }
  throw std::runtime_error("the Vulkan device has no suitable memory");
}

Buffer Device::make_buffer(std::size_t size) {
  VkBuffer buffer =
      make(vkCreateBuffer, vkDestroyBuffer,
           {.sType = VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO,
            .size = size,
            .usage = VK_BUFFER_USAGE_TRANSFER_SRC_BIT | VK_BUFFER_USAGE_TRANSFER_DST_BIT |
                     VK_BUFFER_USAGE_UNIFORM_BUFFER_BIT | VK_BUFFER_USAGE_STORAGE_BUFFER_BIT |
                     VK_BUFFER_USAGE_INDEX_BUFFER_BIT | VK_BUFFER_USAGE_VERTEX_BUFFER_BIT});
  VkMemoryRequirements needs;
  vkGetBufferMemoryRequirements(device_, buffer, &needs);
  VkDeviceMemory memory =
      allocate(needs, VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | VK_MEMORY_PROPERTY_HOST_COHERENT_BIT);
  check(vkBindBufferMemory(device_, buffer, memory, 0), "bind a buffer's memory");
  void* bytes = nullptr;
  check(vkMapMemory(device_, memory, 0, VK_WHOLE_SIZE, 0, &bytes), "map a buffer");
  return {buffer, {static_cast<std::byte*>(bytes), size}};
}

Buffer Device::make_buffer(std::span<const std::byte> contents) {
  const Buffer buffer = make_buffer(contents.size());
  std::copy(contents.begin(), contents.end(), buffer.bytes.begin());
  return buffer;
}

Picture Device::make_picture(VkExtent2D size, VkFormat format, VkImageUsageFlags usage) {
  VkImage image = make(vkCreateImage, vkDestroyImage,
                       {.sType = VK_STRUCTURE_TYPE_IMAGE_CREATE_INFO,
                        .imageType = VK_IMAGE_TYPE_2D,
                        .format = format,
                        .extent = {size.width, size.height, 1},
                        .mipLevels = 1,
                        .arrayLayers = 1,
                        .samples = VK_SAMPLE_COUNT_1_BIT,
                        .usage = usage});
  VkMemoryRequirements needs;
  vkGetImageMemoryRequirements(device_, image, &needs);
  check(vkBindImageMemory(device_, image, allocate(needs, VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT), 0),
        "bind an image's memory");
  const VkImageAspectFlags aspect = (usage & VK_IMAGE_USAGE_DEPTH_STENCIL_ATTACHMENT_BIT) != 0
                                        ? VK_IMAGE_ASPECT_DEPTH_BIT
                                        : VK_IMAGE_ASPECT_COLOR_BIT;
  return {image, make(vkCreateImageView, vkDestroyImageView,
                      {.sType = VK_STRUCTURE_TYPE_IMAGE_VIEW_CREATE_INFO,
                       .image = image,
                       .viewType = VK_IMAGE_VIEW_TYPE_2D,
                       .format = format,
                       .subresourceRange = {aspect, 0, 1, 0, 1}})};
}

void Device::run(const std::function<void(VkCommandBuffer)>& record) {
  const VkCommandBufferAllocateInfo one{.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO,
                                        .commandPool = pool_,
                                        .commandBufferCount = 1};
  VkCommandBuffer commands{};
  check(vkAllocateCommandBuffers(device_, &one, &commands), "allocate commands");
  const VkCommandBufferBeginInfo begin{.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO,
                                       .flags = VK_COMMAND_BUFFER_USAGE_ONE_TIME_SUBMIT_BIT};
  check(vkBeginCommandBuffer(commands, &begin), "record commands");
  record(commands);
  const VkMemoryBarrier written{.sType = VK_STRUCTURE_TYPE_MEMORY_BARRIER,
                                .srcAccessMask = VK_ACCESS_MEMORY_WRITE_BIT,
                                .dstAccessMask = VK_ACCESS_MEMORY_READ_BIT |
                                                 VK_ACCESS_MEMORY_WRITE_BIT |
                                                 VK_ACCESS_HOST_READ_BIT};
  vkCmdPipelineBarrier(commands, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT,
                       VK_PIPELINE_STAGE_ALL_COMMANDS_BIT | VK_PIPELINE_STAGE_HOST_BIT, 0, 1,
                       &written, 0, nullptr, 0, nullptr);
  check(vkEndCommandBuffer(commands), "record commands");
  const VkSubmitInfo submit{.sType = VK_STRUCTURE_TYPE_SUBMIT_INFO,
                            .commandBufferCount = 1,
                            .pCommandBuffers = &commands};
  check(vkQueueSubmit(queue_, 1, &submit, VK_NULL_HANDLE), "submit commands");
  check(vkQueueWaitIdle(queue_), "finish commands");
}

}  // namespace vulkan
