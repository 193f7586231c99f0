#include "peer/peer.hpp"

#include <glslang/Public/ResourceLimits.h>
#include <glslang/Public/ShaderLang.h>
#include <glslang/SPIRV/GlslangToSpv.h>

#include <spirv-tools/optimizer.hpp>

namespace shale::bench {

std::vector<std::uint32_t> compile_with_peer(const std::string& source, Stage stage, Api api) {
  [[maybe_unused]] static const bool is_ready = glslang::InitializeProcess();
  const EShLanguage language = stage == Stage::vertex     ? EShLangVertex
                               : stage == Stage::fragment ? EShLangFragment
                                                          : EShLangCompute;
  const bool is_vulkan = api == Api::vulkan;
  const glslang::EShClient client = is_vulkan ? glslang::EShClientVulkan : glslang::EShClientOpenGL;
  const char* strings[] = {"#version 450\n", source.c_str()};
  glslang::TShader shader(language);
  shader.setStrings(strings, 2);
  shader.setEnvInput(glslang::EShSourceGlsl, language, client, 100);
  shader.setEnvClient(client,
                      is_vulkan ? glslang::EShTargetVulkan_1_0 : glslang::EShTargetOpenGL_450);
  shader.setEnvTarget(glslang::EShTargetSpv, glslang::EShTargetSpv_1_0);
  if (is_vulkan) {
    shader.setEnvInputVulkanRulesRelaxed();
    shader.setAutoMapLocations(true);
    shader.setGlobalUniformSet(0);
    shader.setGlobalUniformBinding(loose_uniforms_binding);
  }
  glslang::TProgram program;
  program.addShader(&shader);
  const auto rules = is_vulkan ? EShMessages(EShMsgSpvRules | EShMsgVulkanRules) : EShMsgSpvRules;
  if (!shader.parse(GetDefaultResources(), 450, false, rules) || !program.link(rules))
    throw Error(shader.getInfoLog());
  std::vector<std::uint32_t> words;
  glslang::GlslangToSpv(*program.getIntermediate(language), words);
  spvtools::Optimizer optimizer(is_vulkan ? SPV_ENV_VULKAN_1_0 : SPV_ENV_OPENGL_4_5);
  optimizer.RegisterPerformancePasses();
  spvtools::OptimizerOptions options;
  options.set_run_validator(false);
  if (!optimizer.Run(words.data(), words.size(), &words, options)) throw Error("spirv-opt failed");
  return words;
}

}  // namespace shale::bench
