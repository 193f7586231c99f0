// The host's pixels for a texture, and the copies that devices keep of them.
#pragma once

#include <memory>
#include <mutex>
#include <vector>

#include "ir/global.hpp"

namespace shale::detail {

struct TextureData;

/// A copy of a texture that a runtime keeps on a device.
class Resident {
 public:
  Resident() = default;
  Resident(const Resident&) = delete;
  Resident& operator=(const Resident&) = delete;
  virtual ~Resident() = default;
  virtual void download(std::vector<Image>& layers) = 0;
};

struct SamplerData : ir::Global {
  Sampler sampler;
};

struct TextureData : ir::Global {
  using Level = std::vector<Image>;

  /// Replaces the contents, which must suit the kind.
  void set_layers(Level new_layers, CallSite site);
  /// Level 0, fetched first if a device has drawn to it.
  const Level& layers();
  /// Every level that the sampler uses.
  const std::vector<Level>& levels();
  /// Says that the host has written to level 0.
  void host_wrote();
  /// Says that `resident` now has the only current contents.
  void device_wrote(Resident& resident);
  [[nodiscard]] int level_count() const;

  /// What has the texels: this, unless it is a view.
  TextureData& holder() { return base ? static_cast<TextureData&>(*base) : *this; }
  /// The separate sampler's state, if it is read through one.
  [[nodiscard]] const Sampler& sampler_in_use() const {
    return separate_sampler ? static_cast<const SamplerData&>(*separate_sampler).sampler : sampler;
  }

  Sampler sampler;
  /// Of a table: its textures. One that is not set reads as zero.
  std::vector<std::shared_ptr<TextureData>> elements;
  /// Of an image that is a view: the level of `base` that it shows.
  int level = 0;
  /// How many levels the user has supplied, or a device draws to. With 1, the sampler's smaller
  /// levels are made from the first.
  int own_levels = 1;
  /// The host holds a multisampled texture's samples as its layers, and a cube array's faces six
  /// to a cube. It holds an integer texel's bits, not its value, in each float.
  int samples = 1;
  int width = 1, height = 1, layer_count = 1;
  std::uint64_t version = serial;

  std::vector<Level> stored_levels;
  Resident* newer_copy = nullptr;
  std::vector<std::unique_ptr<Resident>> residents;
  /// Threads that share a program may all be the first to need the smaller levels.
  std::recursive_mutex mutex;
};

inline TextureData& texture_data(ir::Global& texture) { return static_cast<TextureData&>(texture); }

const ir::TextureBindings& host_textures();

}  // namespace shale::detail
