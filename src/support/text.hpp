#pragma once

#include <string>
#include <string_view>

namespace shale {

/// With U+FFFD in place of whatever is not UTF-8, for the formats that allow nothing else.
std::string as_utf8(std::string_view text);

}  // namespace shale
