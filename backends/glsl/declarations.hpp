#pragma once

#include "printer/globals.hpp"
#include "printer/text.hpp"

namespace shale::glsl {

using printer::Globals;
using printer::Text;

/// An array is cleared by assigning a table of zeros to it, since llvmpipe would count the turns of
/// a loop against the shader's own. One longer than this gets a loop of few turns instead.
inline constexpr std::uint32_t most_zeros = 4096;
/// The name of that table.
std::string zeros_for(const ir::Array& array);

/// Prints everything that comes before the functions.
void declare_globals(Text& out, const Globals& globals);

}  // namespace shale::glsl
