#include "spirv/textures.hpp"

#include "eval/texture_data.hpp"
#include "spirv/spelling.hpp"
#include "support/diagnostics.hpp"

namespace shale::spirv {

using namespace ir;

namespace {

/// A texture that a kernel stores to is not one: nothing can read it in the same run.
bool is_storage_image(const Layout::TextureEntry& entry) {
  return entry.source.shale_data()->is_image;
}

bool is_combined(const Layout::TextureEntry& entry) {
  return !entry.storage && !entry.separate && entry.attachment < 0;
}

}  // namespace

Textures::Textures(Module& module, const Layout& layout, bool has_sets, bool has_barrier)
    : module_(module) {
  const auto images = std::ranges::count_if(layout.textures, is_storage_image);
  has_storage_image_ = images > 0;
  const bool may_alias =
      images > 1 && std::ranges::any_of(layout.textures, &Layout::TextureEntry::written);
  for (const Layout::TextureEntry& entry : layout.textures) {
    const Word type = type_of(entry);
    const Word variable = module.variable(
        spv::StorageClassUniformConstant,
        entry.array_size == 0 ? type : module.array(type, entry.array_size), entry.identifier);
    textures_[entry.source.shale_data().get()] = {&entry, type, variable};
    bind(module, variable, entry, has_sets);
    if (entry.attachment >= 0)
      module.decorate(variable, spv::DecorationInputAttachmentIndex, entry.attachment);
    if (entry.storage && !entry.read) module.decorate(variable, spv::DecorationNonReadable);
    if (!is_storage_image(entry)) continue;
    if (!entry.written) module.decorate(variable, spv::DecorationNonWritable);
    if (entry.written && has_barrier) module.decorate(variable, spv::DecorationCoherent);
    if (may_alias) module.decorate(variable, spv::DecorationAliased);
  }
  for (const Layout::SamplerEntry& entry : layout.samplers) {
    const Word variable =
        module.variable(spv::StorageClassUniformConstant, module.sampler(), entry.identifier);
    samplers_[entry.shale_data.get()] = variable;
    bind(module, variable, entry, has_sets);
  }
}

Word Textures::type_of(const Layout::TextureEntry& entry) {
  if (entry.attachment >= 0) return module_.input_attachment(entry.kind);
  if (!entry.storage)
    return entry.separate ? module_.image(entry.kind) : module_.sampled_image(entry.kind);
  const FormatSpelling spelling = spelling_of(entry.format);
  if (spelling.is_extended) module_.require(spv::CapabilityStorageImageExtendedFormats);
  return module_.image(entry.kind, spelling.format);
}

const Textures::Declared& Textures::find(const Global& texture) const {
  auto found = textures_.find(&texture);
  if (found == textures_.end()) found = textures_.find(texture.base.get());
  if (found == textures_.end()) internal_error("a texture is not in the layout");
  return found->second;
}

Word Textures::marked(Word id, Choice choice) {
  if (choice.varies) module_.decorate(id, spv::DecorationNonUniform);
  return id;
}

Word Textures::point_at(const Declared& texture, Choice choice) {
  if (choice.index == 0) return texture.variable;
  const Word pointer = module_.pointer(spv::StorageClassUniformConstant, texture.type);
  return marked(module_.compute(spv::OpAccessChain, pointer, texture.variable, choice.index),
                choice);
}

Word Textures::load(const Declared& texture, Choice choice) {
  return marked(module_.compute(spv::OpLoad, texture.type, point_at(texture, choice)), choice);
}

Word Textures::image(const Global& texture, Choice choice) {
  const Declared& declared = find(texture);
  const Word loaded = load(declared, choice);
  if (!is_combined(*declared.entry)) return loaded;
  return marked(module_.compute(spv::OpImage, module_.image(texture.kind), loaded), choice);
}

Word Textures::sampled_image(const Global& texture, Choice choice) {
  const Declared& declared = find(texture);
  if (declared.entry->source.shale_data().get() == &texture) return load(declared, choice);
  const Word alone = image(texture, choice);
  const Word sampler =
      module_.compute(spv::OpLoad, module_.sampler(), samplers_.at(texture.separate_sampler.get()));
  return marked(
      module_.compute(spv::OpSampledImage, module_.sampled_image(texture.kind), alone, sampler),
      choice);
}

Word Textures::point_at_texel(const Global& texture, Word position) {
  const Word number = module_.type(vector_type(detail::image_type(texture.kind).scalar));
  const Word pointer = module_.pointer(spv::StorageClassImage, number);
  const Word sample = module_.constant(uint_type, 0);
  return module_.compute(spv::OpImageTexelPointer, pointer, find(texture).variable, position,
                         sample);
}

}  // namespace shale::spirv
