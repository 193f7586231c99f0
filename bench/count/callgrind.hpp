// Counts instructions, by running this program again under callgrind.
#pragma once

#include <functional>
#include <string>
#include <vector>

namespace shale::bench {

/// Runs this program with `arguments`, and gives the instructions of each of its calls of
/// `shale_counted`. Their profiles stay in the build folder, as profiles/NAME.1 and so on.
std::vector<double> count_instructions(const std::string& name,
                                       const std::vector<std::string>& arguments);

/// Runs `work`. Callgrind finds this function by its name.
extern "C" void shale_counted(const std::function<void()>& work);

}  // namespace shale::bench
