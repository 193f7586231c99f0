#include "tool/steps.hpp"

#include <filesystem>

#include "opt/runner.hpp"
#include "support/files.hpp"

namespace shale::tool {
namespace {

namespace fs = std::filesystem;

Step read_step(const fs::path& path) {
  const std::string text = opt::text_in_step_file(path);
  try {
    return {path.stem(), ir::parse_text(text, ir::Purpose::display)};
  } catch (const Error& error) {
    throw Error(concat(path.string(), ": ", error.what()));
  }
}

}  // namespace

Dump read_dump(const std::string& folder) {
  if (!fs::exists(fs::path(folder) / "000-recorded.dot")) {
    std::string hint;
    for (const fs::directory_entry& entry : fs::directory_iterator(folder)) {
      if (fs::exists(entry.path() / "000-recorded.dot"))
        append_all(hint, hint.empty() ? " Choose one of:" : "", "\n  ", entry.path().string());
    }
    throw Error(concat(in_quotes(folder),
                       " is not one program's dump, as it has no 000-recorded.dot.", hint));
  }
  std::vector<fs::path> paths;
  for (const fs::directory_entry& entry : fs::directory_iterator(folder)) {
    if (opt::is_step_file(entry.path().filename().string())) paths.push_back(entry.path());
  }
  std::ranges::sort(paths, {}, [](const fs::path& path) {
    return std::pair{path.filename().string().find('-'), path};
  });
  Dump dump;
  for (const fs::path& path : paths) dump.steps.push_back(read_step(path));
  for (const char* name : {"shader.glsl", "shader.arb"}) {
    if (fs::exists(fs::path(folder) / name)) dump.shader = read_file(fs::path(folder) / name);
  }
  return dump;
}

}  // namespace shale::tool
