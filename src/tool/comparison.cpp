#include "tool/comparison.hpp"

#include <deque>
#include <map>
#include <unordered_map>

#include "ir/dot.hpp"
#include "support/diagnostics.hpp"

namespace shale::tool {
namespace {

using namespace ir;

std::vector<Row> rows_of(const Function& function, const Printer& printer) {
  const auto place = [&](Location location) {
    const CallSite site = function.site(location);
    if (site.file == nullptr) return std::string();
    const std::string_view path = site.file;
    return concat(path.substr(path.rfind('/') + 1), ':', site.line);
  };
  std::vector<Row> rows;
  for (const BlockId block : function.blocks()) {
    for (const ValueId id : function.instructions(block))
      rows.push_back({printer.statement(id), place(function.location(id)), block});
    if (std::string end = printer.terminator(block); !end.empty())
      rows.push_back({std::move(end), place(function[block].location), block, Change::kept, true});
  }
  return rows;
}

/// These two number statements anew.
bool keeps_ids(const Step& step) {
  return !step.name.ends_with("-inlining") && !step.name.ends_with("-flattening");
}

/// What two rows must share to be the same statement. Without lasting ids, that is their text with
/// each label replaced by a hash of what it stands for.
std::vector<std::string> keys_of(const std::vector<Row>& rows, bool has_same_ids) {
  std::vector<std::string> keys;
  std::unordered_map<std::string_view, std::size_t> meanings;
  for (const Row& row : rows) {
    std::string& key = keys.emplace_back();
    std::string_view rest = row.text, defined;
    for (std::size_t at = 0; !has_same_ids && (at = rest.find('%')) != std::string_view::npos;) {
      const std::string_view label =
          rest.substr(at, rest.find_first_not_of("0123456789", at + 1) - at);
      if (label.data() == row.text.data()) defined = label;
      append_all(key, rest.substr(0, at + 1), label == defined ? 0 : meanings[label]);
      rest.remove_prefix(at + label.size());
    }
    meanings[defined] = std::hash<std::string>()(key += rest);
  }
  return keys;
}

/// A statement that has gone is put before the new one with its id, or else after the nearest
/// earlier one that is left.
std::vector<Row> compare(const std::vector<Row>& before, std::vector<Row> after, BlockId entry,
                         bool has_same_ids) {
  std::unordered_map<std::string_view, std::vector<std::size_t>> unmatched;
  std::unordered_map<std::string_view, std::size_t> definitions;
  const std::vector<std::string> old_keys = keys_of(before, has_same_ids),
                                 new_keys = keys_of(after, has_same_ids);
  const auto label_of = [](std::string_view text) { return text.substr(0, text.find(':')); };
  for (std::size_t i = after.size(); i-- > 0;) {
    if (has_same_ids && after[i].text.starts_with('%')) definitions[label_of(after[i].text)] = i;
    unmatched[new_keys[i]].push_back(i);
    after[i].change = Change::added;
  }
  // By the position in `after` that they come before.
  std::multimap<std::size_t, Row> removed;
  std::size_t position = 0;
  for (auto key = old_keys.begin(); const Row& row : before) {
    if (std::vector<std::size_t>& twins = unmatched[*key++]; !twins.empty()) {
      after[twins.back()].change = Change::kept;
      position = twins.back() + 1;
      twins.pop_back();
      continue;
    }
    if (const auto found = definitions.find(label_of(row.text)); found != definitions.end()) {
      removed.emplace(found->second, Row{row.text, row.place, after[found->second].block,
                                         Change::removed, false, true});
      after[found->second].is_rewrite = true;
      position = found->second + 1;
      continue;
    }
    const bool follows_terminator =
        position > 0 && position < after.size() && after[position - 1].is_terminator;
    const BlockId block =
        position == 0 ? entry : after[follows_terminator ? position : position - 1].block;
    removed.emplace(position, Row{row.text, row.place, block, Change::removed});
  }
  std::vector<Row> merged;
  for (std::size_t i = 0; i <= after.size(); ++i) {
    for (auto [gone, end] = removed.equal_range(i); gone != end; ++gone)
      merged.push_back(gone->second);
    if (i < after.size()) merged.push_back(after[i]);
  }
  return merged;
}

/// Finds what each function was in the step before. Names may repeat and calls may change their
/// order, so a function is known first by the ids of the calls to it, and else by name and order.
class FunctionMatcher {
 public:
  FunctionMatcher(const Step& before, const Step& after) : before_(before), after_(after) {}

  FunctionMap<const Function*> run() {
    match(after_.parsed.module.main(), before_.parsed.module.main());
    if (keeps_ids(after_)) {
      while (!unfollowed_.empty()) {
        const Function& caller = *unfollowed_.back();
        unfollowed_.pop_back();
        follow_calls(caller, *earlier_[&caller]);
      }
    }
    match_by_name();
    return std::move(earlier_);
  }

 private:
  void match(const Function& now, const Function& then) {
    if (earlier_.contains(&now) || !taken_.insert(&then).second) return;
    earlier_[&now] = &then;
    unfollowed_.push_back(&now);
  }

  void follow_calls(const Function& now, const Function& then) {
    std::unordered_map<std::uint32_t, const Function*> called_at;
    then.for_each_call([&](ValueId id) {
      called_at[before_.parsed.labels.at(&then)[id]] = &then.callee_of(then[id]);
    });
    called_at.erase(no_label);
    now.for_each_call([&](ValueId id) {
      const Function& callee = now.callee_of(now[id]);
      const auto twin = called_at.find(after_.parsed.labels.at(&now)[id]);
      if (twin != called_at.end() && twin->second->name == callee.name)
        match(callee, *twin->second);
    });
  }

  void match_by_name() {
    std::unordered_map<std::string_view, std::deque<const Function*>> left;
    for (const Function& then : before_.parsed.module.functions()) {
      if (!taken_.contains(&then)) left[then.name].push_back(&then);
    }
    for (const Function& now : after_.parsed.module.functions()) {
      const auto twins = left.find(now.name);
      if (earlier_.contains(&now) || twins == left.end() || twins->second.empty()) continue;
      match(now, *twins->second.front());
      twins->second.pop_front();
    }
  }

  const Step& before_;
  const Step& after_;
  FunctionMap<const Function*> earlier_;
  std::unordered_set<const Function*> taken_;
  std::vector<const Function*> unfollowed_;
};

}  // namespace

std::vector<FunctionChanges> Comparer::advance(const Step& step) {
  const Module& module = step.parsed.module;
  FunctionMap<const Function*> earlier;
  if (latest_ != nullptr) earlier = FunctionMatcher(*latest_, step).run();
  ModuleNumbers numbers(module);
  for (const Function& function : module.functions()) {
    const Function* then = earlier[&function];
    numbers.renumber(function, then != nullptr ? numbers_->of(*then) : functions_seen_++);
  }

  FunctionMap<FunctionChanges> before = std::exchange(unmarked_, {});
  std::vector<FunctionChanges> all;
  for (const Function& function : module.functions()) {
    const Printer printer(numbers, function, step.parsed.labels.at(&function),
                          Printer::Spelling::names);
    FunctionChanges& now = all.emplace_back(
        unmarked_[&function] = {&function, numbers.title_of(function),
                                heading_of(function, numbers), rows_of(function, printer)});
    if (latest_ == nullptr) continue;
    const FunctionChanges& then = before[earlier[&function]];  // empty for a new function
    now.rows = compare(then.rows, std::move(now.rows), function.entry(), keeps_ids(step));
    now.is_changed =
        now.heading != then.heading ||
        std::ranges::any_of(now.rows, [](const Row& row) { return row.change != Change::kept; });
    before.erase(earlier[&function]);
  }
  if (latest_ != nullptr) {
    for (const Function& function : latest_->parsed.module.functions()) {
      if (!before.contains(&function)) continue;
      FunctionChanges& gone = all.emplace_back(std::move(before[&function]));
      gone.function = nullptr;
      gone.is_changed = true;
      for (Row& row : gone.rows) row.change = Change::removed;
    }
  }
  latest_ = &step;
  numbers_ = std::move(numbers);
  return all;
}

}  // namespace shale::tool
