#include "tool/sources.hpp"

#include "support/dump_folder.hpp"
#include "support/files.hpp"

namespace shale::tool {
namespace {

/// A dump or IR text from someone else could name any file, and reports are passed around.
bool is_named_as_cpp(const std::string& path) {
  constexpr std::string_view endings[] = {".cpp", ".cc", ".cxx", ".c++", ".C",   ".cppm",
                                          ".ixx", ".mm", ".cu",  ".hpp", ".hh",  ".hxx",
                                          ".h++", ".h",  ".inl", ".ipp", ".tpp", ".inc"};
  return std::ranges::any_of(endings,
                             [&](std::string_view ending) { return path.ends_with(ending); });
}

}  // namespace

SourceFile find_source(const std::string& name, std::span<const ir::Remarks::Source> noted) {
  using enum SourceFile::State;
  const auto note = std::ranges::find(noted, name, &ir::Remarks::Source::name);
  const std::string& path = note == noted.end() ? name : note->absolute_path;
  if (!is_named_as_cpp(path)) return {not_cpp};
  const std::optional<std::string> text = read_source_file(path);
  if (!text) return {missing};
  return {note == noted.end() ? unchecked : note->digest == digest(*text) ? same : changed, *text};
}

}  // namespace shale::tool
