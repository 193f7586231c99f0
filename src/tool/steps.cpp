#include "tool/steps.hpp"

#include <filesystem>

#include "eval/bindings.hpp"
#include "support/diagnostics.hpp"
#include "support/dump_folder.hpp"
#include "support/files.hpp"

namespace shale::tool {
namespace {

namespace fs = std::filesystem;

Step read_step(const fs::path& path) {
  const std::string text = text_in_step_file(path);
  try {
    return {path.stem(), ir::parse_text(text, detail::host_bindings(), ir::Purpose::display)};
  } catch (const Error& error) {
    throw Error(concat(path.string(), ": ", error.what()));
  }
}

std::string language_of(const fs::path& file, std::string_view text) {
  constexpr std::string_view directive = "#version";
  if (text.starts_with(directive))
    return concat("GLSL", text.substr(directive.size(), text.find('\n') - directive.size()));
  return file.extension() == ".spv"    ? "SPIR-V"
         : file.extension() == ".arb"  ? "ARB"
         : file.extension() == ".wgsl" ? "WGSL"
                                       : "";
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
  const DumpFiles files = find_dump(folder);
  if (files.steps.empty()) {
    throw Error(
        concat(in_quotes(folder), " is not a dump, as its 000-recorded.dot has no IR text"));
  }
  Dump dump;
  for (const std::string& path : files.steps) dump.steps.push_back(read_step(path));
  if (!files.shader.empty() && !files.shader.ends_with(".spv"))
    dump.shader = read_file(files.shader);
  dump.language = language_of(files.shader, dump.shader);
  return dump;
}

}  // namespace shale::tool
