#include "printer/text.hpp"

#include <bit>

#include "support/diagnostics.hpp"

namespace shale::printer {
namespace {

/// The space in `line` at which to end it within `room` columns: late, in few brackets, and after a
/// comma or the loosest operator. No identifier is so long that there is none.
std::size_t best_break(std::string_view line, std::size_t room) {
  std::size_t best = line.find(' ');
  int lowest_cost = 1 << 30;
  int depth = 0;
  for (std::size_t i = 1; i <= room; ++i) {
    const char before = line[i - 1];
    depth += before == '(' || before == '[' ? 1 : before == ')' || before == ']' ? -1 : 0;
    if (line[i] != ' ') continue;
    const std::size_t rank = std::string_view(";,?:|&=<>^+-*/%").find(before);
    const int tightness = rank == std::string_view::npos ? 100 : rank < 2 ? 0 : rank < 12 ? 15 : 30;
    const bool is_lopsided = i < room / 3 || line.size() - i < 16;
    const int cost = 30 * depth + tightness + static_cast<int>(is_lopsided ? 3 * room : room - i);
    if (cost > lowest_cost) continue;
    lowest_cost = cost;
    best = i;
  }
  return best;
}

}  // namespace

/// A little at a time, as a string fills what it adds.
[[gnu::noinline]] void Text::grow(std::size_t count) {
  const std::size_t used = size();
  text_.resize(std::max(used + count, std::min(used + 4096, text_.capacity())));
  end_ = text_.data() + used;
  limit_ = text_.data() + text_.size();
}

[[gnu::noinline]] void Text::wrap() {
  const std::string line(text_.data() + line_start_, end_);
  std::size_t indentation = line.find_first_not_of(' ');
  const std::size_t hanging = indentation + 4;
  std::string_view rest = std::string_view(line).substr(indentation);
  end_ = text_.data() + line_start_ + indentation;
  while (indentation + rest.size() > most_columns) {
    const std::size_t space = best_break(rest, most_columns - indentation);
    if (space == std::string_view::npos) break;
    *this += rest.substr(0, space);
    *this += '\n';
    std::fill_n(extend(hanging), hanging, ' ');
    rest.remove_prefix(space + 1);
    indentation = hanging;
  }
  *this += rest;
}

void Text::add_float(float number) {
  const auto bits = std::bit_cast<std::uint32_t>(number);
  Spelling& known = spellings_[bits * 0x9E37'79B9U >> 27];
  if (known.length == 0 || known.bits != bits) {
    Digits digits;
    const std::string_view spelt = print_float(digits, number);
    if (spelt.size() > std::size(known.characters)) return *this += spelt;
    known.bits = bits;
    known.length = static_cast<std::uint8_t>(spelt.copy(known.characters, spelt.size()));
  }
  *this += {known.characters, known.length};
}

bool Text::join_lines(std::size_t start, bool keeps_braces) {
  const std::string_view lines(text_.data() + start, size() - start);
  const std::size_t newline = lines.find('\n');
  if (start + newline + 1 != line_start_) return false;
  const std::string_view body = lines.substr(lines.find_first_not_of(' ', newline + 1));
  const std::size_t head = keeps_braces ? newline + 1 : newline - 1;
  if (head + body.size() - 1 + (keeps_braces ? 2 : 0) > most_columns) return false;
  if (keeps_braces) text_[start + newline] = ' ';
  end_ = std::copy(body.begin(), body.end(), text_.data() + start + head);
  line_start_ = start;
  if (keeps_braces) {
    --end_;
    *this += " }\n";
  }
  return true;
}

}  // namespace shale::printer
