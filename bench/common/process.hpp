#pragma once

#include <string>
#include <vector>

namespace shale::bench {

/// Runs a program from the PATH, and waits for it. Throws unless it succeeds.
void run_process(std::vector<std::string> words);

}  // namespace shale::bench
