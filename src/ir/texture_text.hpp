// Textures and samplers in IR text.
#pragma once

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

  [[nodiscard]] virtual Sampler sampler_of(const Global& texture) const = 0;
  [[nodiscard]] virtual const std::vector<Image>& layers_of(Global& texture) const = 0;
  /// Throws an Error if the layers do not suit its kind.
  [[nodiscard]] virtual std::shared_ptr<Global> new_texture(Global declared, Sampler sampler,
                                                            std::vector<Image> layers) const = 0;
};

struct ParseState;

/// Writes the lines that declare `textures`, which instructions know by their positions.
void print_textures(std::string& out, const std::vector<std::shared_ptr<Global>>& textures,
                    const TextureBindings& bindings, Texels texels);
/// Reads one such line, if the next is one.
bool accept_texture_line(ParseState& state);

}  // namespace shale::ir
