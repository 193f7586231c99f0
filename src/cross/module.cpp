#include "cross/module.hpp"

#include <algorithm>

namespace shale::translator {
namespace {

constexpr std::size_t header_size = 5, bound_position = 3;

struct Results {
  explicit Results(SpvOp op) { SpvHasResultAndType(op, &has_id, &has_type); }
  bool has_id = false, has_type = false;
};

std::string decode(std::span<const Word> words) {
  std::string text;
  for (std::size_t i = 0; i < 4 * words.size(); ++i)
    text += static_cast<char>(words[i / 4] >> 8 * (i % 4));
  return text.substr(0, text.find('\0'));
}

Words with_text(Words words, const std::string& text) {
  const std::size_t start = words.size();
  words.resize(start + text.size() / 4 + 1);
  for (std::size_t i = 0; i < text.size(); ++i)
    words[start + i / 4] |= Word{static_cast<unsigned char>(text[i])} << 8 * (i % 4);
  return words;
}

Words joined(Words first, const Words& rest) {
  first.insert(first.end(), rest.begin(), rest.end());
  return first;
}

std::pair<SpvOp, Words> without_id(Instruction it, std::size_t id_position) {
  it.words[id_position] = 0;
  return {it.op, std::move(it.words)};
}

}  // namespace

bool Instruction::has_value() const { return Results(op).has_type; }

Module::Module(std::span<const Word> words)
    : header_(words.begin(), words.begin() + header_size), types_(header_[bound_position]) {
  for (words = words.subspan(header_size); !words.empty();) {
    const std::span<const Word> rest = words.subspan(1, (words[0] >> SpvWordCountShift) - 1);
    Instruction it{static_cast<SpvOp>(words[0] & SpvOpCodeMask), {rest.begin(), rest.end()}};
    words = words.subspan(1 + rest.size());
    const Results results(it.op);
    if (it.op == SpvOpFunction || !code.empty()) {
      if (results.has_type) types_[rest[1]] = rest[0];
      code.push_back(std::move(it));
    } else if (it.op == SpvOpName) {
      names[rest[0]] = decode(rest.subspan(1));
    } else if (it.op == SpvOpMemberName) {
      member_names[{rest[0], rest[1]}] = decode(rest.subspan(2));
    } else if (it.op == SpvOpDecorate || it.op == SpvOpMemberDecorate) {
      decorations.push_back(std::move(it));
    } else if (!results.has_id || it.op == SpvOpString || it.op == SpvOpExtInstImport) {
      preamble_.push_back(std::move(it));
    } else {
      declare(std::move(it));
    }
  }
}

Words Module::assemble() const {
  Words words = header_;
  const auto write = [&](const Instruction& it) {
    if (it.op == SpvOpNop) return;
    words.push_back(static_cast<Word>(1 + it.words.size()) << SpvWordCountShift | it.op);
    words.insert(words.end(), it.words.begin(), it.words.end());
  };
  std::ranges::for_each(preamble_, write);
  for (const auto& [id, name] : names) write({SpvOpName, with_text({id}, name)});
  for (const auto& [member, name] : member_names)
    write({SpvOpMemberName, with_text({member.first, member.second}, name)});
  std::ranges::for_each(decorations, write);
  std::ranges::for_each(globals, write);
  std::ranges::for_each(code, write);
  return words;
}

Word Module::new_id() {
  types_.push_back(0);
  return header_[bound_position]++;
}

const Instruction& Module::global(Word id) const {
  static const Instruction none;
  const auto found = positions_.find(id);
  return found == positions_.end() ? none : globals[found->second];
}

void Module::declare(Instruction global) {
  const std::size_t id_position = Results(global.op).has_type ? 1 : 0;
  const Word id = global.words[id_position];
  if (id_position == 1) types_[id] = global.words[0];
  if (const auto old = positions_.find(id); old != positions_.end()) globals[old->second] = {};
  positions_[id] = globals.size();
  known_.emplace(without_id(global, id_position), id);
  globals.push_back(std::move(global));
}

std::optional<Word> Module::bits_of(Word value) const {
  const Instruction& it = global(value);
  return it.op == SpvOpConstant ? std::optional(it.words[2]) : std::nullopt;
}

Word Module::find_or_declare(Instruction wanted, std::size_t id_position) {
  if (const auto found = known_.find(without_id(wanted, id_position)); found != known_.end())
    return found->second;
  const Word id = wanted.words[id_position] = new_id();
  declare(std::move(wanted));
  return id;
}

Word Module::type(SpvOp op, const Words& operands) {
  return find_or_declare({op, joined({0}, operands)}, 0);
}

Word Module::vector_type(Word scalar, Word lanes) {
  return lanes == 1 ? scalar : type(SpvOpTypeVector, {scalar, lanes});
}

Word Module::constant(Word of_type, Word bits) {
  if (global(of_type).op == SpvOpTypeBool)
    return find_or_declare({bits != 0 ? SpvOpConstantTrue : SpvOpConstantFalse, {of_type, 0}}, 1);
  if (lanes_of(of_type) == 1) return find_or_declare({SpvOpConstant, {of_type, 0, bits}}, 1);
  const Words lanes(lanes_of(of_type), constant(scalar_of(of_type), bits));
  return find_or_declare({SpvOpConstantComposite, joined({of_type, 0}, lanes)}, 1);
}

Word Module::lanes_of(Word of_type) const {
  return global(of_type).op == SpvOpTypeVector ? global(of_type).words[2] : 1;
}

Word Module::scalar_of(Word of_type) const {
  return global(of_type).op == SpvOpTypeVector ? global(of_type).words[1] : of_type;
}

bool Module::is_signed(Word of_type) const {
  const Instruction& scalar = global(scalar_of(of_type));
  return scalar.op == SpvOpTypeInt && scalar.words[2] != 0;
}

Word Module::decorated(SpvDecoration decoration, Word value) const {
  for (const Instruction& it : decorations) {
    if (it.op == SpvOpDecorate && it.words[1] == decoration && it.words[2] == value)
      return it.words[0];
  }
  return 0;
}

void Module::decorate(Word id, SpvDecoration decoration, const Words& operands) {
  undecorate(id, decoration);
  decorations.push_back({SpvOpDecorate, joined({id, decoration}, operands)});
}

void Module::undecorate(Word id, SpvDecoration decoration) {
  std::erase_if(decorations, [&](const Instruction& it) {
    return it.words[0] == id && it.words[it.op == SpvOpDecorate ? 1 : 2] == decoration;
  });
}

Word Module::compute(SpvOp op, Word of_type, const Words& operands) {
  const Word id = new_id();
  types_[id] = of_type;
  code.push_back({op, joined({of_type, id}, operands)});
  return id;
}

Word Module::as_unsigned(Word value) {
  const Word from = type_of(value);
  const Word to = vector_type(integer_type(false), lanes_of(from));
  if (from == to) return value;
  const std::optional<Word> bits = bits_of(value);
  return bits ? constant(to, *bits) : compute(SpvOpBitcast, to, {value});
}

}  // namespace shale::translator
