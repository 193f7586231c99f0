#include "runners/vulkan_device.hpp"

#include <algorithm>
#include <map>
#include <utility>

#include "runners/runner.hpp"
#include "support/common.hpp"

namespace shale::test::vk {
namespace {

VkBool32 keep_message(VkDebugUtilsMessageSeverityFlagBitsEXT /*severity*/,
                      VkDebugUtilsMessageTypeFlagsEXT /*type*/,
                      const VkDebugUtilsMessengerCallbackDataEXT* data, void* messages) {
  static_cast<std::string*>(messages)->append(data->pMessage).append("\n");
  return VK_FALSE;
}

}  // namespace

Driver& Driver::open(const std::string& manifest) {
  static auto* const drivers = new std::map<std::string, Driver>;
  Driver& driver = (*drivers)[manifest];
  if (driver.physical_ == VK_NULL_HANDLE) driver.make_instance(manifest);
  return driver;
}

Device& Driver::device_for(std::span<const Layout> stages) {
  std::string lacked;
  for (const Layout& layout : stages) {
    for (const std::string& name : lacked_by(physical_, layout)) lacked += ' ' + name;
  }
  if (!lacked.empty()) throw DeviceLacks("the Vulkan device lacks" + lacked);
  const Needs needs(stages);
  std::unique_ptr<Device>& device = devices_[{needs.extensions, needs.features}];
  if (!device) device = std::make_unique<Device>(*this, needs);
  return *device;
}

void Driver::check(VkResult result) {
  if (!messages_.empty()) throw DriverError(std::exchange(messages_, {}));
  if (result < VK_SUCCESS) throw DriverError("Vulkan gave VkResult " + std::to_string(result));
}

void Driver::make_instance(const std::string& manifest) {
  const ScopedVariable only_driver("VK_DRIVER_FILES", manifest);
  const VkApplicationInfo application{.sType = VK_STRUCTURE_TYPE_APPLICATION_INFO,
                                      .apiVersion = VK_API_VERSION_1_1};
  const char* const layer = "VK_LAYER_KHRONOS_validation";
  const char* const extension = VK_EXT_DEBUG_UTILS_EXTENSION_NAME;
  // The layer would otherwise remember on disk which shaders it has seen, and not check them again.
  const VkValidationFeatureDisableEXT cache =
      VK_VALIDATION_FEATURE_DISABLE_SHADER_VALIDATION_CACHE_EXT;
  const VkValidationFeaturesEXT features{.sType = VK_STRUCTURE_TYPE_VALIDATION_FEATURES_EXT,
                                         .disabledValidationFeatureCount = 1,
                                         .pDisabledValidationFeatures = &cache};
  const VkInstanceCreateInfo info{.sType = VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO,
                                  .pNext = &features,
                                  .pApplicationInfo = &application,
                                  .enabledLayerCount = 1,
                                  .ppEnabledLayerNames = &layer,
                                  .enabledExtensionCount = 1,
                                  .ppEnabledExtensionNames = &extension};
  const VkResult result = vkCreateInstance(&info, nullptr, &instance_);
  if (result == VK_ERROR_LAYER_NOT_PRESENT) throw DriverError("Vulkan has no validation layer");
  if (result != VK_SUCCESS) throw DriverError("Vulkan cannot start the driver " + manifest);

  const VkDebugUtilsMessengerCreateInfoEXT listener{
      .sType = VK_STRUCTURE_TYPE_DEBUG_UTILS_MESSENGER_CREATE_INFO_EXT,
      .messageSeverity = VK_DEBUG_UTILS_MESSAGE_SEVERITY_WARNING_BIT_EXT |
                         VK_DEBUG_UTILS_MESSAGE_SEVERITY_ERROR_BIT_EXT,
      .messageType = VK_DEBUG_UTILS_MESSAGE_TYPE_GENERAL_BIT_EXT |
                     VK_DEBUG_UTILS_MESSAGE_TYPE_VALIDATION_BIT_EXT |
                     VK_DEBUG_UTILS_MESSAGE_TYPE_PERFORMANCE_BIT_EXT,
      .pfnUserCallback = keep_message,
      .pUserData = &messages_};
  const auto listen = reinterpret_cast<PFN_vkCreateDebugUtilsMessengerEXT>(
      vkGetInstanceProcAddr(instance_, "vkCreateDebugUtilsMessengerEXT"));
  VkDebugUtilsMessengerEXT messenger{};
  check(listen(instance_, &listener, nullptr, &messenger));

  std::uint32_t count = 1;
  check(vkEnumeratePhysicalDevices(instance_, &count, &physical_));
  if (count == 0) throw DriverError("the Vulkan driver has no device");
}

Device::Device(Driver& driver, const Needs& needs) : driver_(driver) {
  // These two give OpenGL's range of depths, and its source for flat varyings.
  std::vector<const char*> extensions{VK_EXT_DEPTH_CLIP_CONTROL_EXTENSION_NAME,
                                      VK_EXT_PROVOKING_VERTEX_EXTENSION_NAME};
  for (const std::string& name : needs.extensions) extensions.push_back(name.c_str());
  Features features(needs.extensions);
  features.chain.features.largePoints = VK_TRUE;
  for (const std::string& name : needs.features) features[name] = VK_TRUE;
  VkPhysicalDeviceDepthClipControlFeaturesEXT depths{
      .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_DEPTH_CLIP_CONTROL_FEATURES_EXT,
      .pNext = &features.chain,
      .depthClipControl = VK_TRUE};
  const VkPhysicalDeviceProvokingVertexFeaturesEXT provoking{
      .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PROVOKING_VERTEX_FEATURES_EXT,
      .pNext = &depths,
      .provokingVertexLast = VK_TRUE};
  const float priority = 1;
  // On a software driver, the first family of queues does everything.
  const VkDeviceQueueCreateInfo queue{.sType = VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO,
                                      .queueCount = 1,
                                      .pQueuePriorities = &priority};
  const VkDeviceCreateInfo info{.sType = VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO,
                                .pNext = &provoking,
                                .queueCreateInfoCount = 1,
                                .pQueueCreateInfos = &queue,
                                .enabledExtensionCount = u32(std::size(extensions)),
                                .ppEnabledExtensionNames = extensions.data()};
  check(vkCreateDevice(driver.physical(), &info, nullptr, &device_));
  vkGetDeviceQueue(device_, 0, 0, &queue_);
  const VkCommandPoolCreateInfo pool{.sType = VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO};
  check(vkCreateCommandPool(device_, &pool, nullptr, &pool_));
  const VkCommandBufferAllocateInfo one{.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO,
                                        .commandPool = pool_,
                                        .commandBufferCount = 1};
  check(vkAllocateCommandBuffers(device_, &one, &commands_));
}

std::uint32_t Device::memory_type(std::uint32_t allowed, VkMemoryPropertyFlags needs) const {
  VkPhysicalDeviceMemoryProperties memory;
  vkGetPhysicalDeviceMemoryProperties(driver_.physical(), &memory);
  for (std::uint32_t type = 0; type < memory.memoryTypeCount; ++type) {
    if ((allowed >> type & 1) != 0 && (memory.memoryTypes[type].propertyFlags & needs) == needs)
      return type;
  }
  throw DriverError("the Vulkan device has no suitable memory");
}

void Device::submit(const std::function<void(VkCommandBuffer)>& record) {
  check(vkResetCommandPool(device_, pool_, 0));
  const VkCommandBufferBeginInfo begin{.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO};
  check(vkBeginCommandBuffer(commands_, &begin));
  record(commands_);
  const VkMemoryBarrier written{
      .sType = VK_STRUCTURE_TYPE_MEMORY_BARRIER,
      .srcAccessMask = VK_ACCESS_MEMORY_WRITE_BIT,
      .dstAccessMask = VK_ACCESS_MEMORY_READ_BIT | VK_ACCESS_HOST_READ_BIT};
  vkCmdPipelineBarrier(commands_, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT,
                       VK_PIPELINE_STAGE_ALL_COMMANDS_BIT | VK_PIPELINE_STAGE_HOST_BIT, 0, 1,
                       &written, 0, nullptr, 0, nullptr);
  check(vkEndCommandBuffer(commands_));
  const VkSubmitInfo work{.sType = VK_STRUCTURE_TYPE_SUBMIT_INFO,
                          .commandBufferCount = 1,
                          .pCommandBuffers = &commands_};
  const VkResult submitted = vkQueueSubmit(queue_, 1, &work, VK_NULL_HANDLE);
  check(submitted == VK_SUCCESS ? vkQueueWaitIdle(queue_) : submitted);
}

Scope::~Scope() {
  for (; !destructors_.empty(); destructors_.pop_back()) destructors_.back()();
}

VkDeviceMemory Scope::allocate(const VkMemoryRequirements& needs,
                               VkMemoryPropertyFlags properties) {
  return make(vkAllocateMemory, vkFreeMemory,
              {.sType = VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO,
               .allocationSize = needs.size,
               .memoryTypeIndex = device.memory_type(needs.memoryTypeBits, properties)});
}

Buffer Scope::make_buffer(std::span<const std::byte> contents) {
  VkBuffer buffer =
      make(vkCreateBuffer, vkDestroyBuffer,
           {.sType = VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO,
            .size = contents.size(),
            .usage = VK_BUFFER_USAGE_TRANSFER_SRC_BIT | VK_BUFFER_USAGE_TRANSFER_DST_BIT |
                     VK_BUFFER_USAGE_UNIFORM_BUFFER_BIT | VK_BUFFER_USAGE_STORAGE_BUFFER_BIT |
                     VK_BUFFER_USAGE_VERTEX_BUFFER_BIT});
  VkMemoryRequirements needs;
  vkGetBufferMemoryRequirements(device.handle(), buffer, &needs);
  VkDeviceMemory memory =
      allocate(needs, VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | VK_MEMORY_PROPERTY_HOST_COHERENT_BIT);
  device.check(vkBindBufferMemory(device.handle(), buffer, memory, 0));
  void* mapped = nullptr;
  device.check(vkMapMemory(device.handle(), memory, 0, VK_WHOLE_SIZE, 0, &mapped));
  const std::span bytes(static_cast<std::byte*>(mapped), contents.size());
  std::ranges::copy(contents, bytes.begin());
  return {buffer, bytes};
}

Picture Scope::make_picture(VkImageCreateInfo info, VkImageViewType type) {
  info.sType = VK_STRUCTURE_TYPE_IMAGE_CREATE_INFO;
  if (info.samples == 0) info.samples = VK_SAMPLE_COUNT_1_BIT;
  VkImage image = make(vkCreateImage, vkDestroyImage, info);
  VkMemoryRequirements needs;
  vkGetImageMemoryRequirements(device.handle(), image, &needs);
  device.check(vkBindImageMemory(device.handle(), image, allocate(needs, 0), 0));
  const VkImageAspectFlags aspect =
      info.format == depth_format ? VK_IMAGE_ASPECT_DEPTH_BIT : VK_IMAGE_ASPECT_COLOR_BIT;
  const VkImageSubresourceRange whole{aspect, 0, info.mipLevels, 0, info.arrayLayers};
  VkImageView view = make(vkCreateImageView, vkDestroyImageView,
                          {.sType = VK_STRUCTURE_TYPE_IMAGE_VIEW_CREATE_INFO,
                           .image = image,
                           .viewType = type,
                           .format = info.format,
                           .subresourceRange = whole});
  return {image, view, whole, info.extent};
}

std::span<const std::byte> Scope::download(VkCommandBuffer commands, const Picture& picture) {
  const std::size_t channels = picture.whole.aspectMask == VK_IMAGE_ASPECT_DEPTH_BIT ? 1 : 4;
  const Buffer buffer = make_buffer(std::vector<std::byte>(
      channels * sizeof(float) * picture.extent.width * picture.extent.height *
      picture.extent.depth * picture.whole.layerCount));
  const VkBufferImageCopy region{
      .imageSubresource = {picture.whole.aspectMask, 0, 0, picture.whole.layerCount},
      .imageExtent = picture.extent};
  vkCmdCopyImageToBuffer(commands, picture.image, VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL,
                         buffer.handle, 1, &region);
  return buffer.bytes;
}

void change_layout(VkCommandBuffer commands, const Picture& picture, VkImageLayout from,
                   VkImageLayout to) {
  const VkImageMemoryBarrier barrier{
      .sType = VK_STRUCTURE_TYPE_IMAGE_MEMORY_BARRIER,
      .srcAccessMask = VK_ACCESS_MEMORY_WRITE_BIT,
      .dstAccessMask = VK_ACCESS_MEMORY_READ_BIT | VK_ACCESS_MEMORY_WRITE_BIT,
      .oldLayout = from,
      .newLayout = to,
      .srcQueueFamilyIndex = VK_QUEUE_FAMILY_IGNORED,
      .dstQueueFamilyIndex = VK_QUEUE_FAMILY_IGNORED,
      .image = picture.image,
      .subresourceRange = picture.whole};
  vkCmdPipelineBarrier(commands, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT,
                       VK_PIPELINE_STAGE_ALL_COMMANDS_BIT, 0, 0, nullptr, 0, nullptr, 1, &barrier);
}

}  // namespace shale::test::vk
