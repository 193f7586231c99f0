// The textures, images, blocks and storage buffers of one program, and their bindings.
#pragma once

#include "runtime/gl/memory.hpp"
#include "runtime/gl/texture.hpp"

namespace shale::gl::detail {

class BoundResources {
 public:
  /// The shaders must outlive it.
  BoundResources(Device& device, std::span<const Shader> stages);

  /// Uploads what has changed, and binds everything. Allocates nothing unless a size has changed.
  void bind();
  /// Says that the device has the newest contents of those that the program writes. Returns whether
  /// there are any.
  bool mark_written();
  /// The entry through which the program reads or writes these texels, or null.
  [[nodiscard]] const Layout::TextureEntry* user_of(const TextureData& texels) const;

 private:
  struct TextureUse {
    const Layout::TextureEntry* entry;
    /// Null for a table, whose textures may be others at each draw.
    DeviceTexture* copy;
  };
  struct BlockUse {
    int binding;
    std::shared_ptr<DeviceBlock> copy;
  };
  struct StorageUse {
    const Layout::StorageEntry* entry;
    DeviceStorage* copy;
  };

  void bind_textures();

  Device& device_;
  std::vector<TextureUse> textures_, images_;
  std::vector<BlockUse> blocks_;
  std::vector<StorageUse> storage_;
};

}  // namespace shale::gl::detail
