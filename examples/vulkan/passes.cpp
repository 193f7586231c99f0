#include "vulkan/passes.hpp"

#include "vulkan/canvas.hpp"

namespace vulkan {
namespace {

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

}  // namespace

void dispatch(Device& device, const shale::Shader& kernel, std::uint32_t invocations,
              const NamedBuffers& buffers) {
  const Bindings bindings = make_bindings(device, {kernel.layout()}, buffers);
  const VkComputePipelineCreateInfo info{
      .sType = VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO,
      .stage = stage_of(device, kernel.words(), VK_SHADER_STAGE_COMPUTE_BIT),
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
  const Canvas canvas(device, size);
  const VkPipelineShaderStageCreateInfo stages[] = {
      stage_of(device, shaders.vertex.words(), VK_SHADER_STAGE_VERTEX_BIT),
      stage_of(device, shaders.fragment.words(), VK_SHADER_STAGE_FRAGMENT_BIT)};
  VkPipeline pipeline =
      canvas.make_pipeline(stages, offset_of(mesh, mesh.inputs.size()),
                           attributes_of(shaders.vertex.layout(), mesh), bindings.pipeline_layout);
  return canvas.draw(background, [&](VkCommandBuffer commands) {
    vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_GRAPHICS, pipeline);
    bindings.bind(commands, VK_PIPELINE_BIND_POINT_GRAPHICS);
    draw_indexed(commands, mesh.vertices, mesh.indices);
  });
}

}  // namespace vulkan
