// Builds and reports errors and warnings.
#pragma once

#include <array>
#include <concepts>
#include <string>
#include <string_view>

#include "shale/error.hpp"

namespace shale {

/// Room for the digits of any number.
using Digits = std::array<char, 32>;
std::string_view print_integer(Digits& digits, long long number);
/// The shortest digits that read back as the same float, in any locale, with a point or exponent.
std::string_view print_float(Digits& digits, float number);

// `text` is a std::string, or anything else to which += adds strings and characters.
void append(auto& text, std::string_view part) { text += part; }
template <std::integral T>
void append(auto& text, T number) {
  if constexpr (std::is_same_v<T, char>) {
    text += number;
  } else {
    Digits digits;
    text += print_integer(digits, static_cast<long long>(number));
  }
}
void append_float(auto& text, float number) {
  Digits digits;
  text += print_float(digits, number);
}
void append_all(auto& text, const auto&... parts) { (append(text, parts), ...); }

template <class... Parts>
std::string concat(const Parts&... parts) {
  std::string text;
  append_all(text, parts...);
  return text;
}

/// In double quotes, with JSON's escapes, so that it stays on one line.
std::string in_quotes(std::string_view text);

/// Lines in these belong to no user, so the user's last line stands.
bool is_library_file(std::string_view path);
/// "lights.cpp:41: ", or nothing where the line is not known.
std::string prefix_for(CallSite site);

/// A mistake of the user's.
[[noreturn]] void fail(CallSite site, std::string_view message);
/// In a handler: passes the exception on, with this line in front if it is an Error that has none.
[[noreturn]] void rethrow_at(CallSite site);
/// A mistake of Shale's.
[[noreturn]] void internal_error(std::string_view message);

void warn(CallSite site, std::string_view message);
MessageHandler set_print_handler(MessageHandler handler);
/// Delivers a line from debug_print.
void report_print(const std::string& line);

}  // namespace shale
