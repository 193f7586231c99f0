#include "ir/scanner.hpp"

#include <algorithm>
#include <charconv>

#include "ir/operations.hpp"
#include "support/diagnostics.hpp"
#include "support/read_float.hpp"

namespace shale::ir {
namespace {

bool is_digit(char c) { return c >= '0' && c <= '9'; }
bool is_word_character(char c) {
  return is_digit(c) || c == '_' || (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z');
}

bool starts_as_hexadecimal(std::string_view text) {
  return text.starts_with("0x") || text.starts_with("0X");
}

}  // namespace

void fail_at(TextPosition position, std::string_view message) {
  throw Error(concat("line ", position.line, ", column ", position.column, ": ", message));
}

Scanner::Scanner(std::string_view text) : rest_(text) {
  if (rest_.starts_with("\xEF\xBB\xBF")) rest_.remove_prefix(3);
  line_start_ = rest_.data();
}

void Scanner::skip_spaces() {
  rest_.remove_prefix(std::min(rest_.find_first_not_of(" \t"), rest_.size()));
  if (rest_.starts_with('#') || rest_.starts_with("//") || rest_.starts_with(';')) {
    rest_.remove_prefix(std::min(rest_.find_first_of("\r\n"), rest_.size()));
  }
}

bool Scanner::next_line() {
  while (peek() == '\n' || peek() == '\r') {
    rest_.remove_prefix(rest_.starts_with("\r\n") ? 2 : 1);
    ++line_;
    line_start_ = rest_.data();
  }
  return !rest_.empty();
}

bool Scanner::at_line_end() { return peek() == '\n' || peek() == '\r' || rest_.empty(); }

void Scanner::end_line() {
  if (!at_line_end()) expected("the end of the line");
}

TextPosition Scanner::position() {
  skip_spaces();
  return {line_, static_cast<std::size_t>(rest_.data() - line_start_) + 1};
}

void Scanner::expected(std::string_view what) {
  std::string found = "the end of the line";
  if (!at_line_end()) {
    const bool is_ascii = static_cast<unsigned char>(peek()) < 0x80;
    found = is_ascii
                ? in_quotes(rest_.substr(0, std::clamp<std::size_t>(peek_word().size(), 1, 40)))
                : "a character that is not ASCII";
  }
  fail(concat("expected ", what, ", but found ", found));
}

char Scanner::peek() {
  skip_spaces();
  return rest_.empty() ? '\0' : rest_[0];
}

bool Scanner::accept(char symbol) {
  if (peek() != symbol) return false;
  rest_.remove_prefix(1);
  return true;
}

void Scanner::expect(char symbol) {
  if (!accept(symbol)) expected(concat('"', symbol, '"'));
}

std::string_view Scanner::peek_word() {
  skip_spaces();
  return {rest_.begin(), std::find_if_not(rest_.begin(), rest_.end(), is_word_character)};
}

bool Scanner::accept(std::string_view word) {
  if (word.empty() || peek_word() != word) return false;
  rest_.remove_prefix(word.size());
  return true;
}

void Scanner::expect(std::string_view word) {
  if (!accept(word)) expected(in_quotes(word));
}

std::optional<std::size_t> Scanner::accept_one_of(std::span<const std::string_view> words) {
  const auto found = std::find(words.begin(), words.end(), peek_word());
  if (found == words.end() || !accept(*found)) return std::nullopt;
  return found - words.begin();
}

std::size_t Scanner::one_of(std::span<const std::string_view> words) {
  if (const auto index = accept_one_of(words)) return *index;
  std::string list;
  for (const std::string_view word : words) append_all(list, list.empty() ? "one of " : ", ", word);
  expected(list);
}

std::optional<std::uint32_t> Scanner::accept_numbered(std::string_view prefix) {
  const std::string_view word = peek_word();
  if (!word.starts_with(prefix) || word.size() == prefix.size() || !is_digit(word[prefix.size()])) {
    return std::nullopt;
  }
  rest_.remove_prefix(prefix.size());
  return number();
}

std::optional<std::uint32_t> Scanner::accept_reference(std::string_view prefix, std::size_t count) {
  const TextPosition start = position();
  const std::optional<std::uint32_t> index = accept_numbered(prefix);
  if (index && *index >= count) fail_at(start, concat(prefix, *index, " is not declared"));
  return index;
}

std::uint32_t Scanner::reference(std::string_view prefix, std::size_t count) {
  const std::optional<std::uint32_t> index = accept_reference(prefix, count);
  if (!index) expected(concat("a name like ", prefix, '0'));
  return *index;
}

std::optional<Type> Scanner::accept_type() {
  const std::string_view word = peek_word();
  for (std::uint8_t columns = 1; columns <= 4; ++columns) {
    for (std::uint8_t rows = columns == 1 ? 1 : 2; rows <= 4; ++rows) {
      for (unsigned scalar = 0; scalar < (columns == 1 ? 4U : 1U); ++scalar) {
        const Type each{static_cast<ScalarType>(scalar), rows, columns};
        if (word == type_name(each) && accept(word)) return each;
      }
    }
  }
  return std::nullopt;
}

Type Scanner::type() {
  const std::optional<Type> found = accept_type();
  if (!found) expected("a type");
  return *found;
}

template <class T>
T Scanner::parse_number(std::string_view what) {
  skip_spaces();
  T value{};
  const char* const first = std::to_address(rest_.begin());
  const char* const limit = first + rest_.size();
  const auto [end, error] = [&] {
    if constexpr (std::is_integral_v<T>) {
      std::uint32_t bits = 0;
      if (!starts_as_hexadecimal(rest_)) return std::from_chars(first, limit, value);
      const std::from_chars_result result = std::from_chars(first + 2, limit, bits, 16);
      value = static_cast<T>(bits);
      return result;
    } else {
      return read_float(first, limit, value);
    }
  }();
  if (error == std::errc::result_out_of_range) fail(concat("this is out of range for ", what));
  if (error != std::errc()) expected(what);
  rest_.remove_prefix(static_cast<std::size_t>(end - rest_.data()));
  return value;
}

std::uint32_t Scanner::number(std::uint32_t highest) {
  const TextPosition start = position();
  const auto value = parse_number<std::uint32_t>("a whole number");
  if (value > highest) fail_at(start, concat(value, " is above the limit of ", highest));
  return value;
}

double Scanner::real() { return parse_number<double>("a number"); }

std::string Scanner::string() {
  if (!accept('"')) expected("a string in double quotes");
  std::string text;
  while (!rest_.starts_with('"')) {
    if (rest_.empty() || rest_[0] == '\n') fail("this string has no closing quote");
    std::size_t length = 1;
    char c = rest_[0];
    if (rest_.starts_with("\\\\") || rest_.starts_with("\\\"")) {
      c = rest_[length++];
    } else if (c == '\\') {
      length = 6;
      unsigned code = 0;
      if (rest_.size() < length || !rest_.starts_with("\\u00") ||
          std::from_chars(rest_.data() + 4, rest_.data() + length, code, 16).ptr !=
              rest_.data() + length ||
          code > 0x7F) {
        fail(R"(the escapes are \\, \" and \u0000 to \u007f)");
      }
      c = static_cast<char>(code);
    }
    text += c;
    rest_.remove_prefix(length);
  }
  rest_.remove_prefix(1);
  return text;
}

std::optional<ScalarType> Scanner::peek_literal() {
  const std::string_view word = peek_word();
  if (word == "true" || word == "false") return ScalarType::boolean;
  const std::string_view body = rest_.substr(rest_.starts_with('-') ? 1 : 0);
  if (word == "nan" || word == "inf" || rest_.starts_with("-inf")) return ScalarType::f32;
  if (body.size() > 1 && body[0] == '.' && is_digit(body[1])) return ScalarType::f32;
  if (body.empty() || !is_digit(body[0])) return std::nullopt;
  const std::size_t end = starts_as_hexadecimal(body)
                              ? body.find_first_not_of("0123456789abcdefABCDEF", 2)
                              : body.find_first_not_of("0123456789");
  const char next = end == std::string_view::npos ? ' ' : body[end];
  if (std::string_view(".eEfF").find(next) != std::string_view::npos) return ScalarType::f32;
  return next == 'u' || next == 'U' ? ScalarType::u32 : ScalarType::i32;
}

std::uint32_t Scanner::with_suffix(std::uint32_t bits, char small, char capital) {
  if (rest_.starts_with(small) || rest_.starts_with(capital)) rest_.remove_prefix(1);
  return bits;
}

std::uint32_t Scanner::literal(ScalarType scalar) {
  static constexpr std::string_view truths[] = {"false", "true"};
  switch (scalar) {
    case ScalarType::f32:
      if (accept("nan")) return accept(':') ? number() : 0x7FC0'0000;
      return with_suffix(to_bits(parse_number<float>("a float")), 'f', 'F');
    case ScalarType::i32: return to_bits(parse_number<std::int32_t>("an int"));
    case ScalarType::u32: return with_suffix(number(), 'u', 'U');
    case ScalarType::boolean: break;
  }
  return static_cast<std::uint32_t>(one_of(truths));
}

}  // namespace shale::ir
