#include <algorithm>

#include "runners/transfer.hpp"
#include "runners/vulkan_bindings.hpp"
#include "runners/vulkan_pipelines.hpp"

namespace shale::test::vk {
namespace {

VkPipeline make_compute_pipeline(Scope& scope, const StageCode& code, const Bindings& bindings) {
  const ShaderStage stage(scope, code);
  const VkComputePipelineCreateInfo info{.sType = VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO,
                                         .stage = stage.info,
                                         .layout = bindings.pipeline_layout()};
  VkPipeline pipeline{};
  const VkResult result =
      vkCreateComputePipelines(scope.device.handle(), VK_NULL_HANDLE, 1, &info, nullptr, &pipeline);
  return scope.own(result, pipeline, vkDestroyPipeline);
}

}  // namespace

void launch_kernel(Driver& driver, const Route& route, const Launch& launch,
                   const std::vector<LaunchArgument>& arguments) {
  const Shader shader = compile(launch.kernel, Target::spirv_vulkan, launch.options);
  GroupCounts groups{};
  for (std::size_t axis = 0; axis < groups.size(); ++axis) {
    const unsigned size = shader.layout().group_size[axis];
    groups[axis] = u32((launch.extent.size[axis] + size - 1) / size);
  }
  const StageCode code = route(shader, groups);
  const Layout& layout = code.layout;
  Scope scope(driver.device_for({&layout, 1}));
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
  VkPipeline pipeline = make_compute_pipeline(scope, code, bindings);
  const Uploads uploads(scope, bindings, buffers);
  scope.device.submit([&](VkCommandBuffer commands) {
    vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_COMPUTE, pipeline);
    uploads.bind(commands, VK_PIPELINE_BIND_POINT_COMPUTE);
    vkCmdDispatch(commands, groups[0], groups[1], groups[2]);
  });
  for (const auto& [host, copy] : copies) std::ranges::copy(copy.bytes, host);
  uploads.read_back();
}

}  // namespace shale::test::vk
