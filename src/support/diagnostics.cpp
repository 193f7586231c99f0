#include "support/diagnostics.hpp"

#include <algorithm>
#include <charconv>
#include <cstdio>
#include <mutex>
#include <utility>

#include "shale/detail/shared.hpp"

namespace shale {
namespace {

class Channel {
 public:
  MessageHandler exchange(MessageHandler handler) {
    const std::lock_guard lock(mutex_);
    return std::exchange(handler_, std::move(handler));
  }
  void deliver(const char* label, const std::string& message) {
    // Not under the lock, so that the handler may itself use Shale.
    std::unique_lock lock(mutex_);
    const MessageHandler handler = handler_;
    lock.unlock();
    if (handler) return handler(message);
    std::fprintf(stderr, "%s%s\n", label, message.c_str());
  }

 private:
  std::mutex mutex_;
  MessageHandler handler_;
};

// Made on first use, since programs may be recorded before main.
Channel& warnings() {
  static Channel channel;
  return channel;
}
Channel& prints() {
  static Channel channel;
  return channel;
}

/// An Error that begins with the user's line.
class LocatedError : public Error {
 public:
  using Error::Error;
};

std::string with_slashes(std::string_view path) {
  std::string result(path);
  std::ranges::replace(result, '\\', '/');
  return result;
}

/// How the compiler spells the folder of the library's sources: "<shale>/" where it can map paths.
std::string_view source_folder() {
  // Never destroyed, since values may be used after main.
  static const auto* const file = new std::string(with_slashes(__FILE__));
  return std::string_view(*file).substr(0, file->rfind("support/"));
}

}  // namespace

std::string_view print_integer(Digits& digits, long long number) {
  return {digits.data(), std::to_chars(digits.data(), digits.data() + digits.size(), number).ptr};
}

std::string_view print_float(Digits& digits, float number) {
  char* end = std::to_chars(digits.data(), digits.data() + digits.size(), number).ptr;
  // Infinity and NaN have letters.
  if (std::all_of(digits.data(), end, [](char c) { return c == '-' || (c >= '0' && c <= '9'); }))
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

bool is_library_file(std::string_view path) {
  if (path.find('\\') != std::string_view::npos) return is_library_file(with_slashes(path));
  for (const std::string_view headers : {"include/shale/", "include/c++/", "VC/Tools/MSVC/"}) {
    if (path.find(headers) != std::string_view::npos) return true;
  }
  return path.starts_with(source_folder());
}

std::string prefix_for(CallSite site) {
  return site.file == nullptr ? std::string() : concat(site.file, ':', site.line, ": ");
}

void fail(CallSite site, std::string_view message) {
  if (site.file == nullptr || is_library_file(site.file)) throw Error(std::string(message));
  throw LocatedError(concat(prefix_for(site), message));
}

void rethrow_at(CallSite site) {
  try {
    throw;
  } catch (const LocatedError&) {
    throw;
  } catch (const Error& error) {
    fail(site, error.what());
  }
}

void detail::fail_moved_from() {
  throw Error("this object has been moved from. Assign to it before using it again.");
}

void internal_error(std::string_view message) {
  throw Error(concat("internal error in Shale: ", message,
                     "\n  Please report it. SHALE_LEVEL=0 or SHALE_DISABLE may work around it."));
}

void warn(CallSite site, std::string_view message) {
  warnings().deliver("shale: warning: ", concat(prefix_for(site), message));
}

void report_print(const std::string& line) { prints().deliver("", line); }

MessageHandler set_warning_handler(MessageHandler handler) {
  return warnings().exchange(std::move(handler));
}

MessageHandler set_print_handler(MessageHandler handler) {
  return prints().exchange(std::move(handler));
}

}  // namespace shale
