// The host's values and pixels for each global, which it changes between runs. Every global is made
// as one of these, so a program keeps its bindings alive, although the IR cannot see them.
#pragma once

#include <deque>
#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "eval/texture_data.hpp"
#include "ir/memory.hpp"
#include "ir/module.hpp"

namespace shale::detail {

using ir::element_count;
using ir::Extents;
using ir::next_stamp;

struct UniformData : ir::Global, ir::UniformValue, std::enable_shared_from_this<UniformData> {
  UniformData(std::string uniform_name, ValueType element_type, Extents array_extents = {});
  /// Part of a block shares in owning the block.
  std::shared_ptr<UniformData> shared();
  void touch() { version = next_stamp(); }
  /// Sets every component. The version changes only if one of them does.
  void assign(std::span<const std::uint32_t> components);
  [[nodiscard]] double number(std::size_t component) const;

  /// Changes with the value, and is shared with no other uniform.
  std::uint64_t version = serial;
  /// Of a derived uniform: the module that computes it, and where it starts among the components
  /// of that module's outputs. Only the GL runtime keeps its `bits` up to date.
  std::shared_ptr<const ir::Module> formula;
  std::size_t formula_offset = 0;
};

/// A uniform block, or push constants.
struct BlockData : ir::Memory, std::enable_shared_from_this<BlockData> {
  /// Makes a uniform for each scalar, vector or matrix among the members.
  explicit BlockData(const ir::Memory& declared);
  /// Changes whenever a part does.
  [[nodiscard]] std::uint64_t version() const;
  /// Writes the present values to `size` bytes, and leaves the padding alone.
  void pack(std::span<std::byte> bytes) const;

  std::deque<UniformData> values;
};

/// A copy of a storage buffer that a runtime keeps on a device.
class ResidentBuffer {
 public:
  ResidentBuffer() = default;
  ResidentBuffer(const ResidentBuffer&) = delete;
  ResidentBuffer& operator=(const ResidentBuffer&) = delete;
  virtual ~ResidentBuffer() = default;
  virtual void download(std::vector<std::uint32_t>& words) = 0;
};

struct BufferData : ir::Memory, std::enable_shared_from_this<BufferData> {
  explicit BufferData(const ir::Memory& declared) : Memory(declared) {}
  /// The contents, fetched first if a device has written to them.
  std::vector<std::uint32_t>& words();
  /// Must follow a change to `words()`.
  void host_wrote() { version = next_stamp(); }
  /// Says that `resident` now has the only current contents.
  void device_wrote(ResidentBuffer& resident) {
    newer_copy = &resident;
    version = next_stamp();
  }
  [[nodiscard]] std::size_t element_count() const { return 4 * stored_words.size() / size; }

  /// Its size is right even while a device has newer contents.
  std::vector<std::uint32_t> stored_words;
  std::uint64_t version = serial;
  ResidentBuffer* newer_copy = nullptr;
  std::vector<std::unique_ptr<ResidentBuffer>> residents;
  /// The objects that stand for elements on the host, by their index.
  std::map<std::size_t, std::shared_ptr<void>> host_elements;
  std::mutex mutex;
};

inline UniformData& uniform_data(ir::Global& uniform) { return static_cast<UniformData&>(uniform); }
inline BufferData& buffer_data(ir::Memory& buffer) {
  return static_cast<BufferData&>(buffer.base ? *buffer.base : buffer);
}

/// With the present value of each specialization constant. Fails if no group can have that size.
std::array<unsigned, 3> present_group_size(const ir::EntryPoint& entry,
                                           CallSite site = latest_site);

const ir::Bindings& host_bindings();

}  // namespace shale::detail
