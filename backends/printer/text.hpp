// Source text, which is written a few characters at a time. std::string makes a call for each.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <string>
#include <utility>

namespace shale::printer {

class Text {
 public:
  static constexpr std::size_t most_columns = 120;

  explicit Text(std::size_t expected_size) {
    text_.reserve(expected_size);
    end_ = limit_ = text_.data();
  }
  Text(const Text&) = delete;
  Text& operator=(const Text&) = delete;

  void operator+=(char c) { *extend(1) = c; }
  [[gnu::always_inline]] void operator+=(std::string_view part) {
    char* const next = extend(part.size());
    // Most parts are too short to be worth a call to memcpy.
    if (part.size() - 1 < 3) {
      next[0] = part.front();
      next[part.size() / 2] = part[part.size() / 2];
      next[part.size() - 1] = part.back();
    } else {
      std::copy_n(part.data(), part.size(), next);
    }
  }
  /// With the fewest digits that give it back.
  void add_float(float number);
  [[nodiscard]] std::size_t size() const { return static_cast<std::size_t>(end_ - text_.data()); }

  void begin_line(std::size_t indentation) {
    line_start_ = size();
    std::fill_n(extend(indentation), indentation, ' ');
  }
  /// Adds `tail`, and wraps the line if it is too long.
  [[gnu::always_inline]] void end_line(std::string_view tail) {
    *this += tail;
    if (size() - line_start_ > most_columns) [[unlikely]]
      wrap();
    *this += '\n';
  }
  [[nodiscard]] std::size_t line_start() const { return line_start_; }
  /// Makes `if (c) x;` of the `if (c) {` that begins at `start` and the one line after it, if there
  /// is just one and the two fit. Returns whether it did.
  bool join_lines(std::size_t start, bool keeps_braces);

  [[nodiscard]] std::string finish() && {
    text_.resize(size());
    if (text_.capacity() > 2 * text_.size()) text_.shrink_to_fit();
    return std::move(text_);
  }

 private:
  char* extend(std::size_t count) {
    if (count > static_cast<std::size_t>(limit_ - end_)) [[unlikely]]
      grow(count);
    return std::exchange(end_, end_ + count);
  }
  void grow(std::size_t count);
  void wrap();

  std::string text_;
  char* end_ = nullptr;
  char* limit_ = nullptr;
  std::size_t line_start_ = 0;

  /// Finding digits is slow, and most numbers come again. A hash of the bits gives the place.
  struct Spelling {
    std::uint32_t bits;
    std::uint8_t length;
    char characters[19];
  };
  std::array<Spelling, 32> spellings_{};
};

}  // namespace shale::printer
