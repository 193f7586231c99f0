// Nothing is flipped. Clip y = -1 is then the first row, as in OpenGL, which leaves two
// differences: winding, which the pipeline reverses, and the direction of point_coord().y().
#include <cstring>
#include <memory>

#include "runners/transfer.hpp"
#include "runners/vulkan_bindings.hpp"
#include "runners/vulkan_pipelines.hpp"
#include "runners/vulkan_textures.hpp"

namespace shale::test::vk {
namespace {

VkPrimitiveTopology topology_of(gl::Primitive primitive) {
  switch (primitive) {
    case gl::Primitive::triangles: return VK_PRIMITIVE_TOPOLOGY_TRIANGLE_LIST;
    case gl::Primitive::triangle_strip: return VK_PRIMITIVE_TOPOLOGY_TRIANGLE_STRIP;
    case gl::Primitive::lines: return VK_PRIMITIVE_TOPOLOGY_LINE_LIST;
    case gl::Primitive::points: return VK_PRIMITIVE_TOPOLOGY_POINT_LIST;
  }
  throw DriverError("unknown primitive");
}

VkFormat column_format(ValueType type) {
  constexpr VkFormat floats[] = {VK_FORMAT_R32_SFLOAT, VK_FORMAT_R32G32_SFLOAT,
                                 VK_FORMAT_R32G32B32_SFLOAT, VK_FORMAT_R32G32B32A32_SFLOAT};
  constexpr VkFormat ints[] = {VK_FORMAT_R32_SINT, VK_FORMAT_R32G32_SINT, VK_FORMAT_R32G32B32_SINT,
                               VK_FORMAT_R32G32B32A32_SINT};
  constexpr VkFormat uints[] = {VK_FORMAT_R32_UINT, VK_FORMAT_R32G32_UINT, VK_FORMAT_R32G32B32_UINT,
                                VK_FORMAT_R32G32B32A32_UINT};
  if (type.scalar == ScalarType::f32) return floats[type.rows - 1];
  return (type.scalar == ScalarType::i32 ? ints : uints)[type.rows - 1];
}

/// A multisampled texture that was given no texels has one sample, which Vulkan does not allow.
VkSampleCountFlagBits samples_for(std::uint32_t on_host) {
  return on_host == 1 ? VK_SAMPLE_COUNT_4_BIT : static_cast<VkSampleCountFlagBits>(on_host);
}

/// Some samples of a picture that is in `VK_IMAGE_LAYOUT_COLOR_ATTACHMENT_OPTIMAL`.
struct Samples {
  Picture picture;
  VkSampleCountFlagBits count;
  VkSampleMask mask;
};

struct StagePair {
  StageCode vertex, fragment;
};

StagePair compile_stages(const Draw& draw, const Route& route) {
  const ShaderPair shaders =
      compile(*draw.vertex, draw.fragment, Target::spirv_vulkan, draw.options);
  return {route(shaders.vertex, {}), route(shaders.fragment, {})};
}

class LoadedDraw {
 public:
  LoadedDraw(Device& device, const Draw& draw, StagePair shaders, std::optional<Samples> onto = {})
      : draw_(draw),
        size_{u32(draw.width), u32(draw.height)},
        shaders_(std::move(shaders)),
        onto_(onto),
        colours_(u32(colour_count(shaders_.fragment.layout))),
        scope_(device),
        bindings_(scope_, {shaders_.vertex.layout, shaders_.fragment.layout}) {
    upload_attributes();
    make_pass();
    specialize();
  }

  void render() {
    specialize();
    Scope scope(scope_.device);
    const Uploads uploads(scope, bindings_);
    VkFramebuffer framebuffer = make_framebuffer(scope, uploads);
    scope.device.submit([&](VkCommandBuffer commands) {
      uploads.bind(commands, VK_PIPELINE_BIND_POINT_GRAPHICS);
      record_pass(commands, framebuffer);
    });
    uploads.read_back();
  }

  Frame draw() {
    render();
    Scope scope(scope_.device);
    std::vector<std::span<const std::byte>> pixels;
    scope.device.submit([&](VkCommandBuffer commands) {
      for (const Picture& picture : attachments_) {
        change_layout(commands, picture, layout_in_pass(picture),
                      VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL);
        pixels.push_back(scope.download(commands, picture));
      }
    });
    Frame frame;
    for (std::uint32_t i = 0; i < colours_; ++i) {
      frame.colours.push_back(
          colour_from(pixels[i], draw_, shaders_.fragment.layout, static_cast<int>(i)));
    }
    if (draw_.depth) {
      frame.depths.resize(pixels.back().size() / sizeof(float));
      std::memcpy(frame.depths.data(), pixels.back().data(), pixels.back().size());
    }
    return frame;
  }

 private:
  static VkImageLayout layout_in_pass(const Picture& picture) {
    return picture.whole.aspectMask == VK_IMAGE_ASPECT_DEPTH_BIT
               ? VK_IMAGE_LAYOUT_DEPTH_STENCIL_ATTACHMENT_OPTIMAL
               : VK_IMAGE_LAYOUT_COLOR_ATTACHMENT_OPTIMAL;
  }

  void upload_attributes() {
    for (const Layout::Variable& input : shaders_.vertex.layout.inputs) {
      const Attribute& attribute = draw_.geometry.attributes.at(u32(input.index));
      const std::vector<std::uint32_t> words = to_words(attribute.numbers, input.type.scalar);
      const std::uint32_t stream = u32(streams_.size());
      vertex_buffers_.push_back(scope_.make_buffer(std::as_bytes(std::span(words))).handle);
      streams_.push_back({stream, 4 * input.type.components(),
                          attribute.rate == gl::Rate::per_vertex ? VK_VERTEX_INPUT_RATE_VERTEX
                                                                 : VK_VERTEX_INPUT_RATE_INSTANCE});
      for (std::uint32_t column = 0; column < input.type.columns; ++column) {
        columns_.push_back({u32(input.location) + column, stream, column_format(input.type),
                            4 * column * input.type.rows});
      }
    }
  }

  [[nodiscard]] VkSampleCountFlagBits sample_count() const {
    return onto_ ? onto_->count : VK_SAMPLE_COUNT_1_BIT;
  }

  /// The colours, the depth if there is one, and then the input attachments by their numbers.
  void make_pass() {
    std::vector<VkAttachmentDescription> descriptions;
    std::vector<VkAttachmentReference> references;
    const auto describe = [&](VkFormat format, VkImageLayout layout, bool is_kept) {
      descriptions.push_back(
          {.format = format,
           .samples = sample_count(),
           .loadOp = is_kept ? VK_ATTACHMENT_LOAD_OP_LOAD : VK_ATTACHMENT_LOAD_OP_CLEAR,
           .stencilLoadOp = VK_ATTACHMENT_LOAD_OP_DONT_CARE,
           .stencilStoreOp = VK_ATTACHMENT_STORE_OP_DONT_CARE,
           .initialLayout = is_kept ? layout : VK_IMAGE_LAYOUT_UNDEFINED,
           .finalLayout = layout});
      return VkAttachmentReference{u32(descriptions.size() - 1), layout};
    };
    const auto attach = [&](VkFormat format, VkImageUsageFlags usage) {
      const Picture& picture = attachments_.emplace_back(
          onto_ ? onto_->picture
                : scope_.make_picture({.imageType = VK_IMAGE_TYPE_2D,
                                       .format = format,
                                       .extent = {size_.width, size_.height, 1},
                                       .mipLevels = 1,
                                       .arrayLayers = 1,
                                       .usage = usage | VK_IMAGE_USAGE_TRANSFER_SRC_BIT},
                                      VK_IMAGE_VIEW_TYPE_2D));
      references.push_back(describe(format, layout_in_pass(picture), onto_.has_value()));
    };
    for (std::uint32_t i = 0; i < colours_; ++i)
      attach(colour_format, VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT);
    if (draw_.depth) attach(depth_format, VK_IMAGE_USAGE_DEPTH_STENCIL_ATTACHMENT_BIT);
    std::map<int, detail::TextureData*> sources;
    for (const Layout::TextureEntry& entry : shaders_.fragment.layout.textures) {
      if (entry.attachment >= 0) sources[entry.attachment] = &entry.source.shale_data()->holder();
    }
    std::vector<VkAttachmentReference> inputs;
    for (const auto& [number, source] : sources) {
      inputs.resize(u32(number), {VK_ATTACHMENT_UNUSED});
      inputs.push_back(describe(sampled_format(detail::image_type(source->kind)),
                                VK_IMAGE_LAYOUT_SHADER_READ_ONLY_OPTIMAL, true));
      descriptions.back().samples = detail::image_type(source->kind).is_multisampled
                                        ? samples_for(u32(source->samples))
                                        : VK_SAMPLE_COUNT_1_BIT;
    }
    std::vector<VkAttachmentReference> written(colours_, {VK_ATTACHMENT_UNUSED});
    for (const Layout::Variable& output : shaders_.fragment.layout.outputs)
      written[u32(output.location)] = references[u32(output.location)];
    const VkSubpassDescription subpass{
        .inputAttachmentCount = u32(inputs.size()),
        .pInputAttachments = inputs.data(),
        .colorAttachmentCount = colours_,
        .pColorAttachments = written.data(),
        .pDepthStencilAttachment = draw_.depth ? &references.back() : nullptr};
    pass_ = scope_.make(vkCreateRenderPass, vkDestroyRenderPass,
                        {.sType = VK_STRUCTURE_TYPE_RENDER_PASS_CREATE_INFO,
                         .attachmentCount = u32(descriptions.size()),
                         .pAttachments = descriptions.data(),
                         .subpassCount = 1,
                         .pSubpasses = &subpass});
  }

  VkFramebuffer make_framebuffer(Scope& scope, const Uploads& uploads) const {
    std::vector<VkImageView> views;
    views.reserve(attachments_.size() + uploads.input_attachments.size());
    for (const Picture& picture : attachments_) views.push_back(picture.view);
    for (const auto& [number, picture] : uploads.input_attachments) views.push_back(picture.view);
    return scope.make(vkCreateFramebuffer, vkDestroyFramebuffer,
                      {.sType = VK_STRUCTURE_TYPE_FRAMEBUFFER_CREATE_INFO,
                       .renderPass = pass_,
                       .attachmentCount = u32(views.size()),
                       .pAttachments = views.data(),
                       .width = size_.width,
                       .height = size_.height,
                       .layers = 1});
  }

  /// The shaders are compiled once, and it is the driver that applies a constant's new value.
  void specialize() {
    const std::array values{constant_values(shaders_.vertex.layout),
                            constant_values(shaders_.fragment.layout)};
    if (pipeline_ != VK_NULL_HANDLE && values == constants_) return;
    make_pipeline();
    constants_ = values;
  }

  void make_pipeline() {
    const ShaderStage vertex(scope_, shaders_.vertex), fragment(scope_, shaders_.fragment);
    const VkPipelineShaderStageCreateInfo stages[] = {vertex.info, fragment.info};
    const VkPipelineVertexInputStateCreateInfo input{
        .sType = VK_STRUCTURE_TYPE_PIPELINE_VERTEX_INPUT_STATE_CREATE_INFO,
        .vertexBindingDescriptionCount = u32(streams_.size()),
        .pVertexBindingDescriptions = streams_.data(),
        .vertexAttributeDescriptionCount = u32(columns_.size()),
        .pVertexAttributeDescriptions = columns_.data()};
    const VkPipelineInputAssemblyStateCreateInfo assembly{
        .sType = VK_STRUCTURE_TYPE_PIPELINE_INPUT_ASSEMBLY_STATE_CREATE_INFO,
        .topology = topology_of(draw_.geometry.primitive)};
    const VkViewport viewport{.width = static_cast<float>(size_.width),
                              .height = static_cast<float>(size_.height),
                              .maxDepth = 1};
    const VkRect2D scissor{.extent = size_};
    const VkPipelineViewportDepthClipControlCreateInfoEXT depth_range{
        .sType = VK_STRUCTURE_TYPE_PIPELINE_VIEWPORT_DEPTH_CLIP_CONTROL_CREATE_INFO_EXT,
        .negativeOneToOne = VK_TRUE};
    const VkPipelineViewportStateCreateInfo view{
        .sType = VK_STRUCTURE_TYPE_PIPELINE_VIEWPORT_STATE_CREATE_INFO,
        .pNext = &depth_range,
        .viewportCount = 1,
        .pViewports = &viewport,
        .scissorCount = 1,
        .pScissors = &scissor};
    const VkPipelineRasterizationProvokingVertexStateCreateInfoEXT provoking{
        .sType = VK_STRUCTURE_TYPE_PIPELINE_RASTERIZATION_PROVOKING_VERTEX_STATE_CREATE_INFO_EXT,
        .provokingVertexMode = VK_PROVOKING_VERTEX_MODE_LAST_VERTEX_EXT};
    const VkPipelineRasterizationStateCreateInfo raster{
        .sType = VK_STRUCTURE_TYPE_PIPELINE_RASTERIZATION_STATE_CREATE_INFO,
        .pNext = &provoking,
        .frontFace = VK_FRONT_FACE_CLOCKWISE,
        .lineWidth = 1};
    const VkPipelineMultisampleStateCreateInfo samples{
        .sType = VK_STRUCTURE_TYPE_PIPELINE_MULTISAMPLE_STATE_CREATE_INFO,
        .rasterizationSamples = sample_count(),
        .pSampleMask = onto_ ? &onto_->mask : nullptr};
    // It has no effect on a pass without a depth.
    const VkPipelineDepthStencilStateCreateInfo depth{
        .sType = VK_STRUCTURE_TYPE_PIPELINE_DEPTH_STENCIL_STATE_CREATE_INFO,
        .depthTestEnable = VK_TRUE,
        .depthWriteEnable = VK_TRUE,
        .depthCompareOp = VK_COMPARE_OP_LESS};
    const std::vector<VkPipelineColorBlendAttachmentState> replace(colours_,
                                                                   {.colorWriteMask = 0xF});
    const VkPipelineColorBlendStateCreateInfo blend{
        .sType = VK_STRUCTURE_TYPE_PIPELINE_COLOR_BLEND_STATE_CREATE_INFO,
        .attachmentCount = colours_,
        .pAttachments = replace.data()};
    const VkGraphicsPipelineCreateInfo info{
        .sType = VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_CREATE_INFO,
        .stageCount = u32(std::size(stages)),
        .pStages = stages,
        .pVertexInputState = &input,
        .pInputAssemblyState = &assembly,
        .pViewportState = &view,
        .pRasterizationState = &raster,
        .pMultisampleState = &samples,
        .pDepthStencilState = &depth,
        .pColorBlendState = &blend,
        .layout = bindings_.pipeline_layout(),
        .renderPass = pass_};
    const VkResult result = vkCreateGraphicsPipelines(scope_.device.handle(), VK_NULL_HANDLE, 1,
                                                      &info, nullptr, &pipeline_);
    scope_.own(result, pipeline_, vkDestroyPipeline);
  }

  void record_pass(VkCommandBuffer commands, VkFramebuffer framebuffer) const {
    std::vector<VkClearValue> clears(colours_);
    if (draw_.depth) clears.push_back({.depthStencil = {*draw_.depth, 0}});
    const VkRenderPassBeginInfo begin{.sType = VK_STRUCTURE_TYPE_RENDER_PASS_BEGIN_INFO,
                                      .renderPass = pass_,
                                      .framebuffer = framebuffer,
                                      .renderArea = {.extent = size_},
                                      .clearValueCount = u32(clears.size()),
                                      .pClearValues = clears.data()};
    vkCmdBeginRenderPass(commands, &begin, VK_SUBPASS_CONTENTS_INLINE);
    vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_GRAPHICS, pipeline_);
    const VkDeviceSize start = 0;
    for (std::uint32_t i = 0; i < vertex_buffers_.size(); ++i)
      vkCmdBindVertexBuffers(commands, i, 1, &vertex_buffers_[i], &start);
    vkCmdDraw(commands, draw_.geometry.vertices, draw_.geometry.instances, 0, 0);
    vkCmdEndRenderPass(commands);
  }

  Draw draw_;
  VkExtent2D size_;
  StagePair shaders_;
  std::optional<Samples> onto_;
  std::uint32_t colours_;
  Scope scope_;
  Bindings bindings_;
  std::vector<VkBuffer> vertex_buffers_;
  std::vector<VkVertexInputBindingDescription> streams_;
  std::vector<VkVertexInputAttributeDescription> columns_;
  std::vector<Picture> attachments_;
  VkRenderPass pass_{};
  std::array<std::vector<std::uint32_t>, 2> constants_;
  VkPipeline pipeline_{};
};

}  // namespace

Runner::Redraw load_draw(Driver& driver, const Route& route, const Draw& draw) {
  const StagePair shaders = compile_stages(draw, route);
  Device& device = driver.device_for(std::array{shaders.vertex.layout, shaders.fragment.layout});
  return [loaded = std::make_shared<LoadedDraw>(device, draw, shaders)] { return loaded->draw(); };
}

Picture draw_samples(Scope& scope, const std::vector<Image>& samples) {
  const VkSampleCountFlagBits count = samples_for(u32(samples.size()));
  const Texture2D source{"source", samples[0]};
  const Draw draw = covering_the_picture(
      {fragment_shader([&] { return texelFetch(source, IVec2(frag_coord().xy()), 0); }),
       source.width(), source.height()});
  const StagePair shaders = compile_stages(draw, directly);
  const Picture picture = scope.make_picture(
      {.imageType = VK_IMAGE_TYPE_2D,
       .format = colour_format,
       .extent = {u32(draw.width), u32(draw.height), 1},
       .mipLevels = 1,
       .arrayLayers = 1,
       .samples = count,
       .usage = VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT | VK_IMAGE_USAGE_SAMPLED_BIT |
                VK_IMAGE_USAGE_INPUT_ATTACHMENT_BIT},
      VK_IMAGE_VIEW_TYPE_2D);
  const auto change = [&](VkImageLayout from, VkImageLayout to) {
    scope.device.submit(
        [&](VkCommandBuffer commands) { change_layout(commands, picture, from, to); });
  };
  change(VK_IMAGE_LAYOUT_UNDEFINED, VK_IMAGE_LAYOUT_COLOR_ATTACHMENT_OPTIMAL);
  for (std::size_t i = 0; i < samples.size(); ++i) {
    source.update(samples[i]);
    LoadedDraw(scope.device, draw, shaders, Samples{picture, count, ~0U << i}).render();
  }
  change(VK_IMAGE_LAYOUT_COLOR_ATTACHMENT_OPTIMAL, VK_IMAGE_LAYOUT_SHADER_READ_ONLY_OPTIMAL);
  return picture;
}

}  // namespace shale::test::vk
