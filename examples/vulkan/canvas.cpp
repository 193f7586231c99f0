#include "vulkan/canvas.hpp"

#include <cstring>

namespace vulkan {
namespace {

constexpr VkFormat colour_format = VK_FORMAT_R32G32B32A32_SFLOAT;
constexpr VkFormat depth_format = VK_FORMAT_D32_SFLOAT;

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

}  // namespace

VkPipelineShaderStageCreateInfo stage_of(Device& device, std::span<const std::uint32_t> spirv,
                                         VkShaderStageFlagBits stage) {
  return {.sType = VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO,
          .stage = stage,
          .module = device.make(vkCreateShaderModule, vkDestroyShaderModule,
                                {.sType = VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO,
                                 .codeSize = spirv.size_bytes(),
                                 .pCode = spirv.data()}),
          .pName = "main"};
}

void draw_indexed(VkCommandBuffer commands, const Buffer& vertices, const Buffer& indices) {
  const VkDeviceSize start = 0;
  vkCmdBindVertexBuffers(commands, 0, 1, &vertices.handle, &start);
  vkCmdBindIndexBuffer(commands, indices.handle, 0, VK_INDEX_TYPE_UINT32);
  const std::size_t count = indices.bytes.size() / sizeof(std::uint32_t);
  vkCmdDrawIndexed(commands, static_cast<std::uint32_t>(count), 1, 0, 0, 0);
}

Canvas::Canvas(Device& device, VkExtent2D size)
    : device_(device),
      size_(size),
      pass_(make_render_pass(device)),
      colour_(device.make_picture(
          size, colour_format,
          VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT | VK_IMAGE_USAGE_TRANSFER_SRC_BIT)),
      pixels_(device.make_buffer(sizeof(shale::Image::Pixel) * size.width * size.height)) {
  const Picture depth =
      device.make_picture(size, depth_format, VK_IMAGE_USAGE_DEPTH_STENCIL_ATTACHMENT_BIT);
  const VkImageView views[] = {colour_.view, depth.view};
  framebuffer_ = device.make(vkCreateFramebuffer, vkDestroyFramebuffer,
                             {.sType = VK_STRUCTURE_TYPE_FRAMEBUFFER_CREATE_INFO,
                              .renderPass = pass_,
                              .attachmentCount = 2,
                              .pAttachments = views,
                              .width = size.width,
                              .height = size.height,
                              .layers = 1});
}

VkPipeline Canvas::make_pipeline(std::span<const VkPipelineShaderStageCreateInfo> stages,
                                 std::uint32_t stride,
                                 std::span<const VkVertexInputAttributeDescription> attributes,
                                 VkPipelineLayout layout) const {
  const VkVertexInputBindingDescription stream{.stride = stride};
  const VkPipelineVertexInputStateCreateInfo input{
      .sType = VK_STRUCTURE_TYPE_PIPELINE_VERTEX_INPUT_STATE_CREATE_INFO,
      .vertexBindingDescriptionCount = 1,
      .pVertexBindingDescriptions = &stream,
      .vertexAttributeDescriptionCount = static_cast<std::uint32_t>(attributes.size()),
      .pVertexAttributeDescriptions = attributes.data()};
  const VkPipelineInputAssemblyStateCreateInfo assembly{
      .sType = VK_STRUCTURE_TYPE_PIPELINE_INPUT_ASSEMBLY_STATE_CREATE_INFO,
      .topology = VK_PRIMITIVE_TOPOLOGY_TRIANGLE_LIST};
  const VkViewport viewport{0, 0, static_cast<float>(size_.width), static_cast<float>(size_.height),
                            0, 1};
  const VkRect2D scissor{.extent = size_};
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
                                          .stageCount = static_cast<std::uint32_t>(stages.size()),
                                          .pStages = stages.data(),
                                          .pVertexInputState = &input,
                                          .pInputAssemblyState = &assembly,
                                          .pViewportState = &view,
                                          .pRasterizationState = &raster,
                                          .pMultisampleState = &samples,
                                          .pDepthStencilState = &depth,
                                          .pColorBlendState = &blend,
                                          .layout = layout,
                                          .renderPass = pass_};
  VkPipeline pipeline{};
  check(vkCreateGraphicsPipelines(device_.handle(), VK_NULL_HANDLE, 1, &info, nullptr, &pipeline),
        "create the graphics pipeline");
  device_.own(pipeline, vkDestroyPipeline);
  return pipeline;
}

shale::Image Canvas::draw(shale::Image::Pixel background,
                          const std::function<void(VkCommandBuffer)>& record) const {
  const VkClearValue clears[] = {
      {.color = {{background[0], background[1], background[2], background[3]}}},
      {.depthStencil = {1, 0}}};
  const VkRenderPassBeginInfo begin{.sType = VK_STRUCTURE_TYPE_RENDER_PASS_BEGIN_INFO,
                                    .renderPass = pass_,
                                    .framebuffer = framebuffer_,
                                    .renderArea = {.extent = size_},
                                    .clearValueCount = 2,
                                    .pClearValues = clears};
  device_.run([&](VkCommandBuffer commands) {
    vkCmdBeginRenderPass(commands, &begin, VK_SUBPASS_CONTENTS_INLINE);
    record(commands);
    vkCmdEndRenderPass(commands);
  });
  return read_back();
}

shale::Image Canvas::read_back() const {
  const std::size_t row_size = size_.width * sizeof(shale::Image::Pixel);
  device_.run([&](VkCommandBuffer commands) {
    const VkBufferImageCopy whole{.imageSubresource = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 0, 1},
                                  .imageExtent = {size_.width, size_.height, 1}};
    vkCmdCopyImageToBuffer(commands, colour_.image, VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL,
                           pixels_.handle, 1, &whole);
  });
  // A Vulkan framebuffer starts with its top row, and an Image with its bottom one.
  shale::Image image(static_cast<int>(size_.width), static_cast<int>(size_.height));
  for (std::size_t row = 0; row < size_.height; ++row) {
    std::memcpy(image.data() + (size_.height - 1 - row) * size_.width,
                &pixels_.bytes[row * row_size], row_size);
  }
  return image;
}

}  // namespace vulkan
