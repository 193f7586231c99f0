// A register finds its descriptor only through Translation::bindings, and a varying its location
// only through its semantic, so both are checked. Vulkan lets a texture and a sampler that are
// declared apart share one combined descriptor.
#ifdef SHALE_HAS_CROSS
#include "runners/vulkan_hlsl.hpp"

#include <glslang/Public/ResourceLimits.h>
#include <glslang/Public/ShaderLang.h>
#include <glslang/SPIRV/GlslangToSpv.h>

#include <spirv-tools/optimizer.hpp>
#include <spirv/unified1/spirv.hpp>
#include <sstream>

#include "ir/texture_formats.hpp"
#include "runners/vulkan_bindings.hpp"
#include "shale/cross.hpp"
#include "shale/resources.hpp"
#include "support/diagnostics.hpp"

namespace shale::test::vk {
namespace {

using Register = Translation::Binding;

/// In set 0, for the constant buffers that have no bind point.
int spare_slot(const Register& it) { return 200 + it.index; }

/// What Direct3D takes from the image's view, and Vulkan wants in the shader.
std::string format_attribute(const Layout& layout, const Register& image) {
  for (const Layout::TextureEntry& it : layout.textures) {
    if (it.set != image.set || it.binding != image.slot) continue;
    std::string name(ir::info(it.format).name);
    std::erase(name, '_');
    return concat("[[spv::format_", name == "r11g11b10f" ? "r11fg11fb10f" : name, "]] ");
  }
  throw DriverError("the layout lacks the image " + image.name);
}

std::string with_descriptor(const std::string& line, std::size_t at, const Translation& hlsl) {
  for (const Register& it : hlsl.bindings) {
    const char letter = "btus"[static_cast<int>(it.bank)];
    const std::string wanted = concat(" : register(", letter, it.index, ", space", it.space, ')');
    if (line.compare(at, wanted.size(), wanted) != 0) continue;
    return concat(it.kind == Register::Kind::image ? format_attribute(hlsl.layout, it) : "",
                  line.substr(0, at), " : register(", letter, it.set < 0 ? spare_slot(it) : it.slot,
                  ", space", std::max(it.set, 0), ')', line.substr(at + wanted.size()));
  }
  throw DriverError("no binding is listed for " + line);
}

/// Adds what Vulkan needs to know, and makes up for one fault of glslang's.
std::string annotated_for_vulkan(const Translation& hlsl) {
  constexpr std::string_view semantic = ": TEXCOORD", query = ".GetDimensions(_";
  const bool is_vertex = hlsl.layout.stage == Stage::vertex;
  std::istringstream lines(hlsl.text);
  std::string text;
  for (std::string line; std::getline(lines, line); text += line + '\n') {
    if (const std::size_t bound = line.find(" : register("); bound != std::string::npos) {
      line = with_descriptor(line, bound, hlsl);
    } else if (const std::size_t at = line.find(semantic); at != std::string::npos) {
      line = concat("[[vk::location(", std::stoi(line.substr(at + semantic.size())), ")]]", line);
    } else if (const std::size_t call = line.find(query); call != std::string::npos) {
      // glslang 12 gives a ByteAddressBuffer's length in words, where HLSL gives it in bytes.
      line += concat(" _", std::stoi(line.substr(call + query.size())), " *= 4;");
    } else if (is_vertex && line.ends_with(": SV_Position;")) {
      line += R"( [[vk::builtin("PointSize")]] float point_size : PSIZE;)";
    } else if (is_vertex && line.ends_with("return stage_output;")) {
      line.insert(0, "stage_output.point_size = 1.0;");
    }
  }
  return text;
}

std::string constant_macros(const Layout& layout) {
  std::string text;
  for (const Layout::ConstantEntry& it : layout.spec_constants) {
    const std::uint32_t bits = it.source.shale_data()->bits[0];
    Digits digits;
    append_all(text, "#define SPIRV_CROSS_CONSTANT_ID_", it.id, ' ',
               it.type.scalar == ScalarType::f32   ? print_float(digits, std::bit_cast<float>(bits))
               : it.type.scalar == ScalarType::i32 ? print_integer(digits, static_cast<int>(bits))
                                                   : print_integer(digits, bits),
               it.type.scalar == ScalarType::u32 ? "u\n" : "\n");
  }
  return text;
}

/// glslang 12 takes WavePrefixSum and WavePrefixProduct to include the lane's own value, and
/// gives GatherCmp a bias. It also lacks the flag by which DXC lets resources alias.
std::vector<std::uint32_t> mended(std::span<const std::uint32_t> rest) {
  std::vector<std::uint32_t> module(rest.begin(), rest.begin() + 5);
  for (rest = rest.subspan(5); !rest.empty(); rest = rest.subspan(rest[0] >> spv::WordCountShift)) {
    std::vector<std::uint32_t> it(rest.begin(), rest.begin() + (rest[0] >> spv::WordCountShift));
    const std::uint32_t op = it[0] & spv::OpCodeMask;
    if (op >= spv::OpGroupNonUniformIAdd && op <= spv::OpGroupNonUniformFMul &&
        it[4] == spv::GroupOperationInclusiveScan)
      it[4] = spv::GroupOperationExclusiveScan;
    if (op == spv::OpImageDrefGather && it.size() > 6 && it[6] == spv::ImageOperandsBiasMask)
      it.resize(6);
    if ((op == spv::OpCapability && it[1] == spv::CapabilityImageGatherBiasLodAMD) ||
        (op == spv::OpExtension && std::string_view(reinterpret_cast<const char*>(&it[1])) ==
                                       "SPV_AMD_texture_gather_bias_lod"))
      continue;
    it[0] = u32(it.size()) << spv::WordCountShift | op;
    module.insert(module.end(), it.begin(), it.end());
    if (op == spv::OpDecorate && it[2] == spv::DecorationBinding)
      module.insert(module.end(), {3U << spv::WordCountShift | op, it[1], spv::DecorationAliased});
  }
  return module;
}

std::vector<std::uint32_t> compile_hlsl(const std::string& text, Stage stage) {
  [[maybe_unused]] static const bool is_ready = glslang::InitializeProcess();
  const EShLanguage language = stage == Stage::vertex     ? EShLangVertex
                               : stage == Stage::fragment ? EShLangFragment
                                                          : EShLangCompute;
  glslang::TShader shader(language);
  const char* start = text.c_str();
  shader.setStrings(&start, 1);
  shader.setEntryPoint("main");
  shader.setEnvInput(glslang::EShSourceHlsl, language, glslang::EShClientVulkan, 100);
  shader.setEnvClient(glslang::EShClientVulkan, glslang::EShTargetVulkan_1_1);
  shader.setEnvTarget(glslang::EShTargetSpv, glslang::EShTargetSpv_1_3);
  shader.setDxPositionW(true);
  const auto rules = static_cast<EShMessages>(EShMsgSpvRules | EShMsgVulkanRules | EShMsgReadHlsl |
                                              EShMsgHlslOffsets | EShMsgHlslLegalization);
  glslang::TProgram program;
  program.addShader(&shader);
  if (!shader.parse(GetDefaultResources(), 100, false, rules) || !program.link(rules))
    throw DriverError(concat("glslang: ", shader.getInfoLog(), program.getInfoLog(), text));
  std::vector<std::uint32_t> words;
  glslang::GlslangToSpv(*program.getIntermediate(language), words);
  words = mended(words);

  std::string log;
  const auto keep = [&](spv_message_level_t, const char*, const spv_position_t&,
                        const char* message) { log += message; };
  // A texture that is passed to a function is not yet legal in Vulkan.
  if (text.find("> Tex, ") != std::string::npos) {
    spvtools::Optimizer legalizer(SPV_ENV_VULKAN_1_1);
    legalizer.SetMessageConsumer(keep);
    spvtools::OptimizerOptions unchecked;
    unchecked.set_run_validator(false);
    if (!legalizer.RegisterLegalizationPasses().Run(words.data(), words.size(), &words, unchecked))
      throw DriverError(concat("spirv-opt: ", log, '\n', text));
  }
  spvtools::SpirvTools tools(SPV_ENV_VULKAN_1_1);
  tools.SetMessageConsumer(keep);
  if (!tools.Validate(words)) throw DriverError(concat("spirv-val: ", log, '\n', text));
  return words;
}

Layout::BlockEntry block_holding(const GroupCounts& groups, int slot) {
  UniformBlock<UVec3> block{"group_count", BindPoint{0, slot}};
  block = UVec3(groups[0], groups[1], groups[2]);
  const Program reader = fragment_shader([&] { return Vec4(Vec3(block), 1); });
  return compile(reader, Target::spirv_vulkan).layout().blocks.at(0);
}

}  // namespace

StageCode through_hlsl(const Shader& shader, const GroupCounts& groups) {
  const Translation hlsl = to_hlsl(shader);
  Layout layout = hlsl.layout;
  for (Layout::TextureEntry& it : layout.textures) {
    it.separate |= it.attachment >= 0;
    it.attachment = -1;
  }
  for (const Register& it : hlsl.bindings) {
    if (it.kind == Register::Kind::group_count)
      layout.blocks.push_back(block_holding(groups, spare_slot(it)));
    if (it.kind != Register::Kind::push_constants) continue;
    Layout::BlockEntry& block =
        *std::ranges::find(layout.blocks, true, &Layout::BlockEntry::push_constants);
    block.push_constants = false;
    block.set = 0;
    block.binding = spare_slot(it);
    block.size = (block.size + 15) / 16 * 16;
  }
  return {layout, [text = annotated_for_vulkan(hlsl), layout] {
            return compile_hlsl(constant_macros(layout) + text, layout.stage);
          }};
}

}  // namespace shale::test::vk
#endif
