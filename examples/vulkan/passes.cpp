#include "vulkan/passes.hpp"

#include <cstring>

namespace vulkan {
namespace {

constexpr VkFormat colour_format = VK_FORMAT_R32G32B32A32_SFLOAT;
constexpr VkFormat depth_format = VK_FORMAT_D32_SFLOAT;

VkPipelineShaderStageCreateInfo stage_of(Device& device, const shale::Shader& shader,
                                         VkShaderStageFlagBits stage) {
  return {.sType = VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO,
          .stage = stage,
          .module = device.make(vkCreateShaderModule, vkDestroyShaderModule,
                                {.sType = VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO,
                                 .codeSize = shader.words().size() * sizeof(std::uint32_t),
                                 .pCode = shader.words().data()}),
          .pName = "main"};
}

/// Where the input at `index` starts in a vertex.
std::uint32_t offset_of(const Mesh& mesh, std::size_t index) {
  std::uint32_t offset = 0;
  for (std::size_t i = 0; i < index; ++i) offset += 4 * mesh.inputs[i].type.components();
  return offset;
}

std::vector<VkVertexInputAttributeDescription> attributes_of(const shale::Layout& layout,
                                                             const Mesh& mesh) {
  constexpr VkFormat formats[] = {VK_FORMAT_R32_SFLOAT, VK_FORMAT_R32G32_SFLOAT,
                                  VK_FORMAT_R32G32B32_SFLOAT, VK_FORMAT_R32G32B32A32_SFLOAT};
  std::vector<VkVertexInputAttributeDescription> attributes;
  attributes.reserve(layout.inputs.size());
  for (const shale::Layout::Variable& input : layout.inputs) {
    attributes.push_back({static_cast<std::uint32_t>(input.location), 0,
                          formats[input.type.rows - 1],
                          offset_of(mesh, static_cast<std::size_t>(input.index))});
  }
  return attributes;
}

VkRenderPass make_render_pass(Device& device) {
  const auto cleared = [](VkFormat format, VkImageLayout final_layout) {
    return VkAttachmentDescription{.format = format,
                                   .samples = VK_SAMPLE_COUNT_1_BIT,
                                   .loadOp = VK_ATTACHMENT_LOAD_OP_CLEAR,
                                   .stencilLoadOp = VK_ATTACHMENT_LOAD_OP_DONT_CARE,
                                   .stencilStoreOp = VK_ATTACHMENT_STORE_OP_DONT_CARE,
                                   .finalLayout = final_layout};
  };
  const VkAttachmentReference colour{0, VK_IMAGE_LAYOUT_COLOR_ATTACHMENT_OPTIMAL};
  const VkAttachmentReference depth{1, VK_IMAGE_LAYOUT_DEPTH_STENCIL_ATTACHMENT_OPTIMAL};
  const VkAttachmentDescription attachments[] = {
      cleared(colour_format, VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL),
      cleared(depth_format, depth.layout)};
  const VkSubpassDescription subpass{
      .colorAttachmentCount = 1, .pColorAttachments = &colour, .pDepthStencilAttachment = &depth};
  return device.make(vkCreateRenderPass, vkDestroyRenderPass,
                     {.sType = VK_STRUCTURE_TYPE_RENDER_PASS_CREATE_INFO,
                      .attachmentCount = 2,
                      .pAttachments = attachments,
                      .subpassCount = 1,
                      .pSubpasses = &subpass});
}

VkPipeline make_pipeline(Device& device, const shale::ShaderPair& shaders, const Mesh& mesh,
                         VkExtent2D size, VkPipelineLayout layout, VkRenderPass pass) {
  const VkPipelineShaderStageCreateInfo stages[] = {
      stage_of(device, shaders.vertex, VK_SHADER_STAGE_VERTEX_BIT),
      stage_of(device, shaders.fragment, VK_SHADER_STAGE_FRAGMENT_BIT)};
  const VkVertexInputBindingDescription stream{.stride = offset_of(mesh, mesh.inputs.size())};
  const auto attributes = attributes_of(shaders.vertex.layout(), mesh);
  const VkPipelineVertexInputStateCreateInfo input{
      .sType = VK_STRUCTURE_TYPE_PIPELINE_VERTEX_INPUT_STATE_CREATE_INFO,
      .vertexBindingDescriptionCount = 1,
      .pVertexBindingDescriptions = &stream,
      .vertexAttributeDescriptionCount = static_cast<std::uint32_t>(attributes.size()),
      .pVertexAttributeDescriptions = attributes.data()};
  const VkPipelineInputAssemblyStateCreateInfo assembly{
      .sType = VK_STRUCTURE_TYPE_PIPELINE_INPUT_ASSEMBLY_STATE_CREATE_INFO,
      .topology = VK_PRIMITIVE_TOPOLOGY_TRIANGLE_LIST};
  const VkViewport viewport{0, 0, static_cast<float>(size.width), static_cast<float>(size.height),
                            0, 1};
  const VkRect2D scissor{.extent = size};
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
  const VkPipelineDepthStencilStateCreateInfo depth{
      .sType = VK_STRUCTURE_TYPE_PIPELINE_DEPTH_STENCIL_STATE_CREATE_INFO,
      .depthTestEnable = VK_TRUE,
      .depthWriteEnable = VK_TRUE,
      .depthCompareOp = VK_COMPARE_OP_LESS};
  const VkPipelineColorBlendAttachmentState replace{.colorWriteMask = 0xF};
  const VkPipelineColorBlendStateCreateInfo blend{
      .sType = VK_STRUCTURE_TYPE_PIPELINE_COLOR_BLEND_STATE_CREATE_INFO,
      .attachmentCount = 1,
      .pAttachments = &replace};
  const VkGraphicsPipelineCreateInfo info{.sType = VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_CREATE_INFO,
                                          .stageCount = 2,
                                          .pStages = stages,
                                          .pVertexInputState = &input,
                                          .pInputAssemblyState = &assembly,
                                          .pViewportState = &view,
                                          .pRasterizationState = &raster,
                                          .pMultisampleState = &samples,
                                          .pDepthStencilState = &depth,
                                          .pColorBlendState = &blend,
                                          .layout = layout,
                                          .renderPass = pass};
  VkPipeline pipeline{};
  check(vkCreateGraphicsPipelines(device.handle(), VK_NULL_HANDLE, 1, &info, nullptr, &pipeline),
        "create the graphics pipeline");
  device.own(pipeline, vkDestroyPipeline);
  return pipeline;
}

shale::Image read_back(Device& device, VkImage source, VkExtent2D size) {
  const std::size_t row_size = size.width * sizeof(shale::Image::Pixel);
  const Buffer pixels = device.make_buffer(row_size * size.height);
  device.run([&](VkCommandBuffer commands) {
    const VkBufferImageCopy whole{.imageSubresource = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 0, 1},
                                  .imageExtent = {size.width, size.height, 1}};
    vkCmdCopyImageToBuffer(commands, source, VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL, pixels.handle, 1,
                           &whole);
  });
  // A Vulkan framebuffer starts with its top row, and an Image with its bottom one.
  shale::Image image(static_cast<int>(size.width), static_cast<int>(size.height));
  for (std::size_t row = 0; row < size.height; ++row) {
    std::memcpy(image.data() + (size.height - 1 - row) * size.width, &pixels.bytes[row * row_size],
                row_size);
  }
  return image;
}

}  // namespace

void dispatch(Device& device, const shale::Shader& kernel, std::uint32_t invocations,
              const NamedBuffers& buffers) {
  const Bindings bindings = make_bindings(device, {kernel.layout()}, buffers);
  const VkComputePipelineCreateInfo info{
      .sType = VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO,
      .stage = stage_of(device, kernel, VK_SHADER_STAGE_COMPUTE_BIT),
      .layout = bindings.pipeline_layout};
  VkPipeline pipeline{};
  check(vkCreateComputePipelines(device.handle(), VK_NULL_HANDLE, 1, &info, nullptr, &pipeline),
        "create the compute pipeline");
  device.own(pipeline, vkDestroyPipeline);
  device.run([&](VkCommandBuffer commands) {
    vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_COMPUTE, pipeline);
    bindings.bind(commands, VK_PIPELINE_BIND_POINT_COMPUTE);
    const unsigned group = kernel.layout().group_size[0];
    vkCmdDispatch(commands, (invocations + group - 1) / group, 1, 1);
  });
}

shale::Image draw(Device& device, const shale::ShaderPair& shaders, const Mesh& mesh,
                  VkExtent2D size, shale::Image::Pixel background) {
  const Bindings bindings =
      make_bindings(device, {shaders.vertex.layout(), shaders.fragment.layout()});
  VkRenderPass pass = make_render_pass(device);
  VkPipeline pipeline = make_pipeline(device, shaders, mesh, size, bindings.pipeline_layout, pass);
  const Picture colour = device.make_picture(
      size, colour_format, VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT | VK_IMAGE_USAGE_TRANSFER_SRC_BIT);
  const Picture depth =
      device.make_picture(size, depth_format, VK_IMAGE_USAGE_DEPTH_STENCIL_ATTACHMENT_BIT);
  const VkImageView views[] = {colour.view, depth.view};
  const VkClearValue clears[] = {
      {.color = {{background[0], background[1], background[2], background[3]}}},
      {.depthStencil = {1, 0}}};
  const VkRenderPassBeginInfo begin{
      .sType = VK_STRUCTURE_TYPE_RENDER_PASS_BEGIN_INFO,
      .renderPass = pass,
      .framebuffer = device.make(vkCreateFramebuffer, vkDestroyFramebuffer,
                                 {.sType = VK_STRUCTURE_TYPE_FRAMEBUFFER_CREATE_INFO,
                                  .renderPass = pass,
                                  .attachmentCount = 2,
                                  .pAttachments = views,
                                  .width = size.width,
                                  .height = size.height,
                                  .layers = 1}),
      .renderArea = {.extent = size},
      .clearValueCount = 2,
      .pClearValues = clears};
  device.run([&](VkCommandBuffer commands) {
    vkCmdBeginRenderPass(commands, &begin, VK_SUBPASS_CONTENTS_INLINE);
    vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_GRAPHICS, pipeline);
    bindings.bind(commands, VK_PIPELINE_BIND_POINT_GRAPHICS);
    const VkDeviceSize start = 0;
    vkCmdBindVertexBuffers(commands, 0, 1, &mesh.vertices.handle, &start);
    vkCmdBindIndexBuffer(commands, mesh.indices.handle, 0, VK_INDEX_TYPE_UINT32);
    const std::size_t count = mesh.indices.bytes.size() / sizeof(std::uint32_t);
    vkCmdDrawIndexed(commands, static_cast<std::uint32_t>(count), 1, 0, 0, 0);
    vkCmdEndRenderPass(commands);
  });
  return read_back(device, colour.image, size);
}

}  // namespace vulkan
