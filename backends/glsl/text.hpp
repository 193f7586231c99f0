// Source text, which is written a few characters at a time. std::string makes a call for each.
#pragma once

#include <algorithm>
#include <string>
#include <utility>

namespace shale::glsl {

class Text {
 public:
  explicit Text(std::size_t expected_size) {
    text_.reserve(expected_size);
    end_ = limit_ = text_.data();
  }
  Text(const Text&) = delete;
  Text& operator=(const Text&) = delete;

  void operator+=(char c) { *extend(1) = c; }
  void operator+=(std::string_view part) {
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
  void append(std::size_t count, char c) { std::fill_n(extend(count), count, c); }
  [[nodiscard]] std::string finish() && {
    text_.resize(size());
    if (text_.capacity() > 2 * text_.size()) text_.shrink_to_fit();
    return std::move(text_);
  }

 private:
  [[nodiscard]] std::size_t size() const { return static_cast<std::size_t>(end_ - text_.data()); }
  char* extend(std::size_t count) {
    if (count > static_cast<std::size_t>(limit_ - end_)) [[unlikely]]
      grow(count);
    return std::exchange(end_, end_ + count);
  }
  /// A little at a time, as a string fills what it adds.
  [[gnu::noinline]] void grow(std::size_t count) {
    const std::size_t used = size();
    text_.resize(std::max(used + count, std::min(used + 4096, text_.capacity())));
    end_ = text_.data() + used;
    limit_ = text_.data() + text_.size();
  }

  std::string text_;
  char* end_ = nullptr;
  char* limit_ = nullptr;
};

}  // namespace shale::glsl
