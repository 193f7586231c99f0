#pragma once

#include "glsl/expressions.hpp"

namespace shale::glsl {

/// An array is cleared by assigning a table of zeros to it, since llvmpipe would count the turns of
/// a loop against the shader's own. One longer than this gets a loop of few turns instead.
inline constexpr std::uint32_t most_zeros = 4096;
/// The name of that table.
std::string zeros_for(const ir::Array& array);

/// Prints everything that comes before main().
void declare_globals(Text& out, const ir::Function& function, const lower::Entries& entries,
                     const target::Capabilities& has, Expressions& expressions);

}  // namespace shale::glsl
