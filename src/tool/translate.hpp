// HLSL and Metal, where shale-opt was built with them.
#pragma once

#include "shale/compile.hpp"
#include "shale/translation.hpp"

namespace shale::tool {

/// `language` is "hlsl" or "msl".
Translation translate(const Shader& shader, std::string_view language);

}  // namespace shale::tool
