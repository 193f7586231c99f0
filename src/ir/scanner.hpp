// Reads the tokens of IR text, a line at a time.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "ir/operand.hpp"

namespace shale::ir {

struct TextPosition {
  std::size_t line = 1, column = 1;
};

[[noreturn]] void fail_at(TextPosition position, std::string_view message);

class Scanner {
 public:
  explicit Scanner(std::string_view text);

  /// Moves past blank lines and comments. Returns false at the end of the text.
  bool next_line();
  bool at_line_end();
  void end_line();
  /// Of the next token.
  TextPosition position();
  [[noreturn]] void fail(std::string_view message) { fail_at(position(), message); }
  [[noreturn]] void expected(std::string_view what);

  char peek();
  bool accept(char symbol);
  void expect(char symbol);
  /// Letters, digits and underscores; empty if there are none here.
  std::string_view peek_word();
  bool accept(std::string_view word);
  void expect(std::string_view word);
  std::optional<std::size_t> accept_one_of(std::span<const std::string_view> words);
  std::size_t one_of(std::span<const std::string_view> words);
  /// A word like "u3".
  std::optional<std::uint32_t> accept_numbered(std::string_view prefix);
  /// The same, if it must name one of `count` things.
  std::optional<std::uint32_t> accept_reference(std::string_view prefix, std::size_t count);
  std::uint32_t reference(std::string_view prefix, std::size_t count);
  std::optional<Type> accept_type();
  Type type();

  std::uint32_t number(std::uint32_t highest = ~0U);
  double real();
  std::string string();
  /// Whether a number or a bool comes next, and of which type its spelling makes it.
  std::optional<ScalarType> peek_literal();
  std::uint32_t literal(ScalarType scalar);

 private:
  void skip_spaces();
  /// Passes over the letter that may follow a number.
  std::uint32_t with_suffix(std::uint32_t bits, char small, char capital);
  template <class T>
  T parse_number(std::string_view what);

  std::string_view rest_;
  const char* line_start_;
  std::size_t line_ = 1;
};

}  // namespace shale::ir
