#include <glslang/Public/ResourceLimits.h>
#include <glslang/Public/ShaderLang.h>
#include <glslang/SPIRV/GlslangToSpv.h>

#include <fstream>
#include <sstream>
#include <stdexcept>

#include "renderer/material.hpp"

namespace renderer {
namespace {

std::string source_for(EShLanguage stage, Permutation with) {
  const std::ifstream file(MATERIAL_PATH);
  if (!file) throw std::runtime_error("cannot read " MATERIAL_PATH);
  std::ostringstream source;
  source << "#version 450\n#define VERTEX " << (stage == EShLangVertex) << "\n#define ALBEDO_MAP "
         << with.albedo_map << "\n#define POINT_LIGHTS " << with.point_lights << "\n#define FOG "
         << with.fog << "\n#define CUTOUT " << with.cutout << "\n#define RIPPLE " << with.ripple
         << "\n#line 1\n"
         << file.rdbuf();
  return source.str();
}

std::vector<std::uint32_t> compile_stage(EShLanguage stage, Permutation with) {
  [[maybe_unused]] static const bool is_ready = glslang::InitializeProcess();
  constexpr auto rules = static_cast<EShMessages>(EShMsgSpvRules | EShMsgVulkanRules);
  const std::string source = source_for(stage, with);
  const char* const text = source.c_str();
  glslang::TShader shader(stage);
  shader.setStrings(&text, 1);
  if (!shader.parse(GetDefaultResources(), 450, false, rules))
    throw std::runtime_error(std::string(MATERIAL_PATH ": ") + shader.getInfoLog());
  glslang::TProgram program;
  program.addShader(&shader);
  if (!program.link(rules))
    throw std::runtime_error(std::string(MATERIAL_PATH ": ") + program.getInfoLog());
  std::vector<std::uint32_t> words;
  glslang::GlslangToSpv(*program.getIntermediate(stage), words);
  return words;
}

}  // namespace

Material glsl_material(Permutation with) {
  return {compile_stage(EShLangVertex, with), compile_stage(EShLangFragment, with)};
}

}  // namespace renderer
