#pragma once

#include <filesystem>
#include <string>
#include <string_view>

namespace shale {

/// Shale's paths are strings. Where the system's are wide, as on Windows, a string is UTF-8, or if
/// it cannot be that, is in the system's code page, as `argv` is. Convert only through these two.
std::filesystem::path to_path(std::string_view path);
std::string from_path(const std::filesystem::path& path);
/// The path of `name` in `folder`.
std::string path_in(std::string_view folder, std::string_view name);

/// Both throw an Error that names the path and the system's reason.
std::string read_file(const std::string& path);
void write_file(const std::string& path, std::string_view contents);

/// Sixteen digits that tell whether a file has changed: its FNV-1a hash.
std::string digest(std::string_view bytes);

}  // namespace shale
