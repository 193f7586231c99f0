#pragma once

#include <iostream>
#include <string>

namespace example {

/// Redraws a bar on the standard error stream, and ends its line when all is done.
inline void show_progress(int done, int total) {
  std::string bar(static_cast<std::size_t>(40 * done / total), '#');
  bar.resize(40, '.');
  std::cerr << "\r[" << bar << "] " << done << '/' << total << (done == total ? "\n" : "");
}

}  // namespace example
