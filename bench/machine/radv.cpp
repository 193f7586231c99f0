#include "machine/radv.hpp"

#include <map>

#include "runners/vulkan_device.hpp"
#include "support/common.hpp"

namespace shale::bench {
namespace {

using test::vk::u32;

constexpr VkPipelineCreateFlags captures =
    VK_PIPELINE_CREATE_CAPTURE_STATISTICS_BIT_KHR |
    VK_PIPELINE_CREATE_CAPTURE_INTERNAL_REPRESENTATIONS_BIT_KHR;

void check(VkResult result) {
  if (result < VK_SUCCESS) throw Error("RADV gave VkResult " + std::to_string(result));
}

VkShaderStageFlagBits bit_of(Stage stage) {
  return stage == Stage::vertex     ? VK_SHADER_STAGE_VERTEX_BIT
         : stage == Stage::fragment ? VK_SHADER_STAGE_FRAGMENT_BIT
                                    : VK_SHADER_STAGE_COMPUTE_BIT;
}

/// What it makes lasts as long as the device.
template <class Info, class Handle>
Handle make(VkDevice device,
            VkResult (*create)(VkDevice, const Info*, const VkAllocationCallbacks*, Handle*),
            const std::type_identity_t<Info>& info) {
  Handle handle{};
  check(create(device, &info, nullptr, &handle));
  return handle;
}

/// Every resource is in set 0.
VkPipelineLayout pipeline_layout(VkDevice device, const std::vector<StageWords>& stages) {
  std::map<int, VkDescriptorType> types;
  for (const auto& [layout, words] : stages) {
    if (layout.block.declared) types[layout.block.binding] = VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER;
    for (const auto& it : layout.blocks) types[it.binding] = VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER;
    for (const auto& it : layout.buffers) types[it.binding] = VK_DESCRIPTOR_TYPE_STORAGE_BUFFER;
    for (const auto& it : layout.storage_buffers)
      types[it.binding] = VK_DESCRIPTOR_TYPE_STORAGE_BUFFER;
    for (const auto& it : layout.textures)
      types[it.binding] = VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER;
  }
  std::vector<VkDescriptorSetLayoutBinding> bindings;
  bindings.reserve(types.size());
  for (const auto& [slot, type] : types)
    bindings.push_back({u32(slot), type, 1, VK_SHADER_STAGE_ALL});
  VkDescriptorSetLayout set = make(device, vkCreateDescriptorSetLayout,
                                   {.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO,
                                    .bindingCount = u32(bindings.size()),
                                    .pBindings = bindings.data()});
  return make(device, vkCreatePipelineLayout,
              {.sType = VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO,
               .setLayoutCount = 1,
               .pSetLayouts = &set});
}

/// For triangles whose attributes are each a vec4 of one vertex buffer, onto 8-bit colours.
VkPipeline graphics_pipeline(VkDevice device, VkPipelineLayout layout, const Layout& vertex,
                             const std::vector<VkPipelineShaderStageCreateInfo>& stages) {
  std::vector<VkVertexInputAttributeDescription> attributes;
  attributes.reserve(vertex.inputs.size());
  for (const Layout::Variable& it : vertex.inputs)
    attributes.push_back(
        {u32(it.location), 0, VK_FORMAT_R32G32B32A32_SFLOAT, 16 * u32(it.location)});
  const VkVertexInputBindingDescription stream{0, 16 * u32(attributes.size())};
  const VkPipelineVertexInputStateCreateInfo input{
      .sType = VK_STRUCTURE_TYPE_PIPELINE_VERTEX_INPUT_STATE_CREATE_INFO,
      .vertexBindingDescriptionCount = 1,
      .pVertexBindingDescriptions = &stream,
      .vertexAttributeDescriptionCount = u32(attributes.size()),
      .pVertexAttributeDescriptions = attributes.data()};
  const VkPipelineInputAssemblyStateCreateInfo assembly{
      .sType = VK_STRUCTURE_TYPE_PIPELINE_INPUT_ASSEMBLY_STATE_CREATE_INFO,
      .topology = VK_PRIMITIVE_TOPOLOGY_TRIANGLE_LIST};
  const VkViewport viewport{0, 0, 256, 256, 0, 1};
  const VkRect2D scissor{{}, {256, 256}};
  const VkPipelineViewportStateCreateInfo view{
      .sType = VK_STRUCTURE_TYPE_PIPELINE_VIEWPORT_STATE_CREATE_INFO,
      .viewportCount = 1,
      .pViewports = &viewport,
      .scissorCount = 1,
      .pScissors = &scissor};
  const VkPipelineRasterizationStateCreateInfo raster{
      .sType = VK_STRUCTURE_TYPE_PIPELINE_RASTERIZATION_STATE_CREATE_INFO, .lineWidth = 1};
  const VkPipelineMultisampleStateCreateInfo samples{
      .sType = VK_STRUCTURE_TYPE_PIPELINE_MULTISAMPLE_STATE_CREATE_INFO,
      .rasterizationSamples = VK_SAMPLE_COUNT_1_BIT};
  const VkPipelineColorBlendAttachmentState written{.colorWriteMask = 15};
  const VkPipelineColorBlendStateCreateInfo blend{
      .sType = VK_STRUCTURE_TYPE_PIPELINE_COLOR_BLEND_STATE_CREATE_INFO,
      .attachmentCount = 1,
      .pAttachments = &written};
  const VkFormat format = VK_FORMAT_R8G8B8A8_UNORM;
  const VkPipelineRenderingCreateInfo rendering{
      .sType = VK_STRUCTURE_TYPE_PIPELINE_RENDERING_CREATE_INFO,
      .colorAttachmentCount = 1,
      .pColorAttachmentFormats = &format};
  const VkGraphicsPipelineCreateInfo info{.sType = VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_CREATE_INFO,
                                          .pNext = &rendering,
                                          .flags = captures,
                                          .stageCount = u32(stages.size()),
                                          .pStages = stages.data(),
                                          .pVertexInputState = &input,
                                          .pInputAssemblyState = &assembly,
                                          .pViewportState = &view,
                                          .pRasterizationState = &raster,
                                          .pMultisampleState = &samples,
                                          .pColorBlendState = &blend,
                                          .layout = layout};
  VkPipeline pipeline{};
  check(vkCreateGraphicsPipelines(device, VK_NULL_HANDLE, 1, &info, nullptr, &pipeline));
  return pipeline;
}

/// Calls one of VK_KHR_pipeline_executable_properties' queries, to fill `items`.
template <class Info, class Item>
void query(VkDevice device, const char* name, const Info& info, std::vector<Item>& items) {
  using Query = VkResult (*)(VkDevice, const Info*, std::uint32_t*, Item*);
  std::uint32_t count = u32(items.size());
  check(reinterpret_cast<Query>(vkGetDeviceProcAddr(device, name))(device, &info, &count,
                                                                   items.data()));
  items.resize(count);
}

MachineCode code_of(VkDevice device, VkPipeline pipeline, Stage stage) {
  constexpr std::size_t most_items = 64;
  std::vector<VkPipelineExecutablePropertiesKHR> parts(
      most_items, {VK_STRUCTURE_TYPE_PIPELINE_EXECUTABLE_PROPERTIES_KHR});
  query(device, "vkGetPipelineExecutablePropertiesKHR",
        VkPipelineInfoKHR{VK_STRUCTURE_TYPE_PIPELINE_INFO_KHR, nullptr, pipeline}, parts);
  const auto part =
      std::ranges::find_if(parts, [&](const auto& it) { return (it.stages & bit_of(stage)) != 0; });
  const VkPipelineExecutableInfoKHR info{VK_STRUCTURE_TYPE_PIPELINE_EXECUTABLE_INFO_KHR, nullptr,
                                         pipeline, u32(part - parts.begin())};
  MachineCode code;
  std::vector<VkPipelineExecutableStatisticKHR> statistics(
      most_items, {VK_STRUCTURE_TYPE_PIPELINE_EXECUTABLE_STATISTIC_KHR});
  query(device, "vkGetPipelineExecutableStatisticsKHR", info, statistics);
  for (const VkPipelineExecutableStatisticKHR& it : statistics) {
    if (it.name == std::string_view("Instructions")) code.instructions = u32(it.value.u64);
    if (it.name == std::string_view("VGPRs")) code.vector_registers = u32(it.value.u64);
  }
  if (code.instructions == 0) throw Error("RADV gave no count of instructions");

  std::vector<VkPipelineExecutableInternalRepresentationKHR> listings(
      most_items, {VK_STRUCTURE_TYPE_PIPELINE_EXECUTABLE_INTERNAL_REPRESENTATION_KHR});
  const char* const name = "vkGetPipelineExecutableInternalRepresentationsKHR";
  query(device, name, info, listings);
  std::vector<std::string> texts(listings.size());
  for (std::size_t i = 0; i < texts.size(); ++i) {
    texts[i].resize(listings[i].dataSize);
    listings[i].pData = texts[i].data();
  }
  query(device, name, info, listings);
  for (const std::string& text : texts) code.listing.append(text, 0, text.find('\0'));
  return code;
}

}  // namespace

Radv::Radv(const std::string& chip) {
  const test::ScopedVariable driver("VK_DRIVER_FILES", SHALE_RADV_MANIFEST),
      family("RADV_FORCE_FAMILY", chip), debug("RADV_DEBUG", "nocache");
  const VkApplicationInfo application{.sType = VK_STRUCTURE_TYPE_APPLICATION_INFO,
                                      .apiVersion = VK_API_VERSION_1_3};
  const VkInstanceCreateInfo info{.sType = VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO,
                                  .pApplicationInfo = &application};
  check(vkCreateInstance(&info, nullptr, &instance_));
  std::uint32_t count = 1;
  VkPhysicalDevice physical{};
  check(vkEnumeratePhysicalDevices(instance_, &count, &physical));
  VkPhysicalDeviceDynamicRenderingFeatures rendering{
      .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_DYNAMIC_RENDERING_FEATURES,
      .dynamicRendering = VK_TRUE};
  const VkPhysicalDevicePipelineExecutablePropertiesFeaturesKHR features{
      .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PIPELINE_EXECUTABLE_PROPERTIES_FEATURES_KHR,
      .pNext = &rendering,
      .pipelineExecutableInfo = VK_TRUE};
  const float priority = 1;
  const VkDeviceQueueCreateInfo queue{.sType = VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO,
                                      .queueCount = 1,
                                      .pQueuePriorities = &priority};
  const char* const extension = VK_KHR_PIPELINE_EXECUTABLE_PROPERTIES_EXTENSION_NAME;
  const VkDeviceCreateInfo device{.sType = VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO,
                                  .pNext = &features,
                                  .queueCreateInfoCount = 1,
                                  .pQueueCreateInfos = &queue,
                                  .enabledExtensionCount = 1,
                                  .ppEnabledExtensionNames = &extension};
  check(vkCreateDevice(physical, &device, nullptr, &device_));
}

Radv::~Radv() {
  vkDestroyDevice(device_, nullptr);
  vkDestroyInstance(instance_, nullptr);
}

MachineCode Radv::compile(const std::vector<StageWords>& stages, Stage measured) const {
  std::vector<VkPipelineShaderStageCreateInfo> infos;
  infos.reserve(stages.size());
  for (const auto& [layout, words] : stages) {
    infos.push_back({.sType = VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO,
                     .stage = bit_of(layout.stage),
                     .module = make(device_, vkCreateShaderModule,
                                    {.sType = VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO,
                                     .codeSize = 4 * words.size(),
                                     .pCode = words.data()}),
                     .pName = "main"});
  }
  VkPipelineLayout layout = pipeline_layout(device_, stages);
  if (measured != Stage::compute)
    return code_of(device_, graphics_pipeline(device_, layout, stages[0].layout, infos), measured);
  const VkComputePipelineCreateInfo info{.sType = VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO,
                                         .flags = captures,
                                         .stage = infos[0],
                                         .layout = layout};
  VkPipeline pipeline{};
  check(vkCreateComputePipelines(device_, VK_NULL_HANDLE, 1, &info, nullptr, &pipeline));
  return code_of(device_, pipeline, measured);
}

}  // namespace shale::bench
