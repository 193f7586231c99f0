// A texture's copy in one context.
#pragma once

#include "runtime/gl/device.hpp"

namespace shale::gl::detail {

class DeviceTexture final : public Resident {
 public:
  DeviceTexture(Device& device, TextureData& data)
      : object_(device, ObjectKind::texture), data_(data) {}

  /// Makes the copy if there is none yet.
  static DeviceTexture& of(Device& device, TextureData& data);

  /// Binds it to the active unit, and brings it up to date.
  void bind();
  /// Brings it up to date, and leaves the bindings alone.
  void update();
  /// Gives it storage of the texture's size, whose contents the GPU is about to write.
  void allocate();
  void mark_written() { data_.device_wrote(*this); }
  void download(int level, std::vector<Image>& layers) override;
  [[nodiscard]] GLuint name() const { return object_.name(); }

 private:
  [[nodiscard]] ScopedBinding scoped_binding() const;
  [[nodiscard]] bool is_current() const {
    return version_ == data_.version && sampler_ == data_.sampler;
  }
  void refresh();
  void check_size() const;
  void upload_level(GLint level, int width, int height, const TextureData::Level* layers) const;
  void apply_sampler() const;

  Object object_;
  TextureData& data_;
  std::uint64_t version_ = 0;
  Sampler sampler_;
};

}  // namespace shale::gl::detail
