#include "support/validate.hpp"

#include <glslang/Public/ResourceLimits.h>
#include <glslang/Public/ShaderLang.h>

#include <spirv-tools/libspirv.hpp>

namespace shale::test {
namespace {

std::string validate_spirv(const Shader& shader) {
  spvtools::SpirvTools tools(shader.target() == Target::spirv_vulkan ? SPV_ENV_VULKAN_1_1
                                                                     : SPV_ENV_OPENGL_4_5);
  std::string log;
  tools.SetMessageConsumer([&](spv_message_level_t, const char*, const spv_position_t&,
                               const char* message) { log += message; });
  if (tools.Validate(shader.words())) return {};
  std::string listing;
  tools.Disassemble(shader.words(), &listing);
  return "spirv-val: " + log + "\n" + listing;
}

std::string validate_glsl(const Shader& shader) {
  [[maybe_unused]] static const bool is_ready = glslang::InitializeProcess();
  const Stage stage = shader.layout().stage;
  glslang::TShader parsed(stage == Stage::vertex     ? EShLangVertex
                          : stage == Stage::fragment ? EShLangFragment
                                                     : EShLangCompute);
  const char* text = shader.text().c_str();
  parsed.setStrings(&text, 1);
  if (parsed.parse(GetDefaultResources(), 100, false, EShMsgDefault)) return {};
  return std::string("glslang: ") + parsed.getInfoLog() + shader.text();
}

}  // namespace

std::string validate(const Shader& shader) {
  if (shader.target() == Target::arb) throw Error("ARB programs have no validator");
  if (shader.target() == Target::wgsl) throw Error("WGSL's validator is in runners/tint.hpp");
  return shader.words().empty() ? validate_glsl(shader) : validate_spirv(shader);
}

}  // namespace shale::test
