// Builds and reports errors and warnings.
#pragma once

#include <concepts>
#include <string>
#include <string_view>

#include "shale/error.hpp"

namespace shale {

inline void append(std::string& text, std::string_view part) { text += part; }
inline void append(std::string& text, char part) { text += part; }
void append_integer(std::string& text, long long number);
template <std::integral T>
void append(std::string& text, T number) {
  append_integer(text, static_cast<long long>(number));
}
/// The shortest digits that read back as the same float, in any locale, with a point or exponent.
void append_float(std::string& text, float number);

template <class... Parts>
void append_all(std::string& text, const Parts&... parts) {
  (append(text, parts), ...);
}

template <class... Parts>
std::string concat(const Parts&... parts) {
  std::string text;
  append_all(text, parts...);
  return text;
}

/// In double quotes, with JSON's escapes, so that it stays on one line.
std::string in_quotes(std::string_view text);

/// "lights.cpp:41: ", or nothing where the line is not known.
std::string prefix_for(CallSite site);

/// A mistake of the user's.
[[noreturn]] void fail(CallSite site, std::string_view message);
/// A mistake of Shale's.
[[noreturn]] void internal_error(std::string_view message);

void warn(CallSite site, std::string_view message);
MessageHandler set_print_handler(MessageHandler handler);
/// Delivers a line from debug_print.
void report_print(const std::string& line);

}  // namespace shale
