// Finds the C++ that a dump's statements came from.
#pragma once

#include "ir/remarks.hpp"

namespace shale::tool {

struct SourceFile {
  enum class State : std::uint8_t {
    same,  // as when the dump was made
    changed,
    unchecked,  // the dump does not say what it held
    missing,
    not_cpp,
    left_out,
  };
  State state;
  std::string text{};
};

/// `name` is the file as statements give it, and `noted` is what the dump says of its files.
SourceFile find_source(const std::string& name, std::span<const ir::Remarks::Source> noted);

}  // namespace shale::tool
