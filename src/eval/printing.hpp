// Spells the lines of debug_print, the same way wherever the shader ran.
#pragma once

#include <span>
#include <string>

#include "ir/operand.hpp"

namespace shale::eval {

/// Calls `placeholder()` for each `{}` and `text(c)` for the rest. `{{` and `}}` are plain braces.
template <class Text, class Placeholder>
void scan_format(std::string_view format, const Text& text, const Placeholder& placeholder) {
  while (!format.empty()) {
    const bool is_placeholder = format.starts_with("{}");
    is_placeholder ? placeholder() : text(format[0]);
    format.remove_prefix(
        is_placeholder || format.starts_with("{{") || format.starts_with("}}") ? 2 : 1);
  }
}

std::size_t count_placeholders(std::string_view format);

/// "pixel (3, 4)", "invocation (5, 0, 0)", or "host" for a program with neither.
std::string describe_invocation(Stage stage, const std::uint32_t* id);

void print_line(CallSite site, std::string_view invocation, std::string_view format,
                std::span<const ir::Constant> values);

}  // namespace shale::eval
