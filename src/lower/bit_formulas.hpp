// GLSL 4's functions on bits, for targets that have only 32-bit integers and bit casts.
#pragma once

#include "lower/term.hpp"

namespace shale::lower {

/// For a bit field, a bit count, a high product or a part of a float. The undefined cases must have
/// been avoided. The result may use others of these operations.
Term bit_formula(ir::Builder& builder, ir::ValueId id);

Term pack_formula(ir::Packing packing, Term vector);
Term unpack_formula(ir::Builder& builder, ir::Packing packing, Term word);

}  // namespace shale::lower
