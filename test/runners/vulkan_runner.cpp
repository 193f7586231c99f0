// Runs shaders on one Vulkan driver.
#include "runners/drivers.hpp"
#include "runners/transfer.hpp"
#include "runners/vulkan_bindings.hpp"
#include "runners/vulkan_hlsl.hpp"

namespace shale::test {
namespace {

class VulkanRunner final : public Runner {
 public:
  VulkanRunner(std::string name, std::string manifest, vk::Route route)
      : Runner(std::move(name), Target::spirv_vulkan),
        manifest_(std::move(manifest)),
        route_(std::move(route)) {}

  std::vector<std::string> lacks(const Layout& layout) override {
    return vk::lacked_by(vk::Driver::open(manifest_).physical(), layout);
  }

 private:
  Redraw load(const Draw& draw) override {
    return vk::load_draw(vk::Driver::open(manifest_), route_, draw);
  }
  void run_kernel(const Launch& launch, const std::vector<LaunchArgument>& arguments) override {
    vk::launch_kernel(vk::Driver::open(manifest_), route_, launch, arguments);
  }

  std::string manifest_;
  vk::Route route_;
};

}  // namespace

std::vector<std::uint32_t> vk::constant_values(const Layout& layout) {
  std::vector<std::uint32_t> values(layout.spec_constants.size());
  for (std::size_t i = 0; i < values.size(); ++i)
    values[i] = layout.spec_constants[i].source.shale_data()->bits[0];
  return values;
}

vk::StageCode vk::directly(const Shader& shader, const GroupCounts& /*groups*/) {
  require_valid(shader);
  return {shader.layout(), [shader] { return shader.words(); }};
}

vk::ShaderStage::ShaderStage(Scope& scope, const StageCode& code)
    : values_(constant_values(code.layout)) {
  const std::vector<std::uint32_t> words = code.words();
  for (const Layout::ConstantEntry& entry : code.layout.spec_constants)
    entries_.push_back({entry.id, u32(4 * entries_.size()), 4});
  specialization_ = {u32(entries_.size()), entries_.data(), 4 * values_.size(), values_.data()};
  info = {.sType = VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO,
          .stage = stage_bit(code.layout.stage),
          .module = scope.make(vkCreateShaderModule, vkDestroyShaderModule,
                               {.sType = VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO,
                                .codeSize = std::span(words).size_bytes(),
                                .pCode = words.data()}),
          .pName = "main",
          .pSpecializationInfo = entries_.empty() ? nullptr : &specialization_};
}

std::unique_ptr<Runner> vk::make_runner(std::string name, std::string manifest, Route route) {
  return std::make_unique<VulkanRunner>(std::move(name), std::move(manifest), std::move(route));
}

std::unique_ptr<Runner> make_vulkan_runner(std::string name, std::string manifest) {
  return vk::make_runner(std::move(name), std::move(manifest), vk::directly);
}

#ifdef SHALE_HAS_CROSS
std::unique_ptr<Runner> make_hlsl_runner(std::string manifest) {
  return vk::make_runner("hlsl", std::move(manifest), vk::through_hlsl);
}
#endif

}  // namespace shale::test
