// What each step of a dump changed, function by function.
#pragma once

#include <optional>

#include "tool/steps.hpp"

namespace shale::tool {

enum class Change : std::uint8_t { kept, added, removed };

struct Row {
  std::string text, place;
  ir::BlockId block;
  Change change = Change::kept;
  bool is_terminator = false;
  /// It is the old or the new form of a statement that has kept its id.
  bool is_rewrite = false;
};

struct FunctionChanges {
  /// Null if it has gone, and then every row is removed.
  const ir::Function* function;
  std::string title, heading;
  /// Its statements, among those that have gone.
  std::vector<Row> rows;
  /// In a row or in its heading.
  bool is_changed = false;
};

class Comparer {
 public:
  /// Compares a step with the one before it, which must still exist.
  std::vector<FunctionChanges> advance(const Step& step);
  /// Of the latest step. A function keeps the number that it had when it was first seen.
  [[nodiscard]] const ir::ModuleNumbers& numbers() const { return *numbers_; }

 private:
  const Step* latest_ = nullptr;
  std::optional<ir::ModuleNumbers> numbers_;
  /// The latest step's functions, with no row marked.
  ir::FunctionMap<FunctionChanges> unmarked_;
  std::uint32_t functions_seen_ = 0;
};

}  // namespace shale::tool
