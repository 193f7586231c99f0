// Reads IR text, of this version or an earlier one. The grammar is in docs/ir.md.
#pragma once

#include "ir/printer.hpp"

namespace shale::ir {

struct ParsedModule {
  /// Its functions are linked, and have no summaries yet.
  Module module;
  /// The labels that the text gave.
  FunctionMap<Labels> labels;
  /// The N of each function's `fnN` in the text.
  FunctionMap<std::uint32_t> numbers;
};

/// A dump of a lowered module can be shown, but not run or compiled again.
enum class Purpose : std::uint8_t { use, display };

/// Throws an Error with the line and column for text that is malformed or breaks a rule.
ParsedModule parse_text(std::string_view text, const Bindings& bindings,
                        Purpose purpose = Purpose::use);

}  // namespace shale::ir
