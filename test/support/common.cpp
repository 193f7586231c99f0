#include "support/common.hpp"

#include <cstdlib>
#include <fstream>
#include <random>
#include <sstream>

namespace shale::test {

std::string error_of(const std::function<void()>& action) {
  try {
    action();
  } catch (const Error& error) {
    return error.what();
  }
  return "no error";
}

TemporaryFolder::TemporaryFolder() {
  namespace fs = std::filesystem;
  do {
    path_ = fs::temp_directory_path() / ("shale-test-" + std::to_string(std::random_device()()));
  } while (!fs::create_directory(path_));
  fs::permissions(path_, fs::perms::owner_all);
}

TemporaryFolder::~TemporaryFolder() {
  std::error_code ignored;
  std::filesystem::remove_all(path_, ignored);
}

void set_variable(const char* name, const char* value) {
#ifdef _WIN32
  _putenv_s(name, value == nullptr ? "" : value);
#else
  value == nullptr ? unsetenv(name) : setenv(name, value, 1);
#endif
}

ScopedVariable::ScopedVariable(const char* name, const std::string& value) : name_(name) {
  set_variable(name, value.c_str());
}

ScopedVariable::~ScopedVariable() { set_variable(name_, nullptr); }

std::string read_text(const std::string& path) {
  const std::ifstream file(path, std::ios::binary);
  if (!file) throw std::runtime_error("cannot read " + path);
  std::ostringstream contents;
  contents << file.rdbuf();
  return contents.str();
}

void write_text(const std::string& path, std::string_view contents) {
  std::ofstream(path, std::ios::binary) << contents;
}

std::size_t count_of(std::string_view needle, std::string_view text) {
  std::size_t count = 0;
  for (std::size_t at = text.find(needle); at != std::string_view::npos;
       at = text.find(needle, at + 1))
    ++count;
  return count;
}

}  // namespace shale::test
