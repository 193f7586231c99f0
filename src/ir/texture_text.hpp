// Textures and samplers in IR text.
#pragma once

#include <span>

#include "ir/global.hpp"
#include "ir/print.hpp"

namespace shale::ir {

/// The host's pixels and samplers, as IR text sees them.
class TextureBindings {
 public:
  TextureBindings() = default;
  TextureBindings(const TextureBindings&) = delete;
  TextureBindings& operator=(const TextureBindings&) = delete;
  virtual ~TextureBindings() = default;

  using Shared = std::shared_ptr<Global>;
  using Level = std::vector<Image>;

  [[nodiscard]] virtual Sampler state_of(const Global& sampler) const = 0;
  [[nodiscard]] virtual Sampler sampler_of(const Global& texture) const = 0;
  [[nodiscard]] virtual int level_of(const Global& image) const = 0;
  /// Its own, as a shader reads them. An integer is held as its bits.
  [[nodiscard]] virtual std::span<const Level> levels_of(Global& texture) const = 0;
  /// Null where one is not set.
  [[nodiscard]] virtual std::vector<Shared> elements_of(const Global& table) const = 0;

  // These throw an Error for what makes no sense.
  [[nodiscard]] virtual Shared new_sampler(Global declared, Sampler sampler) const = 0;
  /// `level` is the one of its `base` that it shows, if it has one.
  [[nodiscard]] virtual Shared new_texture(Global declared, Sampler sampler, int level) const = 0;
  [[nodiscard]] virtual Shared view_through(const Shared& texture, const Shared& sampler) const = 0;
  virtual void set_levels(Global& texture, std::vector<Level> levels) const = 0;
  virtual void set_element(Global& table, std::uint32_t index, const Shared& texture) const = 0;
};

struct ParseState;

/// Writes the lines that declare `textures`, which instructions know by their positions.
void print_textures(std::string& out, const std::vector<std::shared_ptr<Global>>& textures,
                    const TextureBindings& bindings, Texels texels);
/// Reads one such line, if the next is one.
bool accept_texture_line(ParseState& state);

}  // namespace shale::ir
