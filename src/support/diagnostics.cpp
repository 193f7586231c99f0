#include "support/diagnostics.hpp"

#include <atomic>
#include <charconv>
#include <cmath>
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

void append_integer(std::string& text, long long number) {
  char digits[24];
  text.append(digits, std::to_chars(digits, digits + sizeof digits, number).ptr);
}

void append_float(std::string& text, float number) {
  char digits[32];
  const std::string_view written(digits, std::to_chars(digits, digits + sizeof digits, number).ptr);
  text += written;
  if (std::isfinite(number) && written.find_first_of(".e") == std::string_view::npos) text += ".0";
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
