// Runs shaders on one Vulkan driver.
#include "runners/drivers.hpp"
#include "runners/transfer.hpp"
#include "runners/vulkan_bindings.hpp"
#include "runners/vulkan_pipelines.hpp"

namespace shale::test {
namespace {

class VulkanRunner final : public Runner {
 public:
  VulkanRunner(std::string name, std::string manifest)
      : Runner(std::move(name), Target::spirv_vulkan), manifest_(std::move(manifest)) {}

 private:
  Redraw load(const Draw& draw) override {
    return vk::load_draw(vk::Device::open(manifest_), draw);
  }
  void run_kernel(const Launch& launch, const std::vector<LaunchArgument>& arguments) override {
    vk::launch_kernel(vk::Device::open(manifest_), launch, arguments);
  }

  std::string manifest_;
};

}  // namespace

VkPipelineShaderStageCreateInfo vk::stage_of(Scope& scope, const Shader& shader) {
  require_valid(shader);
  return {.sType = VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO,
          .stage = stage_bit(shader.layout().stage),
          .module = scope.make(vkCreateShaderModule, vkDestroyShaderModule,
                               {.sType = VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO,
                                .codeSize = std::span(shader.words()).size_bytes(),
                                .pCode = shader.words().data()}),
          .pName = "main"};
}

std::unique_ptr<Runner> make_vulkan_runner(std::string name, std::string manifest) {
  return std::make_unique<VulkanRunner>(std::move(name), std::move(manifest));
}

}  // namespace shale::test
