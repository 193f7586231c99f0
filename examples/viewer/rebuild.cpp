#include "viewer/rebuild.hpp"

#include <dlfcn.h>
#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <csignal>
#include <cstring>
#include <fstream>
#include <iostream>
#include <sstream>
#include <thread>

#include "shale/compile.hpp"

namespace viewer {
namespace {

namespace fs = std::filesystem;
using shale::Error;
using std::chrono::seconds;

constexpr seconds longest_compile{120}, longest_recording{5};
constexpr std::size_t longest_message = 4000;

/// Comes before the user's file, so that a `material` of another type does not compile.
constexpr const char* declaration = R"(namespace shale { class Program; }
shale::Program material();
extern "C" { shale::Program (*shale_watched_material)() = material; }
)";

struct Scratch {
  Scratch() {
    if (mkdtemp(path.data()) == nullptr) throw Error("cannot make the folder " + path);
  }
  Scratch(const Scratch&) = delete;
  Scratch& operator=(const Scratch&) = delete;
  ~Scratch() {
    std::error_code ignored;
    fs::remove_all(path, ignored);
  }
  std::string path = fs::temp_directory_path() / "shale-viewer-XXXXXX";
};

/// In a process group of its own, so that it can be ended with all that it starts.
pid_t start(std::vector<std::string> words, const std::string& log) {
  std::vector<char*> arguments(words.size() + 1);
  std::ranges::transform(words, arguments.begin(), [](std::string& word) { return word.data(); });
  posix_spawn_file_actions_t files;
  posix_spawn_file_actions_init(&files);
  posix_spawn_file_actions_addopen(&files, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
  posix_spawn_file_actions_addopen(&files, STDOUT_FILENO, log.c_str(), O_WRONLY | O_CREAT | O_TRUNC,
                                   0600);
  posix_spawn_file_actions_adddup2(&files, STDOUT_FILENO, STDERR_FILENO);
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP);
  pid_t process = 0;
  const int error =
      posix_spawnp(&process, arguments[0], &files, &attributes, arguments.data(), environ);
  posix_spawnattr_destroy(&attributes);
  posix_spawn_file_actions_destroy(&files);
  if (error != 0) throw Error("cannot run " + words[0] + ": " + std::strerror(error));
  return process;
}

/// Throws unless it succeeds. `who` begins the message.
void run(const std::string& who, const std::vector<std::string>& words, seconds allowed,
         const Scratch& scratch, const std::function<bool()>& is_unwanted) {
  const std::string log = scratch.path + "/log";
  const pid_t process = start(words, log);
  const auto deadline = std::chrono::steady_clock::now() + allowed;
  int status = 0;
  std::string how;
  while (waitpid(process, &status, how.empty() ? WNOHANG : 0) == 0) {
    std::this_thread::sleep_for(std::chrono::milliseconds(10));
    if (std::chrono::steady_clock::now() < deadline && !is_unwanted()) continue;
    how = "did not finish in " + std::to_string(allowed.count()) + " seconds";
    kill(-process, SIGKILL);
  }
  if (WIFEXITED(status) && WEXITSTATUS(status) == 0) return;
  if (how.empty())
    how = WIFSIGNALED(status) ? std::string("crashed: ") + strsignal(WTERMSIG(status)) : "failed";
  std::string output(longest_message, '\0');
  output.resize(
      static_cast<std::size_t>(std::ifstream(log).read(output.data(), longest_message).gcount()));
  throw Error(who + ' ' + how + (output.empty() ? "" : '\n' + output));
}

}  // namespace

std::string contents_of(const fs::path& file) {
  std::ostringstream text;
  text << std::ifstream(file).rdbuf();
  return text.str();
}

int record_material(const char* library, const char* text_path) try {
  // In case the viewer has gone, and cannot end this.
  alarm(static_cast<unsigned>(2 * longest_recording.count()));
  void* const loaded = dlopen(library, RTLD_NOW);
  if (loaded == nullptr)
    throw Error(std::string(dlerror()) +
                "\nThe file must define shale::Program material(), and all that it uses.");
  const auto material =
      *static_cast<shale::Program (**)()>(dlsym(loaded, "shale_watched_material"));
  return std::ofstream(text_path) << to_text(material()) << std::flush ? 0 : 1;
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}

shale::Program rebuild(const fs::path& source, const std::string& compiler,
                       const std::function<bool()>& is_unwanted) {
  const Scratch scratch;
  const fs::path self = fs::read_symlink("/proc/self/exe");
  const std::string header = scratch.path + "/material.hpp",
                    library = scratch.path + "/material.so",
                    text = scratch.path + "/material.shale";
  std::ofstream(header) << declaration;
  // Shale's own code comes from the viewer, which exports it, so there is next to nothing to link.
  run("the compiler",
      {compiler, "-std=c++20", "-shared", "-fPIC", "-I",
       (self.parent_path() / SHALE_BIN_TO_INCLUDE).lexically_normal(), "-include", header, "-o",
       library, "-x", "c++", fs::absolute(source)},
      longest_compile, scratch, is_unwanted);
  run("material()", {self, std::string(record_flag), library, text}, longest_recording, scratch,
      is_unwanted);
  if (!fs::exists(text) || fs::is_empty(text))
    throw Error("material() ended its process without returning");
  return shale::from_text(contents_of(text));
}

}  // namespace viewer
