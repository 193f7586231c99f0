#include "applications/harness.hpp"

#include <fcntl.h>
#include <poll.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cmath>
#include <csignal>
#include <utility>

namespace shale::test {

Arguments example(const std::string& name, const Arguments& arguments) {
  Arguments command{SHALE_BIN_DIR "/shale-" + name};
  command.insert(command.end(), arguments.begin(), arguments.end());
  return command;
}

Image picture_from(const std::string& name, Arguments arguments) {
  const TemporaryFolder folder;
  arguments.insert(arguments.end(), {"--output", folder / "picture.png"});
  const Outcome outcome = run_command(example(name, arguments));
  if (outcome.status != 0) throw std::runtime_error(name + " failed: " + outcome.output);
  return Image::load(folder / "picture.png");
}

double share_differing(const Image& a, const Image& b, float tolerance) {
  const int count = a.width() * a.height();
  if (a.width() != b.width() || a.height() != b.height() || count == 0) {
    throw std::runtime_error("the pictures are empty, or of different sizes");
  }
  int differing = 0;
  for (int i = 0; i < count; ++i) {
    const auto agrees = [&](std::size_t c) {
      return std::abs(std::clamp(a.data()[i][c], 0.0F, 1.0F) -
                      std::clamp(b.data()[i][c], 0.0F, 1.0F)) <= tolerance;
    };
    if (!agrees(0) || !agrees(1) || !agrees(2)) ++differing;
  }
  return static_cast<double>(differing) / count;
}

Image crop(const Image& image, int left, int bottom, int width, int height) {
  Image part(width, height);
  for (int y = 0; y < height; ++y) {
    for (int x = 0; x < width; ++x) part.at(x, y) = image.at(left + x, bottom + y);
  }
  return part;
}

Process::Process(const Arguments& arguments) {
  std::vector<char*> pointers;
  for (const std::string& argument : arguments) {
    pointers.push_back(const_cast<char*>(argument.c_str()));
  }
  pointers.push_back(nullptr);
  int ends[2];
  if (pipe2(ends, O_CLOEXEC) != 0) throw std::runtime_error("cannot make a pipe");
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_adddup2(&actions, ends[1], STDOUT_FILENO);
  const int failure = posix_spawnp(&id_, pointers[0], &actions, nullptr, pointers.data(), environ);
  posix_spawn_file_actions_destroy(&actions);
  close(ends[1]);
  output_ = ends[0];
  if (failure != 0) {
    close(output_);
    throw std::runtime_error("cannot run " + arguments[0]);
  }
}

Process::~Process() {
  if (id_ != 0) {
    kill(id_, SIGTERM);
    wait();
  }
  close(output_);
}

std::string Process::read_line() {
  constexpr int patience_ms = 180'000;
  std::string line;
  for (char c = 0;; line += c) {
    pollfd readable{output_, POLLIN, 0};
    if (poll(&readable, 1, patience_ms) != 1) throw std::runtime_error("the program has hung");
    if (read(output_, &c, 1) != 1) throw std::runtime_error("the program has ended");
    if (c == '\n') return line;
  }
}

int Process::wait() {
  int status = 0;
  waitpid(std::exchange(id_, 0), &status, 0);
  return WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
}

}  // namespace shale::test
