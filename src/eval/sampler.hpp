// Samples textures as OpenGL specifies, with seamless cube maps.
#pragma once

#include "eval/bindings.hpp"
#include "ir/function.hpp"

namespace shale::eval {

/// Any texture operation that reads. One with an implicit level takes `dx` and `dy`, the
/// coordinate's derivatives; they are null where there are no neighbouring fragments.
ir::Constant look_up(detail::TextureData& texture, const ir::Operation& operation,
                     const ir::Constant* operands, const ir::Constant* dx, const ir::Constant* dy);

/// A texture's levels and sampler as they are now, which many threads can read with no lock.
struct Texels {
  /// `index` chooses from a table, and must be inside it.
  Texels(detail::TextureData& named, std::uint32_t index);
  Texels(detail::TextureData& named, detail::TextureData& its_holder);

  const detail::TextureData &view, &holder;
  Sampler sampler;
  const std::vector<detail::TextureData::Level>& levels;
  int level_count;
};
ir::Constant look_up(const Texels& texels, const ir::Operation& operation,
                     const ir::Constant* operands, const ir::Constant* dx, const ir::Constant* dy);
/// The level that a look-up through the sampler reads. Its fraction is the share of the next.
float level_read(const Texels& texels, ir::Op op, const ir::Constant* operands,
                 const ir::Constant* dx, const ir::Constant* dy);

/// A store or an atomic, which gives the old value.
ir::Constant write_image(detail::TextureData& texture, const ir::Operation& operation,
                         const ir::Constant* operands);

}  // namespace shale::eval
