#pragma once

#include <string_view>

namespace shale::target {

/// For the words that GLSL's lists may not cover.
bool is_reserved_in_wgsl(std::string_view name);

}  // namespace shale::target
