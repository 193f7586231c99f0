// What each step of a dump changed, function by function.
#pragma once

#include <optional>

#include "tool/rows.hpp"
#include "tool/steps.hpp"

namespace shale::tool {

struct FunctionChanges {
  /// Null if it has gone, and then every row is removed.
  const ir::Function* function;
  /// It keeps the number that it had when it was first seen.
  std::uint32_t number;
  std::string title, heading;
  /// Its statements, among those that have gone.
  std::vector<Row> rows;
  /// In a row or in its heading.
  bool is_changed = false;
};

class Comparer {
 public:
  /// Compares a step with the one before it. The result is valid until the next call.
  std::vector<FunctionChanges> advance(Step step);

  [[nodiscard]] const Step& latest() const { return *latest_; }
  [[nodiscard]] const ir::ModuleNumbers& numbers() const { return *numbers_; }

 private:
  /// Gives new rows their identities, and returns the function as the next step will find it.
  FunctionChanges settle(FunctionChanges& changes);

  std::optional<Step> latest_;
  std::optional<ir::ModuleNumbers> numbers_;
  /// The latest step's functions, with no row marked.
  ir::FunctionMap<FunctionChanges> unmarked_;
  std::uint32_t functions_seen_ = 0, statements_seen_ = 0;
};

}  // namespace shale::tool
