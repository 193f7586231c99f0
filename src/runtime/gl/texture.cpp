#include "runtime/gl/texture.hpp"

#include <algorithm>

#include "runtime/gl/samplers.hpp"

namespace shale::gl::detail {
namespace {

void check_size(const Device& device, const TextureData& data, const TextureStorage& storage) {
  const auto check = [&](int used, GLenum query, const char* what) {
    const GLint limit = get_integer(query);
    if (used <= limit) return;
    throw Error(concat(describe_texture(data), " is ", storage.width, " x ", storage.height, " x ",
                       storage.layers, ", and the driver's limit is ", limit, what));
  };
  const GLenum side_limit = target_of(storage.kind).size_limit;
  check(std::max(storage.width, storage.height), side_limit, " along each side");
  if (has_samples(storage.kind)) {
    check(storage.layers,
          ir::info(storage.format).is_depth ? GL_MAX_DEPTH_TEXTURE_SAMPLES
                                            : GL_MAX_COLOR_TEXTURE_SAMPLES,
          " samples");
  } else if (is_array(storage.kind)) {
    check(storage.layers, GL_MAX_ARRAY_TEXTURE_LAYERS, " layers");
  } else {
    check(storage.layers, side_limit, " along each side");
  }
  if (storage.kind == TextureKind::cube_array)
    device.require("GL_ARB_texture_cube_map_array", describe_texture(data));
}

}  // namespace

DeviceTexture& DeviceTexture::of(Device& device, TextureData& data) {
  const std::lock_guard lock(data.mutex);
  const auto device_of = [](const std::unique_ptr<Resident>& resident) {
    return &static_cast<DeviceTexture&>(*resident).device();
  };
  if (const auto found = std::ranges::find(data.residents, &device, device_of);
      found != data.residents.end()) {
    return static_cast<DeviceTexture&>(**found);
  }
  std::erase_if(data.residents, [&](const auto& resident) {
    return resident.get() != data.newer_copy && !device_of(resident)->is_open();
  });
  return static_cast<DeviceTexture&>(
      *data.residents.emplace_back(std::make_unique<DeviceTexture>(device, data)));
}

ScopedBinding DeviceTexture::scoped_binding() const {
  return {glBindTexture, target_of(data_.kind).target, target_of(data_.kind).binding, name()};
}

bool DeviceTexture::is_current() const {
  if (version_ != data_.version) return false;
  return object_->is_borrowed() || (smaller_version_ == version_ && sampler_ == data_.sampler &&
                                    storage_.levels == data_.level_count());
}

void DeviceTexture::bind(GLuint unit, const std::optional<Sampler>& separate) {
  update();
  glBindTexture(target_of(data_.kind).target, name());
  // The parameters of a texture of the application's are left as they are.
  const bool needs_object = (separate || object_->is_borrowed()) && !has_samples(data_.kind);
  glBindSampler(unit, needs_object
                          ? sampler_object(device(), storage_, separate.value_or(data_.sampler))
                          : 0);
}

void DeviceTexture::update() {
  version_ == data_.version ? finish_resolve() : take_patches();
  if (is_current()) return;
  own_object();
  const ScopedBinding binding = scoped_binding();
  refresh();
}

void DeviceTexture::update_for_writing(int level) {
  if (version_ != data_.version || unresolved_ != nullptr || level > 0) update();
  // From now on the smaller levels have contents of their own.
  if (level > 0) data_.own_levels = storage_.levels;
}

void DeviceTexture::mark_written() {
  data_.device_wrote(*this);
  version_ = data_.version;
  has_changed_here_ = true;
}

void DeviceTexture::resolve_later(const std::shared_ptr<TextureData>& samples) {
  if (version_ != data_.version) update();
  mark_written();
  unresolved_ = samples;
}

void DeviceTexture::finish_resolve() {
  if (const std::shared_ptr<TextureData> samples = std::move(unresolved_))
    resolve_samples(device(), of(device(), *samples).stored(), stored());
}

void DeviceTexture::own_object() {
  if (!object_->is_borrowed()) return;
  const std::shared_ptr<Device> owner = device().shared_from_this();
  object_.emplace(*owner, ObjectKind::texture);
  storage_ = {};
  has_exact_format_ = true;
}

void DeviceTexture::take_patches() {
  const std::lock_guard lock(data_.mutex);
  const auto patches = data_.patches_since(version_);
  if (!patches || has_samples(data_.kind) || !has_exact_format_) return;
  const auto is_missing = [&](const TextureData::Patch& patch) {
    return patch.level >= storage_.levels;
  };
  if (std::ranges::any_of(*patches, is_missing)) return;
  const ScopedBinding binding = scoped_binding();
  for (const TextureData::Patch& patch : *patches) {
    const Image& whole = data_.stored_levels[static_cast<std::size_t>(patch.level)]
                                            [static_cast<std::size_t>(patch.layer)];
    Image part(patch.width, patch.height);
    for (int y = 0; y < patch.height && patch.width > 0; ++y)
      std::copy_n(&whole.at(patch.x, patch.y + y), patch.width, &part.at(0, y));
    upload_texels(device(), storage_, part, {patch.x, patch.y, patch.layer, patch.level});
  }
  version_ = data_.version;
  has_changed_here_ = true;
  ++device().statistics.texture_uploads;
}

void DeviceTexture::refresh() {
  const std::lock_guard lock(data_.mutex);
  const int levels = data_.level_count();
  const bool is_stale = version_ != data_.version;
  const bool lacks_levels = levels > storage_.levels ||
                            (levels > 1 && data_.own_levels == 1 && smaller_version_ != version_);
  // GL makes no smaller levels of integers or stencils. Where the host has the texels, its
  // own levels are used, since they are the interpreter's.
  const bool can_generate = has_changed_here_ && !holds_stencil(storage_.format) &&
                            ir::info(storage_.format).scalar == ScalarType::f32;
  if (is_stale || (lacks_levels && !can_generate)) {
    upload();
  } else {
    TextureStorage wanted = storage_;
    wanted.levels = levels;
    define(wanted, storage_.levels);
    if (lacks_levels) glGenerateMipmap(target_of(data_.kind).target);
  }
  if (sampler_ != data_.sampler) set_texture_parameters(device(), storage_, data_.sampler);
  sampler_ = data_.sampler;
  smaller_version_ = version_ = data_.version;
}

void DeviceTexture::define(const TextureStorage& storage, int first_level) {
  if (storage == storage_) return;
  check_size(device(), data_, storage);
  generation_ = next_stamp();
  sampler_.reset();
  if (!define_levels(device(), storage, first_level)) {
    glGetError();
    storage_ = {};
    version_ = 0;
    throw Error(concat("the driver has no room for ", describe_texture(data_), ", which is ",
                       storage.width, " x ", storage.height, " x ", storage.layers, " of ",
                       ir::info(storage.format).name));
  }
  storage_ = storage;
}

void DeviceTexture::upload() {
  unresolved_ = nullptr;
  const TextureStorage storage{data_.kind,   stored_format(data_), data_.width,
                               data_.height, data_.layer_count,    data_.level_count()};
  const std::vector<TextureData::Level>& levels = data_.levels();
  define(storage);
  if (has_samples(data_.kind)) {
    upload_samples(device(), stored(), levels[0]);
  } else {
    for (int level = 0; level < storage.levels; ++level) {
      int layer = 0;
      for (const Image& image : levels[static_cast<std::size_t>(level)])
        upload_texels(device(), storage_, image, {0, 0, layer++, level});
    }
  }
  has_changed_here_ = false;
  ++device().statistics.texture_uploads;
}

void DeviceTexture::describe_to_host() {
  data_.format = storage_.format;
  data_.width = storage_.width;
  data_.height = storage_.height;
  data_.layer_count = storage_.layers;
  data_.own_levels = storage_.levels;
  if (has_samples(data_.kind)) data_.samples = storage_.layers;
  unresolved_ = nullptr;
  mark_written();
}

void DeviceTexture::allocate(const TextureStorage& storage, bool zeroes) {
  const std::lock_guard lock(data_.mutex);
  check_size(device(), data_, storage);
  own_object();
  const ScopedBinding binding = scoped_binding();
  define(storage);
  if (has_samples(storage.kind)) {
    // A driver may round the number up.
    glGetTexLevelParameteriv(GL_TEXTURE_2D_MULTISAMPLE, 0, GL_TEXTURE_SAMPLES, &storage_.layers);
    if (zeroes) upload_samples(device(), stored(), {});
  } else if (zeroes) {
    zero_texels(device(), storage_);
  }
  describe_to_host();
  refresh();
}

void DeviceTexture::adopt(GLuint name, const TextureStorage& storage, bool has_exact_format) {
  const std::lock_guard lock(data_.mutex);
  if (name != object_->name()) {
    const std::shared_ptr<Device> owner = device().shared_from_this();
    object_.emplace(*owner, ObjectKind::texture, name);
  }
  generation_ = next_stamp();
  storage_ = storage;
  has_exact_format_ = has_exact_format;
  describe_to_host();
}

void DeviceTexture::download(int level, std::vector<Image>& layers) {
  device().use();
  // The application's own draws may have stored to it.
  if (device().has_compute) glMemoryBarrier(GL_TEXTURE_UPDATE_BARRIER_BIT);
  finish_resolve();
  const ScopedBinding binding = scoped_binding();
  layers = has_samples(data_.kind) ? download_samples(device(), stored())
                                   : download_texels(device(), storage_, level);
}

}  // namespace shale::gl::detail
