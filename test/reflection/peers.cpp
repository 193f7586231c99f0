#include "reflection/peers.hpp"

#include <glslang/Public/ResourceLimits.h>
#include <glslang/Public/ShaderLang.h>
#include <glslang/SPIRV/GlslangToSpv.h>

#include "support/common.hpp"

namespace shale::test {
namespace {

using nlohmann::json;

void spell_out_structs(json& entry, const json& types) {
  if (!entry.contains("type") || !types.contains(entry["type"])) return;
  entry["members"] = types.at(entry["type"].get<std::string>()).at("members");
  entry.erase("type");
  for (json& member : entry["members"]) spell_out_structs(member, types);
}

}  // namespace

std::vector<std::uint32_t> glslang_spirv(Stage stage, const std::string& source) {
  [[maybe_unused]] static const bool is_ready = glslang::InitializeProcess();
  const EShLanguage language = stage == Stage::vertex     ? EShLangVertex
                               : stage == Stage::fragment ? EShLangFragment
                                                          : EShLangCompute;
  const char* const parts[] = {"#version 450\n", source.c_str()};
  glslang::TShader shader(language);
  shader.setStrings(parts, 2);
  shader.setEnvInput(glslang::EShSourceGlsl, language, glslang::EShClientVulkan, 100);
  shader.setEnvClient(glslang::EShClientVulkan, glslang::EShTargetVulkan_1_0);
  shader.setEnvTarget(glslang::EShTargetSpv, glslang::EShTargetSpv_1_0);
  if (!shader.parse(GetDefaultResources(), 450, false, EShMsgDefault))
    throw std::runtime_error(shader.getInfoLog() + source);
  glslang::TProgram program;
  program.addShader(&shader);
  if (!program.link(EShMsgDefault)) throw std::runtime_error(program.getInfoLog() + source);
  std::vector<std::uint32_t> words;
  glslang::GlslangToSpv(*program.getIntermediate(language), words);
  return words;
}

json reflection_of(const std::vector<std::uint32_t>& words) {
  const TemporaryFolder folder;
  const std::string path = folder / "shader.spv";
  write_text(path, {reinterpret_cast<const char*>(words.data()), 4 * words.size()});
  const Outcome outcome = run_command({"spirv-cross", path, "--reflect"});
  if (outcome.status != 0) throw std::runtime_error("spirv-cross: " + outcome.output);
  json all = json::parse(outcome.output);
  const json types = all.value("types", json::object());
  all.erase("types");
  const auto place = [](const json& entry) {
    return std::array{entry.value("set", 0), entry.value("binding", 0), entry.value("location", 0),
                      entry.value("id", 0)};
  };
  for (json& list : all) {
    for (json& entry : list) {
      spell_out_structs(entry, types);
      entry.erase("variable_id");
    }
    std::sort(list.begin(), list.end(),
              [&](const json& a, const json& b) { return place(a) < place(b); });
  }
  return all;
}

}  // namespace shale::test
