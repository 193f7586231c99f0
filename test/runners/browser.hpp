// A headless Chromium with one page, driven by the DevTools protocol over a pair of descriptors.
#pragma once

#include <sys/types.h>

#include <nlohmann/json.hpp>
#include <string>

#include "support/common.hpp"

namespace shale::test {

class Browser {
 public:
  explicit Browser(const std::string& program);
  Browser(const Browser&) = delete;
  Browser& operator=(const Browser&) = delete;
  ~Browser();

  /// Shows a file, and waits until it has loaded. `query` is empty, or starts with `?`.
  void open(const std::filesystem::path& file, const std::string& query = {});
  /// Returns to the file before, and waits until it has loaded again.
  void go_back();
  /// What has reached the console of an opened file since the last call.
  std::vector<std::string> take_console();
  /// Any command of the DevTools protocol, for the page.
  nlohmann::json command(const char* method, nlohmann::json parameters = nlohmann::json::object());
  /// Runs JavaScript in the page, and gives its value, awaited. An exception is a DriverError.
  nlohmann::json evaluate(const std::string& script);

 private:
  void open_page();
  nlohmann::json call(const char* method, nlohmann::json parameters);
  nlohmann::json receive();
  void hear(const nlohmann::json& message);
  [[noreturn]] void fail(const std::string& how);

  TemporaryFolder folder_;
  pid_t process_ = 0;
  int channel_ = -1;
  std::string unread_;
  /// Empty until the page is open.
  std::string page_;
  int calls_ = 0;
  bool has_loaded_ = false;
  std::vector<std::string> console_;
};

}  // namespace shale::test
