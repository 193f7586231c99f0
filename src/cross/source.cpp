#include "cross/source.hpp"

#include <algorithm>
#include <bit>

#include "support/diagnostics.hpp"

namespace shale::translator {
namespace {

const Words& vulkan_words(const Shader& shader, const char* function) {
  if (shader.target() != Target::spirv_vulkan) {
    throw Error(concat(function, " takes a shader that was compiled for spirv_vulkan, not for ",
                       target_name(shader.target())));
  }
  return shader.words();
}

std::vector<Layout::Member> members_of(const std::vector<Layout::UniformEntry>& uniforms) {
  std::vector<Layout::Member> members;
  for (const Layout::UniformEntry& it : uniforms) {
    members.push_back({.offset = it.offset, .type = it.type, .matrix_stride = 16});
    if (it.array_size != 0) members.back().dimensions = {{it.array_size, it.array_stride}};
  }
  return members;
}

/// By set and slot. Push constants are at -1, -1.
std::map<std::pair<int, int>, Word> bound_variables(const Module& module) {
  std::map<Word, std::pair<int, int>> places;
  for (const Instruction& it : module.decorations) {
    if (it.op != SpvOpDecorate) continue;
    if (it.words[1] == SpvDecorationDescriptorSet)
      places[it.words[0]].first = static_cast<int>(it.words[2]);
    if (it.words[1] == SpvDecorationBinding)
      places[it.words[0]].second = static_cast<int>(it.words[2]);
  }
  for (const Instruction& it : module.globals) {
    if (it.op == SpvOpVariable && it.words[2] == SpvStorageClassPushConstant)
      places[it.words[1]] = {-1, -1};
  }
  std::map<std::pair<int, int>, Word> variables;
  for (const auto& [variable, place] : places) variables[place] = variable;
  return variables;
}

}  // namespace

Source::Source(const Shader& shader, const char* function)
    : layout(shader.layout()), module(vulkan_words(shader, function)) {
  list_resources();
  for (const Instruction& it : module.code) {
    if (it.op == SpvOpAtomicFAddEXT) {
      throw Error(concat(function,
                         " cannot use a device's own atomicAdd on a Float.\n"
                         "  Compile the shader without Options::float_atomics."));
    }
    if (it.op != SpvOpAccessChain && it.op != SpvOpLoad && it.op != SpvOpImage &&
        it.op != SpvOpSampledImage)
      continue;
    const auto known = origins_.find(it.words[2]);
    origins_[it.words[1]] = known == origins_.end() ? it.words[2] : known->second;
  }
}

void Source::list_resources() {
  using Kind = Binding::Kind;
  std::map<std::pair<int, int>, Word> variables = bound_variables(module);
  const auto add = [&](const std::string& name, Kind kind, int set, int slot) -> Resource& {
    return resources.emplace_back(Resource{variables[{set, slot}], {name, kind, set, slot}});
  };
  if (layout.block.declared) {
    Resource& block = add("uniforms", Kind::block, layout.block.set, layout.block.binding);
    block.members = members_of(layout.uniforms);
    block.size = layout.block.size;
    if (block.variable != 0) module.names[block.variable] = "uniforms";
  }
  for (const Layout::BlockEntry& it : layout.blocks) {
    Resource& block = it.push_constants ? add(it.name, Kind::push_constants, -1, -1)
                                        : add(it.name, Kind::block, it.set, it.binding);
    block.members = it.members;
    block.size = it.size;
  }
  for (const Layout::BufferEntry& it : layout.buffers)
    add(it.name, Kind::buffer, it.set, it.binding);
  for (const Layout::StorageEntry& it : layout.storage_buffers) {
    Resource& buffer = add(it.name, Kind::buffer, it.set, it.binding);
    buffer.is_const = it.read_only;
    module.names[buffer.variable] = it.identifier;
    module.member_names[{module.global(module.type_of(buffer.variable)).words[2], 0}] = "elements";
  }
  for (const Layout::TextureEntry& it : layout.textures) {
    Resource& texture = add(it.name, it.storage ? Kind::image : Kind::texture, it.set, it.binding);
    texture.binding.count = std::max(1U, it.array_size);
    texture.is_table = it.array_size != 0;
    texture.has_own_sampler = !it.storage && !it.separate && it.attachment < 0;
  }
  for (const Layout::SamplerEntry& it : layout.samplers)
    add(it.name, Kind::sampler, it.set, it.binding);
  // A stage that reads no uniform does not declare their block.
  std::erase_if(resources, [](const Resource& it) { return it.variable == 0; });
}

const Resource& Source::texture_behind(Word value) const {
  const auto known = origins_.find(value);
  const auto found = std::ranges::find(resources, known == origins_.end() ? value : known->second,
                                       &Resource::variable);
  if (found == resources.end()) internal_error("a texture is not in the layout");
  return *found;
}

bool Source::sizes_points() const {
  if (layout.stage != Stage::vertex) return false;
  Word pointer = 0;
  for (const Instruction& it : module.code) {
    // Only gl_PerVertex is an output with members, and the size is its second.
    if (it.op == SpvOpAccessChain && module.global(it.words[0]).words[1] == SpvStorageClassOutput &&
        module.bits_of(it.words[3]) == 1U)
      pointer = it.words[1];
    if (it.op == SpvOpStore && it.words[0] == pointer &&
        module.bits_of(it.words[1]) != std::bit_cast<Word>(1.0F))
      return true;
  }
  return false;
}

}  // namespace shale::translator
