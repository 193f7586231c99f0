// Changing bytes seldom leaves a valid module, so most changes are to whole lines and words.
#include <algorithm>
#include <cstdint>
#include <random>
#include <string>
#include <vector>

extern "C" std::size_t LLVMFuzzerMutate(char* data, std::size_t size, std::size_t room);

namespace {

/// Each piece ends with its separator.
std::vector<std::string> split(std::string_view text, std::string_view separators) {
  std::vector<std::string> pieces;
  while (!text.empty()) {
    const std::size_t length = std::min(text.find_first_of(separators), text.size() - 1) + 1;
    pieces.emplace_back(text.substr(0, length));
    text.remove_prefix(length);
  }
  return pieces;
}

void change_lines(std::vector<std::string>& lines, std::minstd_rand& random) {
  static constexpr const char* additions[] = {"  return\n", "  discard\n", "  unreachable\n",
                                              "  break\n",  "  block\n",   "  continue\n"};
  const auto any = [&] { return lines.begin() + static_cast<long>(random() % lines.size()); };
  const auto line = any();
  const auto other = any();
  switch (random() % 7) {
    case 0: line->clear(); break;
    case 1: std::iter_swap(line, other); break;
    case 2: *line += *other; break;
    case 3: *line += additions[random() % std::size(additions)]; break;
    case 4: {
      const std::size_t label = other->find('%');
      if (label == std::string::npos) break;
      const std::string value = other->substr(label, other->find_first_of(":,\n", label) - label);
      *line += "  assign " + value + ", -" + value + '\n';
      break;
    }
    case 5:
      if (const std::size_t name = line->find(" \""); name != std::string::npos)
        line->erase(name, line->rfind('"') + 1 - name);
      break;
    default:
      std::min(line, other)->insert(0, random() % 2 == 0 ? "loop {\n" : "if true {\n");
      *std::max(line, other) += "}\n";
  }
}

/// Copies a word over another that starts alike, as %3 over %1 or fn0 over fn2.
void change_word(std::vector<std::string>& words, std::minstd_rand& random) {
  std::string& word = words[random() % words.size()];
  const std::size_t first = random() % words.size();
  for (std::size_t i = 0; i < words.size(); ++i) {
    const std::string& other = words[(first + i) % words.size()];
    if (other == word || other[0] != word[0]) continue;
    word = other.substr(0, other.size() - 1) + word.back();
    return;
  }
}

}  // namespace

extern "C" std::size_t LLVMFuzzerCustomMutator(char* data, std::size_t size, std::size_t room,
                                               unsigned seed) {
  std::minstd_rand random(seed);
  const auto kind = random() % 4;
  if (kind == 0 || size == 0) return LLVMFuzzerMutate(data, size, room);
  std::vector<std::string> pieces = split({data, size}, kind == 1 ? " ,:\n" : "\n");
  kind == 1 ? change_word(pieces, random) : change_lines(pieces, random);
  std::string text;
  for (const std::string& piece : pieces) text += piece;
  return text.copy(data, room);
}
