// Runs the example programs, gives them a display, and compares their pictures.
#pragma once

#include <sys/types.h>

#include "support/common.hpp"

namespace shale::test {

using Arguments = std::vector<std::string>;

/// The command line of the example `shale-NAME`.
Arguments example(const std::string& name, const Arguments& arguments);
/// Runs an example with --output, and loads that picture. Throws if it fails.
Image picture_from(const std::string& name, Arguments arguments);

/// The share of the pixels in which a colour channel differs by more than `tolerance`.
double share_differing(const Image& a, const Image& b, float tolerance);
Image crop(const Image& image, int left, int bottom, int width, int height);

/// A program that runs beside the test, and is ended with this.
class Process {
 public:
  explicit Process(const Arguments& arguments);
  Process(const Process&) = delete;
  Process& operator=(const Process&) = delete;
  ~Process();

  /// Waits for a line of its standard output. Throws if it ends, or seems to have hung.
  std::string read_line();
  /// Waits for it to end by itself, and gives its status.
  int wait();

 private:
  pid_t id_ = 0;
  int output_ = -1;
};

/// A new X server, which DISPLAY names for as long as it lives.
class VirtualDisplay {
  Process server_{
      {"Xvfb", "-displayfd", "1", "-screen", "0", "1024x768x24", "-nolisten", "tcp", "-noreset"}};
  ScopedVariable display_{"DISPLAY", ':' + server_.read_line()};
};

}  // namespace shale::test
