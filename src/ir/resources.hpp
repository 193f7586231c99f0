// The uniforms and textures that programs refer to. The host changes them between runs.
#pragma once

#include <memory>
#include <mutex>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "ir/operand.hpp"
#include "shale/image.hpp"
#include "shale/sampler.hpp"

namespace shale::detail {

/// A number that no other call returns, and that is greater than all before it.
std::uint64_t next_stamp();

/// The sizes of an array's dimensions, outermost first. Empty for a single value.
using Extents = std::vector<std::uint32_t>;
std::uint64_t element_count(const Extents& extents);

struct UniformData : std::enable_shared_from_this<UniformData> {
  UniformData(std::string uniform_name, ValueType element_type, Extents array_extents = {});
  void touch() { version = next_stamp(); }
  /// Sets every component. The version changes only if one of them does.
  void assign(std::span<const std::uint32_t> components);

  std::string name;
  ValueType type;
  Extents extents;
  std::vector<std::uint32_t> bits;
  std::optional<std::pair<double, double>> range;
  /// Orders uniforms as they were declared, whatever order a compiler reads them in.
  std::uint64_t serial = next_stamp();
  /// Changes with the value, and is shared with no other uniform.
  std::uint64_t version = serial;
};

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

struct TextureData {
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

  std::string name;
  TextureKind kind = TextureKind::d2;
  Sampler sampler;
  int width = 1, height = 1, layer_count = 1;
  std::uint64_t serial = next_stamp();
  std::uint64_t version = serial;

  std::vector<Level> stored_levels;
  Resident* newer_copy = nullptr;
  std::vector<std::unique_ptr<Resident>> residents;
  /// Threads that share a program may all be the first to need the smaller levels.
  std::recursive_mutex mutex;
};

}  // namespace shale::detail
