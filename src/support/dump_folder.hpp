// The files of a dump. The folder may hold a user's files too, so each of Shale's can be told by
// its contents: a step is a graph titled with its own name that carries IR text, and the first step
// lists the finished shader with a digest of it.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace shale {

class DumpFolder {
 public:
  /// Makes the folder, and removes the earlier dump in it.
  explicit DumpFolder(std::string path);

  /// The next step's number and name, as in 012-dead-code.
  [[nodiscard]] std::string next_title(std::string_view step) const;
  /// `graph` must be a dot graph with that title.
  void add_step(const std::string& title, std::string graph, std::string_view ir_text);
  /// Writes shader.EXTENSION, or shader.shale.EXTENSION if the user has a file of that name.
  /// Adds `comments` to the last step's IR text.
  void add_shader(std::string_view extension, std::string_view contents,
                  std::string_view comments) const;

 private:
  std::string path_, last_step_;
  unsigned steps_ = 0;
};

/// Makes a folder in `root` that no other dump has, named by this run, a count and `stage`.
std::string new_dump_folder(std::string_view root, std::string_view stage);

/// The paths of the files that make up the dump in a folder.
struct DumpFiles {
  /// In order.
  std::vector<std::string> steps;
  /// Empty if the dump did not get that far.
  std::string shader;
};
DumpFiles find_dump(const std::string& folder);

/// The IR text that a step's file carries. Other lines are left blank, so that an error in the text
/// has the file's line number.
std::string text_in_step_file(const std::string& path);

/// A file that a program's lines are in. Nothing unless it is a plain file of at most 4 MiB that
/// can be read.
std::optional<std::string> read_source_file(const std::string& path);

/// 7 as "007".
std::string three_digits(unsigned number);

}  // namespace shale
