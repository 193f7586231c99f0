// Reads a dump's steps back.
#pragma once

#include "ir/parse.hpp"
#include "ir/remarks.hpp"
#include "support/dump_folder.hpp"

namespace shale::tool {

struct Step {
  /// As in "012-dead-code".
  std::string title;
  ir::ParsedModule parsed;
  ir::Remarks remarks;

  /// The title without its number.
  [[nodiscard]] std::string_view name() const {
    return std::string_view(title).substr(title.find('-') + 1);
  }
};

/// The files of the folder that holds 000-recorded.dot. Any other folder is an error.
DumpFiles open_dump(const std::string& folder);
Step read_step(const std::string& path);

/// What a pass or another step does, in a phrase. Empty for a name that this release does not know.
std::string_view summary_of_step(std::string_view name);

}  // namespace shale::tool
