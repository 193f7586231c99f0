#include "runtime/gl/bound_resources.hpp"

#include <algorithm>

namespace shale::gl::detail {
namespace {

void bind_image(const Layout::TextureEntry& entry, DeviceTexture& copy) {
  const int level = entry.source.shale_data()->level;
  copy.update();
  const TextureStorage& storage = copy.storage();
  if (storage.format != entry.format || !copy.has_exact_format()) {
    throw Error(concat("the shader takes the image ", in_quotes(entry.name), " as ",
                       ir::info(entry.format).name, ", but its texture is of ",
                       copy.has_exact_format() ? ir::info(storage.format).name : "another format"));
  }
  if (level >= storage.levels) {
    throw Error(concat("the image ", in_quotes(entry.name), " is level ", level,
                       " of a texture that now has ", storage.levels));
  }
  if (entry.written) copy.update_for_writing(level);
  const bool is_layered = is_array(entry.kind) || dimensions(entry.kind) == 3;
  glBindImageTexture(static_cast<GLuint>(entry.binding), copy.name(), level,
                     is_layered ? GL_TRUE : GL_FALSE, 0, GL_READ_WRITE,
                     internal_format(entry.format));
}

}  // namespace

BoundResources::BoundResources(Device& device, std::span<const Shader> stages) : device_(device) {
  for (const Shader& shader : stages) {
    const Layout& layout = shader.layout();
    for (const Layout::TextureEntry& entry : layout.textures) {
      if (entry.array_size > 0) {
        textures_.push_back({&entry, nullptr});
      } else {
        (entry.storage ? images_ : textures_)
            .push_back({&entry, &DeviceTexture::of(device, entry.source.shale_data()->holder())});
      }
    }
    for (const Layout::BlockEntry& entry : layout.blocks)
      blocks_.push_back({entry.binding, DeviceBlock::of(device, entry.shale_data)});
    for (const Layout::StorageEntry& entry : layout.storage_buffers)
      storage_.push_back({&entry, &DeviceStorage::of(device, *entry.shale_data)});
  }
}

void BoundResources::bind() {
  for (const auto& [binding, copy] : blocks_) copy->bind(binding);
  for (const auto& [entry, copy] : storage_) copy->bind(entry->binding);
  if (!textures_.empty()) bind_textures();
  for (const TextureUse& use : images_) bind_image(*use.entry, *use.copy);
}

void BoundResources::bind_textures() {
  const Finally restore(
      [before = get_integer(GL_ACTIVE_TEXTURE)] { glActiveTexture(static_cast<GLenum>(before)); });
  for (const auto& [entry, copy] : textures_) {
    TextureData& source = *entry->source.shale_data();
    const std::optional<Sampler> separate =
        source.separate_sampler ? std::optional(source.sampler_in_use()) : std::nullopt;
    for (GLuint i = 0; i < std::max(entry->array_size, 1U); ++i) {
      const GLuint unit = static_cast<GLuint>(entry->binding) + i;
      glActiveTexture(GL_TEXTURE0 + unit);
      (copy != nullptr ? *copy : DeviceTexture::of(device_, source.element(i)))
          .bind(unit, separate);
    }
    if (is_cube(entry->kind)) glEnable(GL_TEXTURE_CUBE_MAP_SEAMLESS);
  }
}

bool BoundResources::mark_written() {
  bool has_written = false;
  for (const TextureUse& use : images_) {
    if (!use.entry->written) continue;
    use.copy->mark_written();
    has_written = true;
  }
  for (const auto& [entry, copy] : storage_) {
    if (!entry->written) continue;
    copy->shader_wrote();
    has_written = true;
  }
  return has_written;
}

const Layout::TextureEntry* BoundResources::user_of(const TextureData& texels) const {
  const auto is_it = [&](const std::shared_ptr<TextureData>& texture) {
    return texture != nullptr && &texture->holder() == &texels;
  };
  for (const std::vector<TextureUse>* uses : {&textures_, &images_}) {
    for (const TextureUse& use : *uses) {
      const std::shared_ptr<TextureData>& source = use.entry->source.shale_data();
      if (is_it(source) || std::ranges::any_of(source->holder().elements, is_it)) return use.entry;
    }
  }
  return nullptr;
}

}  // namespace shale::gl::detail
