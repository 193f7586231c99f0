#include "support/read_float.hpp"

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <limits>
#include <string>
#include <string_view>

namespace shale {
namespace {

/// What remains of a number's text.
struct NumberText {
  /// `word` is in lower case, and matches either.
  bool accept(std::string_view word) {
    const auto same = [](char a, char b) { return a == (b >= 'A' && b <= 'Z' ? b | 0x20 : b); };
    if (!std::ranges::equal(word, rest.substr(0, word.size()), same)) return false;
    rest.remove_prefix(word.size());
    return true;
  }
  std::string_view digits() {
    const std::string_view found = rest.substr(0, rest.find_first_not_of("0123456789"));
    rest.remove_prefix(found.size());
    return found;
  }
  /// Takes nothing unless the exponent is whole.
  long long exponent() {
    NumberText ahead = *this;
    if (!ahead.accept("e")) return 0;
    const bool is_negative = !ahead.accept("+") && ahead.accept("-");
    const std::string_view found = ahead.digits();
    if (found.empty()) return 0;
    *this = ahead;
    constexpr long long beyond_any_number = 1'000'000'000'000;
    long long size = 0;
    for (const char digit : found) size = std::min(size * 10 + (digit - '0'), beyond_any_number);
    return is_negative ? -size : size;
  }

  std::string_view rest;
};

/// The C library rounds. It is given no decimal point, which is all that the locale would change.
template <class T>
std::from_chars_result read_with_c_library(const char* first, const char* last, T& value) {
  NumberText text{{first, last}};
  const T sign = text.accept("-") ? T{-1} : T{1};
  T size = std::numeric_limits<T>::infinity();
  if (text.accept("nan")) {
    size = std::numeric_limits<T>::quiet_NaN();
  } else if (!text.accept("infinity") && !text.accept("inf")) {
    std::string digits(text.digits());
    const std::string_view fraction = text.accept(".") ? text.digits() : "";
    digits += fraction;
    if (digits.empty()) return {first, std::errc::invalid_argument};
    const bool is_zero = digits.find_first_not_of('0') == std::string::npos;
    digits += 'e' + std::to_string(text.exponent() - std::ssize(fraction));
    if constexpr (std::is_same_v<T, float>) {
      size = std::strtof(digits.c_str(), nullptr);
    } else {
      size = std::strtod(digits.c_str(), nullptr);
    }
    if (std::isinf(size) || (size == 0 && !is_zero))
      return {last - text.rest.size(), std::errc::result_out_of_range};
  }
  value = std::copysign(size, sign);
  return {last - text.rest.size(), std::errc()};
}

template <class T>
std::from_chars_result read_either_way(const char* first, const char* last, T& value) {
#ifdef __cpp_lib_to_chars
  return std::from_chars(first, last, value);
#else
  return read_with_c_library(first, last, value);
#endif
}

}  // namespace

std::from_chars_result read_float(const char* first, const char* last, float& value) {
  return read_either_way(first, last, value);
}
std::from_chars_result read_float(const char* first, const char* last, double& value) {
  return read_either_way(first, last, value);
}

}  // namespace shale
