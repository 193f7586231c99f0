// Rewrites of the accesses to storage buffers, and of specialization constants.
#pragma once

#include "lower/lower.hpp"

namespace shale::lower {

/// For targets with no specialization constants: each becomes its present value.
bool fold_spec_constants(ir::Module& module);

/// Gives each storage buffer that has become a Ptr the next number after `buffer_count`, and
/// returns those buffers in order. Comes before lower_pointers.
std::vector<std::shared_ptr<ir::Memory>> number_storage_pointers(ir::Module& module,
                                                                 std::uint32_t buffer_count);
/// Turns the accesses by words that lower_pointers leaves on those buffers into accesses by
/// members. `reinterprets` says that the program makes pointers from addresses, of any type.
void access_by_members(ir::Module& module, std::uint32_t buffer_count,
                       std::span<const std::shared_ptr<ir::Memory>> buffers, bool reinterprets);

/// Adds floats atomically by comparing and swapping. That needs integers, so each float member that
/// is added to is declared as a uint. Comes after check_storage_bounds.
bool swap_storage_floats(ir::Module& module);

/// Puts each access to a storage buffer under a test of its indices.
bool check_storage_bounds(ir::Function& function);

/// For Options::bounds_checks = false: takes every index to be in range.
bool trust_indices(ir::Function& function);

}  // namespace shale::lower
