#include "tool/comparison.hpp"

#include <deque>
#include <unordered_map>
#include <unordered_set>

#include "ir/dot.hpp"
#include "tool/reasons.hpp"

namespace shale::tool {
namespace {

using namespace ir;

Ids ids_after(const Step& step) {
  return step.name() == "inlining" || step.name() == "flattening" ? Ids::renewed : Ids::kept;
}

/// Finds what each function was in the step before. Names may repeat and calls may change their
/// order, so a function is known first by the ids of the calls to it, and else by name and order.
class FunctionMatcher {
 public:
  FunctionMatcher(const Step& before, const Step& after) : before_(before), after_(after) {}

  FunctionMap<const Function*> run() {
    match(after_.parsed.module.main(), before_.parsed.module.main());
    if (ids_after(after_) == Ids::kept) {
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

FunctionChanges Comparer::settle(FunctionChanges& changes) {
  FunctionChanges plain{changes.function, changes.number, changes.title, changes.heading, {}};
  for (Row& row : changes.rows) {
    if (row.identity == Identity::none) row.identity = Identity{statements_seen_++};
    changes.is_changed |= row.change != Change::kept;
    if (row.has_gone()) continue;
    Row& copy = plain.rows.emplace_back(row);
    copy.change = Change::kept;
    copy.reason.clear();
  }
  return plain;
}

std::vector<FunctionChanges> Comparer::advance(Step step) {
  const Module& module = step.parsed.module;
  FunctionMap<const Function*> earlier;
  if (latest_) earlier = FunctionMatcher(*latest_, step).run();
  ModuleNumbers numbers(module);
  for (const Function& function : module.functions()) {
    const Function* then = earlier[&function];
    numbers.renumber(function, then != nullptr ? numbers_->of(*then) : functions_seen_++);
  }

  FunctionMap<FunctionChanges> before = std::exchange(unmarked_, {});
  std::vector<FunctionChanges> all;
  for (const Function& function : module.functions()) {
    FunctionChanges now{&function, numbers.of(function), numbers.title_of(function),
                        heading_of(function, numbers),
                        rows_of(function, numbers, step.parsed.labels.at(&function))};
    if (latest_) {
      const FunctionChanges& then = before[earlier[&function]];  // empty for a new function
      now.rows = compare(then.rows, std::move(now.rows), ids_after(step));
      // Other steps take away the loop, and leave its statements where they are.
      for (Row& row : now.rows) {
        if (row.change == Change::hoisted && step.name() != "loop-invariant-code-motion")
          row.change = Change::kept;
      }
      now.is_changed = now.heading != then.heading;
      if (then.function != nullptr)
        explain(now.rows, step.remarks.reasons, step.parsed.numbers.at(&function), *then.function,
                then.rows);
      before.erase(earlier[&function]);
    }
    unmarked_[&function] = settle(now);
    all.push_back(std::move(now));
  }
  if (latest_) {
    for (const Function& function : latest_->parsed.module.functions()) {
      if (!before.contains(&function)) continue;
      FunctionChanges& gone = all.emplace_back(std::move(before[&function]));
      gone.function = nullptr;
      gone.is_changed = true;
      for (Row& row : gone.rows) {
        row.change = Change::removed;
        row.reason = step.name() == "inlining" ? "its function is copied to each call"
                                               : "nothing calls its function any more";
      }
    }
  }
  numbers_ = std::move(numbers);
  latest_ = std::move(step);
  return all;
}

}  // namespace shale::tool
