// The files that the tests read and write.
#pragma once

#include <filesystem>
#include <string>

namespace released {

/// An environment variable that CTest sets.
std::string setting(const char* name);
/// A path in the consumer's source folder.
std::string data_path(const std::string& relative);
/// An empty folder for the running test, in the working folder.
std::filesystem::path fresh_folder();
std::string contents_of(const std::filesystem::path& path);

}  // namespace released
