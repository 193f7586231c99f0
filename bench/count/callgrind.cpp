#include "count/callgrind.hpp"

#include <filesystem>
#include <fstream>

#include "common/process.hpp"
#include "shale/error.hpp"

namespace shale::bench {
namespace {

double total_in(const std::string& profile) {
  constexpr std::string_view label = "totals: ";
  std::ifstream file(profile);
  for (std::string line; std::getline(file, line);) {
    if (line.starts_with(label)) return std::stod(line.substr(label.size()));
  }
  throw Error(profile + " has no total");
}

}  // namespace

std::vector<double> count_instructions(const std::string& name,
                                       const std::vector<std::string>& arguments) {
  namespace fs = std::filesystem;
  fs::create_directories(SHALE_PROFILE_DIR);
  const std::string stem = SHALE_PROFILE_DIR "/" + name;
  const auto profile = [&](std::size_t call) { return stem + '.' + std::to_string(call); };
  for (std::size_t call = 1; fs::exists(profile(call)); ++call) fs::remove(profile(call));

  std::vector<std::string> command{"valgrind",
                                   "--quiet",
                                   "--tool=callgrind",
                                   "--toggle-collect=shale_counted",
                                   "--dump-after=shale_counted",
                                   "--callgrind-out-file=" + stem,
                                   fs::read_symlink("/proc/self/exe")};
  command.insert(command.end(), arguments.begin(), arguments.end());
  run_process(command);
  fs::remove(stem);  // what came after the last call, which is nothing

  std::vector<double> counts;
  for (std::size_t call = 1; fs::exists(profile(call)); ++call) {
    counts.push_back(total_in(profile(call)));
  }
  if (counts.empty()) throw Error("callgrind counted nothing for " + name);
  return counts;
}

[[gnu::noinline]] void shale_counted(const std::function<void()>& work) {
  // Through a volatile, so that the compiler makes no specialized copy under another name.
  const std::function<void()>* volatile opaque = &work;
  (*opaque)();
}

}  // namespace shale::bench
