// A texture's copy in one context, kept in step with the host's.
#pragma once

#include "runtime/gl/multisample.hpp"

namespace shale::gl::detail {

class DeviceTexture final : public Resident {
 public:
  DeviceTexture(Device& device, TextureData& data)
      : object_(std::in_place, device, ObjectKind::texture), data_(data) {}

  /// Makes the copy if there is none yet.
  static DeviceTexture& of(Device& device, TextureData& data);

  /// Binds it to the active unit, which is `unit`, and brings it up to date. It is read by its own
  /// sampler, unless there is a `separate` one.
  void bind(GLuint unit, const std::optional<Sampler>& separate);
  /// Brings it up to date, and leaves the bindings alone.
  void update();
  /// The same for one that is about to be written, whose smaller levels can wait.
  void update_for_writing(int level);
  void mark_written();
  /// Says that its contents are the resolve of these samples, which is done when they are needed.
  void resolve_later(const std::shared_ptr<TextureData>& samples);

  /// Makes the texture this size, on the device alone. Without `zeroes`, its contents are
  /// undefined.
  void allocate(const TextureStorage& storage, bool zeroes);
  /// Makes one of the application's textures stand for it, until the host replaces the contents.
  void adopt(GLuint name, const TextureStorage& storage, bool has_exact_format);
  void download(int level, std::vector<Image>& layers) override;

  [[nodiscard]] GLuint name() const { return object_->name(); }
  [[nodiscard]] Device& device() const { return object_->device(); }
  [[nodiscard]] const TextureStorage& storage() const { return storage_; }
  [[nodiscard]] StoredTexture stored() const { return {name(), storage_}; }
  /// Changes when the GL object or its memory is replaced.
  [[nodiscard]] std::uint64_t generation() const { return generation_; }
  /// False for a texture of the application's in a format that Shale can only sample.
  [[nodiscard]] bool has_exact_format() const { return has_exact_format_; }

 private:
  [[nodiscard]] ScopedBinding scoped_binding() const;
  [[nodiscard]] bool is_current() const;
  void own_object();
  /// Uploads the rectangles that the host has changed, if that is all that it has done.
  void take_patches();
  void describe_to_host();
  void finish_resolve();
  // These need it to be bound.
  void refresh();
  void define(const TextureStorage& storage, int first_level = 0);
  void upload();

  std::optional<Object> object_;
  TextureData& data_;
  TextureStorage storage_;
  /// The versions of `data_` that level 0 shows, and that the levels made from it do.
  std::uint64_t version_ = 0, smaller_version_ = 0;
  std::uint64_t generation_ = 0;
  std::optional<Sampler> sampler_;
  std::shared_ptr<TextureData> unresolved_;
  /// Level 0 was drawn to or patched, so the device makes the smaller levels.
  bool has_changed_here_ = false;
  bool has_exact_format_ = true;
};

}  // namespace shale::gl::detail
