// Rebuilds a material whenever its file is saved.
#pragma once

#include <filesystem>
#include <functional>
#include <mutex>
#include <optional>
#include <thread>

#include "shale/program.hpp"

namespace viewer {

class Watcher {
 public:
  struct Result {
    std::optional<shale::Program> material;
    /// Why there is none.
    std::string error{};

    [[nodiscard]] const shale::Program& material_or_throw() const {
      if (!material) throw shale::Error(error);
      return *material;
    }
  };

  /// Builds the file once before it returns. After each later build, it calls `wake` on a thread
  /// of its own.
  Watcher(std::filesystem::path source, std::string compiler, std::function<void()> wake);

  /// The latest build, if that has not been taken yet.
  std::optional<Result> take();

 private:
  /// Returns false if a further save, or the end, came first.
  bool build(const std::stop_token& stop);
  [[nodiscard]] bool has_changed() const;

  std::filesystem::path source_;
  std::string compiler_;
  /// What the file held when the last build began. Comparing that, and not a time or a watch on its
  /// inode, also suits editors that save by renaming.
  std::string built_;
  std::mutex mutex_;
  std::optional<Result> latest_;
  std::jthread thread_;
};

}  // namespace viewer
