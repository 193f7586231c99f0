#pragma once

#include <string>
#include <string_view>

namespace shale {

/// Both throw an Error that names the path and the system's reason.
std::string read_file(const std::string& path);
void write_file(const std::string& path, std::string_view contents);

/// Sixteen digits that tell whether a file has changed: its FNV-1a hash.
std::string digest(std::string_view bytes);

}  // namespace shale
