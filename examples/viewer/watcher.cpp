#include "viewer/watcher.hpp"

#include <utility>

#include "viewer/rebuild.hpp"

namespace viewer {

Watcher::Watcher(std::filesystem::path source, std::string compiler, std::function<void()> wake)
    : source_(std::move(source)), compiler_(std::move(compiler)) {
  if (!std::filesystem::is_regular_file(source_))
    throw shale::Error("there is no file \"" + source_.string() + "\" to watch");
  while (!build({})) {
  }
  thread_ = std::jthread([this, wake = std::move(wake)](const std::stop_token& stop) {
    for (; !stop.stop_requested(); std::this_thread::sleep_for(std::chrono::milliseconds(30))) {
      while (has_changed() && !stop.stop_requested()) {
        if (build(stop)) wake();
      }
    }
  });
}

bool Watcher::has_changed() const {
  // In the middle of a save, the file may be empty or missing.
  const std::string now = contents_of(source_);
  return !now.empty() && now != built_;
}

bool Watcher::build(const std::stop_token& stop) {
  built_ = contents_of(source_);
  bool is_unwanted = false;
  Result result;
  try {
    result.material = rebuild(source_, compiler_,
                              [&] { return is_unwanted = stop.stop_requested() || has_changed(); });
  } catch (const std::exception& error) {
    result.error = error.what();
  }
  if (is_unwanted) {
    built_.clear();
    return false;
  }
  const std::lock_guard lock(mutex_);
  latest_ = std::move(result);
  return true;
}

std::optional<Watcher::Result> Watcher::take() {
  const std::lock_guard lock(mutex_);
  return std::exchange(latest_, std::nullopt);
}

}  // namespace viewer
