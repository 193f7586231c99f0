// The uniforms and textures that functions refer to: what they are, but not what they hold.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "ir/texture_formats.hpp"
#include "shale/image.hpp"
#include "shale/resource/bind_point.hpp"
#include "shale/sampler.hpp"

namespace shale::ir {

/// A number that no other call returns, and that is greater than all before it.
std::uint64_t next_stamp();

/// The sizes of an array's dimensions, outermost first. Empty for a single value.
using Extents = std::vector<std::uint32_t>;
std::uint64_t element_count(const Extents& extents);

using resource::BindPoint;
/// The greatest set, and the greatest slot.
inline constexpr int max_slot = 0xFFFF;
struct Memory;

/// A global is known by its address, so every function that reads it means the same one.
struct Global {
  std::string name;
  /// Of a uniform, or of its elements.
  ValueType type{};
  /// Of a uniform that is an array. A table of textures has one, its size.
  Extents extents{};
  /// Of a texture.
  TextureKind kind = TextureKind::d2;
  /// Orders globals as they were declared, whatever order a compiler reads them in.
  std::uint64_t serial = next_stamp();
  std::optional<BindPoint> bind_point{};

  /// Of a uniform that is a specialization constant.
  std::optional<std::uint32_t> constant_id{};
  /// Of a uniform that is part of a block, which owns it.
  Memory* block = nullptr;

  TexelFormat format = TexelFormat::rgba32f;
  /// It is a storage image, which has no sampler.
  bool is_image = false;
  /// The number of an input attachment.
  std::optional<std::uint32_t> attachment{};
  /// What holds the contents, if this is only a view: a texture or a table that is read through
  /// `separate_sampler`, a texture of which this image is one level, or a buffer that lowering has
  /// declared with other types.
  std::shared_ptr<Global> base{};
  std::shared_ptr<Global> separate_sampler{};
};

struct UniformValue {
  /// Every component of every element.
  std::vector<std::uint32_t> bits;
  std::optional<std::pair<double, double>> range;
};

class TextureBindings;

/// The host's values and pixels, as IR text sees them. They are kept in src/eval/bindings.hpp.
class Bindings {
 public:
  Bindings() = default;
  Bindings(const Bindings&) = delete;
  Bindings& operator=(const Bindings&) = delete;
  virtual ~Bindings() = default;

  [[nodiscard]] virtual const UniformValue& value_of(const Global& uniform) const = 0;
  [[nodiscard]] virtual const std::vector<std::uint32_t>& words_of(Memory& buffer) const = 0;

  [[nodiscard]] virtual std::shared_ptr<Global> new_uniform(Global declared,
                                                            UniformValue value) const = 0;
  /// With a part for each of its members, which are zero.
  [[nodiscard]] virtual std::shared_ptr<Memory> new_block(const Memory& declared) const = 0;
  /// Returns the part, which keeps the block alive.
  virtual std::shared_ptr<Global> set_part(const std::shared_ptr<Memory>& block, std::size_t part,
                                           UniformValue value) const = 0;
  [[nodiscard]] virtual std::shared_ptr<Memory> new_buffer(
      const Memory& declared, std::vector<std::uint32_t> words) const = 0;
  [[nodiscard]] virtual const TextureBindings& textures() const = 0;
};

}  // namespace shale::ir
