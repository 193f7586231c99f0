#include "renderer/renderer.hpp"

#include "vulkan/descriptors.hpp"

namespace renderer {
namespace {

constexpr VkShaderStageFlags fragment_stage = VK_SHADER_STAGE_FRAGMENT_BIT;
constexpr VkShaderStageFlags both_stages = VK_SHADER_STAGE_VERTEX_BIT | fragment_stage;
constexpr VkPushConstantRange push_constants{both_stages, 0, sizeof(Draw)};
constexpr VkSpecializationMapEntry sun_count{.constantID = 7, .size = sizeof(Scene::sun_count)};
constexpr VkVertexInputAttributeDescription attributes[] = {
    {0, 0, VK_FORMAT_R32G32B32_SFLOAT, offsetof(Vertex, position)},
    {1, 0, VK_FORMAT_R32G32B32_SFLOAT, offsetof(Vertex, normal)},
    {2, 0, VK_FORMAT_R32G32_SFLOAT, offsetof(Vertex, uv)}};

vulkan::Buffer buffer_of(vulkan::Device& device, const auto& elements) {
  return device.make_buffer(std::as_bytes(std::span(elements)));
}

vulkan::DescriptorSet frame_set(vulkan::Device& device, const Scene& scene) {
  const auto whole = [&](const auto& elements) {
    return VkDescriptorBufferInfo{buffer_of(device, elements).handle, 0, VK_WHOLE_SIZE};
  };
  return {{0, {VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER, both_stages, whole(std::array{scene.frame})}},
          {1, {VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, fragment_stage, whole(scene.lights)}}};
}

vulkan::DescriptorSet material_set(vulkan::Device& device, const Scene& scene) {
  const auto texture = [&](const shale::Image& image) {
    return vulkan::Descriptor{.type = VK_DESCRIPTOR_TYPE_SAMPLED_IMAGE,
                              .stages = fragment_stage,
                              .image = vulkan::upload(device, image)};
  };
  const auto sampler = [&](shale::Filter filter) {
    return vulkan::Descriptor{.type = VK_DESCRIPTOR_TYPE_SAMPLER,
                              .stages = fragment_stage,
                              .image = {vulkan::make_sampler(device, {filter})}};
  };
  return {{0, texture(scene.albedo)},
          {1, texture(scene.mask)},
          {4, sampler(shale::Filter::linear)},
          {5, sampler(shale::Filter::nearest)}};
}

}  // namespace

Renderer::Renderer(vulkan::Device& device, VkExtent2D size, Scene scene)
    : device_(device),
      scene_(std::move(scene)),
      canvas_(device, size),
      vertices_(buffer_of(device, scene_.vertices)),
      indices_(buffer_of(device, scene_.indices)) {
  const vulkan::DescriptorSet sets[] = {frame_set(device, scene_), material_set(device, scene_)};
  VkDescriptorSetLayout layouts[std::size(sets)];
  for (std::size_t i = 0; i < std::size(sets); ++i) {
    layouts[i] = vulkan::make_set_layout(device, sets[i]);
    sets_[i] = vulkan::make_set(device, layouts[i], sets[i]);
  }
  layout_ = device.make(vkCreatePipelineLayout, vkDestroyPipelineLayout,
                        {.sType = VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO,
                         .setLayoutCount = std::size(layouts),
                         .pSetLayouts = layouts,
                         .pushConstantRangeCount = 1,
                         .pPushConstantRanges = &push_constants});
}

VkPipeline Renderer::make_pipeline(const Material& material) const {
  const VkSpecializationInfo constants{1, &sun_count, sun_count.size, &scene_.sun_count};
  VkPipelineShaderStageCreateInfo stages[] = {
      vulkan::stage_of(device_, material.vertex, VK_SHADER_STAGE_VERTEX_BIT),
      vulkan::stage_of(device_, material.fragment, VK_SHADER_STAGE_FRAGMENT_BIT)};
  stages[1].pSpecializationInfo = &constants;
  return canvas_.make_pipeline(stages, sizeof(Vertex), attributes, layout_);
}

shale::Image Renderer::draw(const Material& material) const {
  VkPipeline pipeline = make_pipeline(material);
  const glm::vec3 sky = sqrt(scene_.frame.fog.colour);
  return canvas_.draw({sky.r, sky.g, sky.b, 1}, [&](VkCommandBuffer commands) {
    vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_GRAPHICS, pipeline);
    vkCmdBindDescriptorSets(commands, VK_PIPELINE_BIND_POINT_GRAPHICS, layout_, 0,
                            static_cast<std::uint32_t>(sets_.size()), sets_.data(), 0, nullptr);
    for (const Draw& draw : scene_.draws) {
      vkCmdPushConstants(commands, layout_, both_stages, 0, sizeof draw, &draw);
      vulkan::draw_indexed(commands, vertices_, indices_);
    }
  });
}

}  // namespace renderer
