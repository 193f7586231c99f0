#include "tool/rows.hpp"

#include <map>

#include "support/diagnostics.hpp"

namespace shale::tool {
namespace {

using namespace ir;
using Keys = std::vector<std::string>;

/// What two rows must share to be one unchanged statement. Without lasting ids, that is their text
/// with each label replaced by a hash of what it stands for.
Keys texts_of(const std::vector<Row>& rows, Ids ids) {
  Keys keys;
  std::unordered_map<std::string_view, std::size_t> meanings;
  for (const Row& row : rows) {
    std::string& key = keys.emplace_back();
    std::string_view rest = row.text, defined;
    for (std::size_t at = 0;
         ids == Ids::renewed && (at = rest.find('%')) != std::string_view::npos;) {
      const std::string_view label =
          rest.substr(at, rest.find_first_not_of("0123456789", at + 1) - at);
      if (label.data() == row.text.data()) defined = label;
      append_all(key, rest.substr(0, at + 1), label == defined ? 0 : meanings[label]);
      rest.remove_prefix(at + label.size());
    }
    key += rest;
    if (ids == Ids::renewed) meanings[defined] = std::hash<std::string>()(key);
    if (row.ends_block()) append_all(key, '@', row.line);
  }
  return keys;
}

/// What two rows must share to be forms of one statement; empty if nothing is enough. An `if` has
/// no id, so it is known by its line.
Keys names_of(const std::vector<Row>& rows, Ids ids) {
  Keys keys;
  for (const Row& row : rows) {
    if (row.ends_block()) {
      keys.push_back(concat(row.text.substr(0, row.text.find(' ')), '@', row.line));
    } else {
      keys.push_back(ids == Ids::kept && row.name.exists() ? concat(raw(row.name.value())) : "");
    }
  }
  return keys;
}

/// Pairs the rows of two steps, one to one.
class Pairing {
 public:
  static constexpr std::size_t single = ~std::size_t{0};

  Pairing(std::size_t before, std::size_t after) : partners_(before, single), is_taken_(after) {}

  /// Pairs, in order, those that are still single and have equal keys.
  void pair_by(const Keys& before, const Keys& after) {
    std::unordered_map<std::string_view, std::vector<std::size_t>> waiting;
    for (std::size_t i = after.size(); i-- > 0;) {
      if (!is_taken_[i] && !after[i].empty()) waiting[after[i]].push_back(i);
    }
    for (std::size_t i = 0; i < before.size(); ++i) {
      const auto twins = partners_[i] == single ? waiting.find(before[i]) : waiting.end();
      if (twins == waiting.end() || twins->second.empty()) continue;
      is_taken_[partners_[i] = twins->second.back()] = true;
      twins->second.pop_back();
    }
  }
  [[nodiscard]] std::size_t partner_of(std::size_t old_row) const { return partners_[old_row]; }

 private:
  std::vector<std::size_t> partners_;
  std::vector<bool> is_taken_;
};

/// The block in which to show a removed row that comes before row `position`.
std::uint32_t block_at(const std::vector<Row>& rows, std::size_t position) {
  if (position == 0) return 0;
  return rows[position < rows.size() && rows[position - 1].ends_block() ? position : position - 1]
      .block;
}

}  // namespace

std::vector<Row> rows_of(const Function& function, const ModuleNumbers& numbers,
                         const Labels& labels) {
  const Printer printer(numbers, function, labels, Printer::Spelling::names);
  IdMap<BlockId, std::uint32_t> depths(function.block_count());
  std::vector<Row> rows;
  for (const BlockId id : function.blocks()) {
    const Block& block = function[id];
    depths[id] = block.loop == BlockId::none ? 0 : depths[block.loop] + 1;
    const auto add = [&](std::string text, Location location, StatementId name) {
      rows.push_back({std::move(text), location.is_known() ? function.files[location.file()] : "",
                      location.line(), name, block.order, depths[id]});
    };
    for (const ValueId value : function.instructions(id))
      add(printer.statement(value), function.location(value), ValueId{labels[value]});
    if (std::string end = printer.terminator(id); !end.empty())
      add(std::move(end), block.location, BlockId{block.order});
  }
  return rows;
}

// An old form goes just before the new one, and a removed row after the nearest earlier one that is
// left.
std::vector<Row> compare(const std::vector<Row>& before, std::vector<Row> after, Ids ids) {
  const Keys old_texts = texts_of(before, ids), new_texts = texts_of(after, ids);
  Pairing pairing(before.size(), after.size());
  pairing.pair_by(old_texts, new_texts);
  pairing.pair_by(names_of(before, ids), names_of(after, ids));

  for (Row& row : after) row.change = Change::added;
  std::multimap<std::size_t, Row> gone;  // by the position in `after` that each comes before
  std::size_t position = 0;
  for (std::size_t i = 0; i < before.size(); ++i) {
    const auto show_as_gone = [&](Change change, std::uint32_t block) {
      Row& row = gone.emplace(position, before[i])->second;
      row.change = change;
      row.block = block;
    };
    const std::size_t partner = pairing.partner_of(i);
    if (partner == Pairing::single) {
      show_as_gone(Change::removed, block_at(after, position));
      continue;
    }
    Row& now = after[position = partner];
    now.identity = before[i].identity;
    if (old_texts[i] != new_texts[partner]) {
      now.change = Change::rewritten;
      show_as_gone(Change::replaced, now.block);
    } else {
      now.change = now.loops_around < before[i].loops_around ? Change::hoisted : Change::kept;
    }
    ++position;
  }
  std::vector<Row> merged;
  auto next_gone = gone.begin();
  for (std::size_t i = 0; i <= after.size(); ++i) {
    for (; next_gone != gone.end() && next_gone->first == i; ++next_gone)
      merged.push_back(std::move(next_gone->second));
    if (i < after.size()) merged.push_back(std::move(after[i]));
  }
  return merged;
}

}  // namespace shale::tool
