// The host's pixels for a texture, and the copies that devices keep of them.
#pragma once

#include <memory>
#include <mutex>
#include <span>
#include <vector>

#include "ir/global.hpp"
#include "shale/detail/handle.hpp"

namespace shale::detail {

struct TextureData;

/// A copy of a texture that a runtime keeps on a device.
class Resident {
 public:
  Resident() = default;
  Resident(const Resident&) = delete;
  Resident& operator=(const Resident&) = delete;
  virtual ~Resident() = default;
  /// Called for each of the texture's own levels.
  virtual void download(int level, std::vector<Image>& layers) = 0;
};

struct SamplerData : ir::Global {
  Sampler sampler;
};

/// Texels are kept as a shader reads them: rounded to the format, sRGB decoded, depth in red, and
/// an integer's bits, not its value, in each float.
struct TextureData : ir::Global {
  /// A cube array has six layers for each cube, and a multisampled texture one for each sample.
  using Level = std::vector<Image>;

  /// A rectangle that the host has changed.
  struct Patch {
    std::uint64_t version_before;
    int level, layer, x, y, width, height;
  };

  /// What `table[index]` stands for until it is looked up. It never reaches the IR.
  struct Choice {
    std::shared_ptr<TextureData> table;
    Handle index;
  };

  /// One texel of zeros, or a cube of them.
  explicit TextureData(ir::Global declared);

  /// Replaces the contents, which must suit the kind, and rounds them to the format.
  void set_levels(std::vector<Level> new_levels, CallSite site);
  /// Fails with the texture's name before `reason`.
  [[noreturn]] void refuse(CallSite site, std::string_view reason) const;
  /// Replaces the contents with zeros of this format and size.
  void allocate(ir::TexelFormat new_format, std::array<int, 3> size, CallSite site);
  /// Level 0, fetched first if a device has drawn to it.
  const Level& layers();
  /// The first `level_count()` of these are current.
  const std::vector<Level>& levels();
  /// One of its own levels, for the host to change. It must then call `host_wrote`.
  Level& level_to_write(int number);
  /// Makes all its present levels its own, so that they no longer follow from the first.
  void keep_levels();

  void host_wrote();
  void host_wrote(Patch patch);
  /// All that has changed in its own levels since a copy was made, or none if that is not known.
  [[nodiscard]] std::optional<std::span<const Patch>> patches_since(std::uint64_t copied) const;
  /// Says that `resident` now has the only current contents.
  void device_wrote(Resident& resident);

  /// Its own; or else all, if any sampler that reads it has `mipmaps`.
  [[nodiscard]] int level_count() const;
  /// The width, height and layers of a level.
  [[nodiscard]] std::array<int, 3> size_at(int number) const;

  /// What has the texels: this, unless it is a view.
  TextureData& holder() { return base ? static_cast<TextureData&>(*base) : *this; }
  /// Of a table, or a view of one: a texture that is one texel of zeros if none has been set.
  TextureData& element(std::size_t index);
  /// The separate sampler's state, if it is read through one. Integers are never blended.
  [[nodiscard]] Sampler sampler_in_use() const;
  /// The same, for an element of this table.
  [[nodiscard]] Sampler sampler_for(const TextureData& texture) const {
    return separate_sampler ? sampler_in_use() : texture.sampler_in_use();
  }

  Sampler sampler;
  /// Of a table: its textures, which are not views. One that is not set is null.
  std::vector<std::shared_ptr<TextureData>> elements;
  std::optional<Choice> choice;
  /// Of an image that is a view: the level of `base` that it shows.
  int level = 0;
  /// How many levels the user has supplied, or a device draws to. With 1, the smaller levels are
  /// made from the first.
  int own_levels = 1;
  /// An image shows one of its smaller levels, which must then stay its own.
  bool has_level_images = false;
  /// Of a multisampled texture, for which `layer_count` is the same.
  int samples = 1;
  int width = 1, height = 1, layer_count = 1;
  std::uint64_t version = serial;

  std::vector<Level> stored_levels;
  std::vector<Patch> patches;
  Resident* newer_copy = nullptr;
  std::vector<std::unique_ptr<Resident>> residents;
  /// The separate samplers that read it, or a table that it is in.
  std::vector<std::weak_ptr<SamplerData>> readers;
  std::vector<std::weak_ptr<TextureData>> views;
  /// Of a table: what stands for the elements that are not set.
  std::shared_ptr<TextureData> blank;
  /// Threads that share a program may all be the first to need the smaller levels.
  mutable std::recursive_mutex mutex;
};

inline TextureData& texture_data(ir::Global& texture) { return static_cast<TextureData&>(texture); }

const ir::TextureBindings& host_textures();

}  // namespace shale::detail
