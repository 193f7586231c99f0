// Samples textures as OpenGL specifies, with seamless cube maps.
#pragma once

#include "eval/bindings.hpp"
#include "ir/function.hpp"

namespace shale::eval {

/// Any texture operation that reads. One with an implicit level takes `dx` and `dy`, the
/// coordinate's derivatives; they are null where there are no neighbouring fragments.
ir::Constant look_up(detail::TextureData& texture, const ir::Operation& operation,
                     const ir::Constant* operands, const ir::Constant* dx, const ir::Constant* dy);

/// A store or an atomic, which gives the old value.
ir::Constant write_image(detail::TextureData& texture, const ir::Operation& operation,
                         const ir::Constant* operands);

}  // namespace shale::eval
