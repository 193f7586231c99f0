// The uniforms and textures that functions refer to: what they are, but not what they hold.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "shale/image.hpp"
#include "shale/sampler.hpp"

namespace shale::ir {

/// A number that no other call returns, and that is greater than all before it.
std::uint64_t next_stamp();

/// The sizes of an array's dimensions, outermost first. Empty for a single value.
using Extents = std::vector<std::uint32_t>;
std::uint64_t element_count(const Extents& extents);

/// A global is known by its address, so every function that reads it means the same one.
struct Global {
  std::string name;
  /// Of a uniform, or of its elements.
  ValueType type{};
  Extents extents{};
  /// Of a texture.
  TextureKind kind = TextureKind::d2;
  /// Orders globals as they were declared, whatever order a compiler reads them in.
  std::uint64_t serial = next_stamp();
};

struct UniformValue {
  /// Every component of every element.
  std::vector<std::uint32_t> bits;
  std::optional<std::pair<double, double>> range;
};

/// The host's values and pixels, as IR text sees them. They are kept in src/eval/bindings.hpp.
class Bindings {
 public:
  Bindings() = default;
  Bindings(const Bindings&) = delete;
  Bindings& operator=(const Bindings&) = delete;
  virtual ~Bindings() = default;

  [[nodiscard]] virtual const UniformValue& value_of(const Global& uniform) const = 0;
  [[nodiscard]] virtual Sampler sampler_of(const Global& texture) const = 0;
  [[nodiscard]] virtual const std::vector<Image>& layers_of(Global& texture) const = 0;

  [[nodiscard]] virtual std::shared_ptr<Global> new_uniform(Global declared,
                                                            UniformValue value) const = 0;
  /// Throws an Error if the layers do not suit its kind.
  [[nodiscard]] virtual std::shared_ptr<Global> new_texture(Global declared, Sampler sampler,
                                                            std::vector<Image> layers) const = 0;
};

}  // namespace shale::ir
