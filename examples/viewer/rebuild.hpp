// Makes a Program of a user's C++ file. Their code runs in a process of its own, and comes back as
// IR text, so nothing that it does can bring the viewer down.
#pragma once

#include <filesystem>
#include <functional>
#include <string>

#include "shale/program.hpp"

namespace viewer {

/// The argument with which the viewer runs itself, followed by a library and a file for its text.
inline constexpr std::string_view record_flag = "--record-material";
/// What that run does. Returns its exit status.
int record_material(const char* library, const char* text_path);

/// `source` defines `shale::Program material()`. Throws an Error with the compiler's or the code's
/// own message. It gives up, also with an Error, as soon as `is_unwanted()`.
shale::Program rebuild(const std::filesystem::path& source, const std::string& compiler,
                       const std::function<bool()>& is_unwanted);

/// Empty if it cannot be read.
std::string contents_of(const std::filesystem::path& file);

}  // namespace viewer
