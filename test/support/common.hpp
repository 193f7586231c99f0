// What most tests need.
#pragma once

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <filesystem>
#include <functional>
#include <string>
#include <vector>

#include "shale/gl.hpp"

namespace shale::test {

/// Makes one headless context for the whole process current. With no driver, the test fails.
const gl::Context& use_gl();

/// The targets that the GL runtime can draw with.
inline constexpr Target drawable_targets[] = {Target::arb,        Target::glsl120,
                                              Target::glsl330,    Target::glsl430,
                                              Target::glsl_es300, Target::spirv_gl};

/// The message of the Error that `action` throws, or "no error".
std::string error_of(const std::function<void()>& action);

/// A new empty folder, removed with this.
class TemporaryFolder {
 public:
  TemporaryFolder();
  TemporaryFolder(const TemporaryFolder&) = delete;
  TemporaryFolder& operator=(const TemporaryFolder&) = delete;
  ~TemporaryFolder();
  [[nodiscard]] const std::filesystem::path& path() const { return path_; }
  [[nodiscard]] std::string operator/(const std::string& name) const {
    return (path_ / name).string();
  }

 private:
  std::filesystem::path path_;
};

/// Sets an environment variable, or with null removes it.
void set_variable(const char* name, const char* value);

/// Sets an environment variable for as long as it lives.
class ScopedVariable {
 public:
  ScopedVariable(const char* name, const std::string& value);
  ScopedVariable(const ScopedVariable&) = delete;
  ScopedVariable& operator=(const ScopedVariable&) = delete;
  ~ScopedVariable();

 private:
  const char* name_;
};

struct Outcome {
  int status;
  /// Standard output and standard error together.
  std::string output;
};
/// Runs a program found on PATH, with no shell.
Outcome run_command(const std::vector<std::string>& arguments);

std::string read_text(const std::string& path);
void write_text(const std::string& path, std::string_view contents);
std::size_t count_of(std::string_view needle, std::string_view text);

}  // namespace shale::test
