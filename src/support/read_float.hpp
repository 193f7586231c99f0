#pragma once

#include <charconv>

namespace shale {

/// As std::from_chars, which libc++ lacks for floats. No locale has any effect on it.
std::from_chars_result read_float(const char* first, const char* last, float& value);
std::from_chars_result read_float(const char* first, const char* last, double& value);

}  // namespace shale
