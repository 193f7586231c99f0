// Source text, which is written a few characters at a time. std::string makes a call for each.
#pragma once

#include "support/diagnostics.hpp"
#include "support/table.hpp"

namespace shale::glsl {

class Text {
 public:
  /// Not by `reserve`, which trusts the estimate: deep nesting triples the text with indentation.
  explicit Text(std::size_t expected_size) {
    characters_.extend(expected_size);
    characters_.clear();
  }

  void operator+=(char c) { characters_.push_back(c); }
  void operator+=(std::string_view part) {
    std::copy_n(part.data(), part.size(), characters_.extend(part.size()));
  }
  void append(std::size_t count, char c) { std::fill_n(characters_.extend(count), count, c); }
  [[nodiscard]] std::string finish() {
    characters_.shrink_to_fit();
    std::string text;
    text.reserve(characters_.size());
    ask_for_huge_pages(text.data(), characters_.size());
    text.append(characters_.begin(), characters_.size());
    return text;
  }

 private:
  Table<char> characters_;
};

}  // namespace shale::glsl
