#include "support/dump_folder.hpp"

#include <algorithm>
#include <atomic>
#include <chrono>
#include <filesystem>
#include <sstream>

#include "support/diagnostics.hpp"
#include "support/files.hpp"

namespace shale {
namespace {

namespace fs = std::filesystem;

// Each begins a line that is a comment to Graphviz.
constexpr std::string_view text_marker = "//| ";
constexpr std::string_view list_marker = "// The finished shader:";

constexpr const char* first_step = "000-recorded.dot";

bool is_plain_file(const fs::path& path) { return fs::is_regular_file(fs::symlink_status(path)); }
bool is_taken(const fs::path& path) { return fs::exists(fs::symlink_status(path)); }

bool is_step(const fs::path& path) {
  const std::string title = from_path(path.stem());
  const std::size_t digits = title.find_first_not_of("0123456789");
  if (path.extension() != ".dot" || digits < 3 || digits >= title.size() || title[digits] != '-' ||
      !is_plain_file(path)) {
    return false;
  }
  const std::string contents = read_file(from_path(path));
  return contents.find(concat("label=<", title, " >")) != std::string::npos &&
         contents.find(concat(text_marker, "shale-ir")) != std::string::npos;
}

std::string listing_of(const fs::path& shader, std::string_view contents) {
  return concat("// ", from_path(shader.filename()), ' ', digest(contents), '\n');
}

/// Dumps of the first release list nothing. Their shader is known by its form, and by having been
/// written with the steps.
bool is_unlisted_shader(const fs::path& path, std::string_view contents,
                        const fs::path& last_step) {
  const bool has_form =
      contents.starts_with("!!ARB") || contents.starts_with("\x03\x02\x23\x07") ||
      (contents.starts_with("#version ") && contents.find("\n\nvoid main() {\n") != contents.npos);
  return has_form && std::chrono::abs(fs::last_write_time(path) - fs::last_write_time(last_step)) <
                         std::chrono::minutes(1);
}

std::string find_shader(const fs::path& folder, const std::vector<std::string>& steps) {
  if (steps.empty() || to_path(steps[0]).filename() != first_step) return {};
  const std::string first = read_file(steps[0]);
  const std::size_t list = first.rfind(concat('\n', list_marker));
  for (const char* stem : {"shader.", "shader.shale."}) {
    for (const char* extension : {"glsl", "wgsl", "arb", "spv"}) {
      const fs::path path = folder / concat(stem, extension);
      if (!is_plain_file(path)) continue;
      const std::string contents = read_file(from_path(path));
      if (list == std::string::npos ? is_unlisted_shader(path, contents, to_path(steps.back()))
                                    : first.find(listing_of(path, contents), list) != first.npos)
        return from_path(path);
    }
  }
  return {};
}

void append_ir_text(std::string& graph, std::string_view text) {
  for (const char c : text) {
    if (graph.back() == '\n') graph += text_marker;
    graph += c;
  }
}

void write_new_file(const fs::path& path, std::string_view contents) {
  if (is_taken(path)) {
    throw Error(concat("cannot dump to ", in_quotes(from_path(path)),
                       ": that file is not part of an earlier dump. Move it, or choose another "
                       "folder."));
  }
  write_file(from_path(path), contents);
}

}  // namespace

std::string three_digits(unsigned number) {
  return concat(number < 10 ? "00" : number < 100 ? "0" : "", number);
}

std::string new_dump_folder(std::string_view root, std::string_view stage) {
  using namespace std::chrono;
  static const auto run = duration_cast<milliseconds>(system_clock::now().time_since_epoch());
  static std::atomic<unsigned> count{0};
  try {
    fs::create_directories(to_path(root));
    // Another process may have begun in the same millisecond.
    while (true) {
      std::string path = path_in(root, concat(run.count(), '-', three_digits(count++), '-', stage));
      if (fs::create_directory(to_path(path))) return path;
    }
  } catch (const fs::filesystem_error& error) {
    throw Error(concat("cannot dump to ", in_quotes(root), ": ", error.code().message()));
  }
}

DumpFiles find_dump(const std::string& folder) {
  DumpFiles files;
  for (const fs::directory_entry& entry : fs::directory_iterator(to_path(folder))) {
    if (is_step(entry.path())) files.steps.push_back(from_path(entry.path()));
  }
  std::ranges::sort(files.steps, {}, [](const std::string& path) {
    return std::pair{from_path(to_path(path).filename()).find('-'), path};
  });
  files.shader = find_shader(to_path(folder), files.steps);
  return files;
}

std::string text_in_step_file(const std::string& path) {
  std::string text;
  std::istringstream lines(read_file(path));
  for (std::string line; std::getline(lines, line); text += '\n') {
    if (line.starts_with(text_marker)) text += line.substr(text_marker.size());
  }
  return text;
}

std::optional<std::string> read_source_file(const std::string& path) {
  constexpr std::uintmax_t most_bytes = 4 << 20;
  try {
    const fs::path file = to_path(path);
    if (!fs::is_regular_file(file) || fs::file_size(file) > most_bytes) return std::nullopt;
    return read_file(path);
  } catch (const std::runtime_error&) {
    return std::nullopt;  // a program often runs where its source is out of reach
  }
}

DumpFolder::DumpFolder(std::string path) : path_(std::move(path)) {
  try {
    fs::create_directories(to_path(path_));
    const DumpFiles earlier = find_dump(path_);
    if (!earlier.shader.empty()) fs::remove(to_path(earlier.shader));
    for (const std::string& step : earlier.steps) fs::remove(to_path(step));
  } catch (const fs::filesystem_error& error) {
    throw Error(concat("cannot dump to ", in_quotes(path_), ": ", error.code().message()));
  }
}

std::string DumpFolder::next_title(std::string_view step) const {
  return concat(three_digits(steps_), '-', step);
}

void DumpFolder::add_step(const std::string& title, std::string graph, std::string_view ir_text) {
  append_ir_text(graph, ir_text);
  if (steps_++ == 0) append_all(graph, list_marker, '\n');
  last_step_ = path_in(path_, title + ".dot");
  write_new_file(to_path(last_step_), graph);
}

void DumpFolder::add_shader(std::string_view extension, std::string_view contents,
                            std::string_view comments) const {
  fs::path path = to_path(path_) / concat("shader.", extension);
  if (is_taken(path)) path.replace_filename(concat("shader.shale.", extension));
  write_new_file(path, contents);
  std::string last = read_file(last_step_);
  append_ir_text(last, comments);
  write_file(last_step_, last);
  const std::string first = path_in(path_, first_step);
  write_file(first, read_file(first) + listing_of(path, contents));
}

}  // namespace shale
