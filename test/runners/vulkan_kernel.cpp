#include <algorithm>
#include <cstring>

#include "runners/vulkan_bindings.hpp"
#include "runners/vulkan_pipelines.hpp"

namespace shale::test::vk {
namespace {

/// A value argument is a uniform that the program did not declare, named after its parameter. One
/// that the kernel does not read is not in the layout.
void set_value_argument(const Program& kernel, const Layout& layout, std::size_t index,
                        double number) {
  std::string name = kernel.inputs().at(index).name;
  if (name.empty()) name = "argument" + std::to_string(index);
  const std::vector<UniformInfo> declared = kernel.uniforms();
  for (const Layout::UniformEntry& uniform : layout.uniforms) {
    if (uniform.name == name && std::ranges::count(declared, uniform.source) == 0)
      uniform.source.set({number});
  }
}

VkPipeline make_compute_pipeline(Scope& scope, const Shader& shader, const Bindings& bindings) {
  const VkComputePipelineCreateInfo info{.sType = VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO,
                                         .stage = stage_of(scope, shader),
                                         .layout = bindings.pipeline_layout()};
  VkPipeline pipeline{};
  const VkResult result =
      vkCreateComputePipelines(scope.device.handle(), VK_NULL_HANDLE, 1, &info, nullptr, &pipeline);
  return scope.own(result, pipeline, vkDestroyPipeline);
}

void read_back(Scope& scope, const StorageImage& stored) {
  std::span<const std::byte> texels;
  scope.device.submit([&](VkCommandBuffer commands) {
    change_layout(commands, stored.picture, VK_IMAGE_LAYOUT_GENERAL,
                  VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL);
    texels = scope.download(commands, stored.picture);
  });
  Image image(stored.texture.width(), stored.texture.height());
  std::memcpy(image.data(), texels.data(), texels.size());
  stored.texture.update(image);
}

}  // namespace

void launch_kernel(Device& device, const Launch& launch,
                   const std::vector<LaunchArgument>& arguments) {
  const Shader shader = compile(launch.kernel, Target::spirv_vulkan, launch.options);
  const Layout& layout = shader.layout();
  Scope scope(device);
  std::map<std::byte*, Buffer> copies;
  ParameterBuffers buffers;
  for (std::size_t i = 0; i < arguments.size(); ++i) {
    if (const auto* host = std::get_if<HostBuffer>(&arguments[i])) {
      Buffer& copy = copies[host->bytes.data()];
      if (copy.handle == VK_NULL_HANDLE) copy = scope.make_buffer(host->bytes);
      buffers[static_cast<int>(i)] = copy;
    } else {
      set_value_argument(launch.kernel, layout, i, std::get<double>(arguments[i]));
    }
  }
  const Bindings bindings(scope, {layout});
  VkPipeline pipeline = make_compute_pipeline(scope, shader, bindings);
  const auto groups = [&](std::size_t axis) {
    return u32((launch.extent.size[axis] + layout.group_size[axis] - 1) / layout.group_size[axis]);
  };
  std::vector<StorageImage> images;
  device.submit([&](VkCommandBuffer commands) {
    vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_COMPUTE, pipeline);
    images = bindings.bind(scope, commands, VK_PIPELINE_BIND_POINT_COMPUTE, buffers);
    vkCmdDispatch(commands, groups(0), groups(1), groups(2));
  });
  for (const auto& [host, copy] : copies) std::ranges::copy(copy.bytes, host);
  for (const StorageImage& image : images) read_back(scope, image);
}

}  // namespace shale::test::vk
