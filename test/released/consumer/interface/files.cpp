#include "files.hpp"

#include <gtest/gtest.h>

#include <cstdlib>
#include <fstream>

namespace released {

std::string setting(const char* name) {
  const char* value = std::getenv(name);
  if (value == nullptr) throw std::runtime_error(std::string(name) + " is not set; use ctest");
  return value;
}

std::string data_path(const std::string& relative) {
  return setting("RELEASED_DATA") + '/' + relative;
}

std::filesystem::path fresh_folder() {
  const std::filesystem::path folder =
      std::filesystem::absolute("scratch") /
      testing::UnitTest::GetInstance()->current_test_info()->name();
  std::filesystem::remove_all(folder);
  std::filesystem::create_directories(folder);
  return folder;
}

std::string contents_of(const std::filesystem::path& path) {
  std::ifstream file(path, std::ios::binary);
  if (!file) throw std::runtime_error("cannot read " + path.string());
  return {std::istreambuf_iterator<char>(file), {}};
}

}  // namespace released
