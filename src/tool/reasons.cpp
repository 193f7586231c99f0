// A pass speaks of the statement that it is working on, which is not always the one that goes. So a
// removed statement takes what was said of itself; or else of its block, or a construct around it;
// or else what was said of another statement that names it.
#include "tool/reasons.hpp"

#include <charconv>
#include <map>

#include "support/diagnostics.hpp"

namespace shale::tool {
namespace {

using namespace ir;
using Texts = std::map<StatementId, std::string>;

void add_reason(Texts& texts, StatementId subject, const std::string& reason) {
  constexpr std::size_t longest = 200;  // a phi may have a reason for each of a thousand operands
  std::string& text = texts[subject];
  if (text.size() < longest && text.find(reason) == std::string::npos)
    append_all(text, text.empty() ? "" : "; ", reason);
}

/// The label in a reason such as "takes in the product %7".
StatementId named_in(std::string_view reason) {
  std::uint32_t label = raw(ValueId::none);
  if (const std::size_t at = reason.find('%'); at != std::string_view::npos)
    std::from_chars(reason.data() + at + 1, reason.data() + reason.size(), label);
  return ValueId{label};
}

std::string_view text_for(const Texts& texts, StatementId subject) {
  const auto found = texts.find(subject);
  return found == texts.end() || !subject.exists() ? std::string_view() : found->second;
}

}  // namespace

void explain(std::vector<Row>& rows, std::span<const Remarks::Reason> reasons, std::uint32_t number,
             const Function& earlier, const std::vector<Row>& earlier_rows) {
  Texts said_of, naming;
  for (const auto& [subject, text] : reasons) {
    if (subject.function != number) continue;
    add_reason(said_of, subject.statement, text);
    if (!subject.statement.ends_block())
      add_reason(naming, named_in(text), concat('%', raw(subject.statement.value()), ' ', text));
  }
  if (said_of.empty()) return;

  std::vector<std::string_view> of_blocks;  // by order
  for (const BlockId id : earlier.blocks()) {
    const Block& block = earlier[id];
    const std::string_view own = text_for(said_of, BlockId{block.order});
    of_blocks.push_back(own.empty() && block.parent != BlockId::none
                            ? of_blocks[earlier[block.parent].order]
                            : own);
  }
  std::unordered_map<Identity, const Row*> as_found;
  for (const Row& row : earlier_rows) as_found.emplace(row.identity, &row);

  for (Row& row : rows) {
    if (row.change == Change::added || row.change == Change::replaced) continue;
    if (row.ends_block() && row.change == Change::kept) continue;
    const Row& old = *as_found.at(row.identity);
    row.reason = text_for(said_of, old.name);
    if (row.change != Change::removed) continue;
    if (row.reason.empty()) row.reason = of_blocks[old.block];
    if (row.reason.empty()) row.reason = text_for(naming, old.name);
  }
}

}  // namespace shale::tool
