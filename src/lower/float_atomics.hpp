// Adds floats atomically where the device cannot: by comparing and swapping their bits.
#pragma once

#include "lower/lower.hpp"
#include "lower/term.hpp"

namespace shale::lower {

/// `load` reads the integer that `place` names, and `atomic` is the atomic operation on such
/// memory. Returns the old float.
Term add_by_swapping(ir::Builder& builder, ir::Operation load, ir::Op atomic,
                     std::vector<ir::Operand> place, Term addend);

/// For shared arrays and a kernel's buffers, which then hold integers. With `is_native`, only for
/// the buffers that hold integers anyway. Comes after lower_pointers and check_array_bounds.
bool swap_float_atomics(ir::Module& module, std::vector<BufferUse>& buffers, bool is_native);

}  // namespace shale::lower
