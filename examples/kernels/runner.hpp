// What each kernel example does around its kernel: flags, a context and errors.
#pragma once

#include <functional>

#include "common/flags.hpp"
#include "shale/gl.hpp"

namespace example {

/// A flag or, with no dashes, a positional argument. It is required if `value` starts empty.
struct PathFlag {
  std::string name, help;
  std::string* value;
};

/// Parses the flags and calls `body` in a headless context. Returns the exit status.
int run_kernels(int argc, char** argv, const std::string& description,
                const std::vector<NumberFlag>& numbers, const std::vector<PathFlag>& paths,
                const std::function<void(shale::Target)>& body);

}  // namespace example
