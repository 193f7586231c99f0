// The host's values and pixels for each global, which it changes between runs. Every global is made
// as one of these, so a program keeps its bindings alive, although the IR cannot see them.
#pragma once

#include <memory>
#include <mutex>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "ir/global.hpp"
#include "ir/operand.hpp"

namespace shale::detail {

using ir::element_count;
using ir::Extents;
using ir::next_stamp;

struct UniformData : ir::Global, ir::UniformValue, std::enable_shared_from_this<UniformData> {
  UniformData(std::string uniform_name, ValueType element_type, Extents array_extents = {});
  void touch() { version = next_stamp(); }
  /// Sets every component. The version changes only if one of them does.
  void assign(std::span<const std::uint32_t> components);
  [[nodiscard]] double number(std::size_t component) const;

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

  Sampler sampler;
  int width = 1, height = 1, layer_count = 1;
  std::uint64_t version = serial;

  std::vector<Level> stored_levels;
  Resident* newer_copy = nullptr;
  std::vector<std::unique_ptr<Resident>> residents;
  /// Threads that share a program may all be the first to need the smaller levels.
  std::recursive_mutex mutex;
};

inline UniformData& uniform_data(ir::Global& uniform) { return static_cast<UniformData&>(uniform); }
inline TextureData& texture_data(ir::Global& texture) { return static_cast<TextureData&>(texture); }

const ir::Bindings& host_bindings();

}  // namespace shale::detail
