#include "support/diagnostics.hpp"

#include <algorithm>
#include <atomic>
#include <charconv>
#include <cstdio>

namespace shale {
namespace {

std::atomic<MessageHandler> warning_handler{nullptr};
std::atomic<MessageHandler> print_handler{nullptr};

void deliver(MessageHandler handler, const char* label, const std::string& message) {
  if (handler != nullptr) {
    handler(message);
  } else {
    std::fprintf(stderr, "%s%s\n", label, message.c_str());
  }
}

}  // namespace

std::string_view print_integer(Digits& digits, long long number) {
  return {digits.data(), std::to_chars(digits.begin(), digits.end(), number).ptr};
}

std::string_view print_float(Digits& digits, float number) {
  char* end = std::to_chars(digits.begin(), digits.end(), number).ptr;
  // Infinity and NaN have letters.
  if (std::all_of(digits.begin(), end, [](char c) { return c == '-' || (c >= '0' && c <= '9'); }))
    end = std::copy_n(".0", 2, end);
  return {digits.data(), end};
}

std::string in_quotes(std::string_view text) {
  std::string result = "\"";
  for (const char c : text) {
    const auto code = static_cast<unsigned char>(c);
    if (c == '"' || c == '\\') {
      append_all(result, '\\', c);
    } else if (code < 0x20 || code == 0x7F) {
      append_all(result, "\\u00", "01234567"[code >> 4], "0123456789abcdef"[code & 15]);
    } else {
      result += c;
    }
  }
  return result + '"';
}

std::string prefix_for(CallSite site) {
  return site.file == nullptr ? std::string() : concat(site.file, ':', site.line, ": ");
}

void fail(CallSite site, std::string_view message) {
  throw Error(concat(prefix_for(site), message));
}

void internal_error(std::string_view message) {
  throw Error(concat("internal error in Shale: ", message,
                     "\n  Please report it. SHALE_LEVEL=0 or SHALE_DISABLE may work around it."));
}

void warn(CallSite site, std::string_view message) {
  deliver(warning_handler, "shale: warning: ", concat(prefix_for(site), message));
}

void report_print(const std::string& line) { deliver(print_handler, "", line); }

MessageHandler set_warning_handler(MessageHandler handler) {
  return warning_handler.exchange(handler);
}

MessageHandler set_print_handler(MessageHandler handler) { return print_handler.exchange(handler); }

}  // namespace shale
