#include "common/process.hpp"

#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cstring>

#include "shale/error.hpp"

namespace shale::bench {

void run_process(std::vector<std::string> words) {
  std::vector<char*> arguments;
  for (std::string& word : words) arguments.push_back(word.data());
  arguments.push_back(nullptr);
  pid_t child = 0;
  if (const int error =
          posix_spawnp(&child, arguments[0], nullptr, nullptr, arguments.data(), environ)) {
    throw Error("cannot start " + words[0] + ": " + std::strerror(error));
  }
  int status = 0;
  if (waitpid(child, &status, 0) < 0 || status != 0) throw Error(words[0] + " failed");
}

}  // namespace shale::bench
