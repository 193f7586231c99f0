// A function's statements, as a report lists them.
#pragma once

#include "ir/origins.hpp"
#include "ir/printer.hpp"

namespace shale::tool {

/// A statement has one identity for its whole life, whatever its text, label and function's number.
enum class Identity : std::uint32_t { none = ~0U };

enum class Change : std::uint8_t {
  kept,
  added,
  removed,
  replaced,   // the old form of a statement that has kept its id
  rewritten,  // its new form
  hoisted,    // it has left a loop
};

struct Row {
  std::string text;
  /// The line of C++. The file is empty where that is not known.
  std::string file;
  std::uint32_t line;
  /// How the step that it was read from names it: by its label, or by its block's order.
  ir::StatementId name;
  /// The order of the block in which it is shown.
  std::uint32_t block;
  std::uint32_t loops_around;

  Identity identity = Identity::none;
  Change change = Change::kept;
  /// What the pass said of it, if anything.
  std::string reason{};

  [[nodiscard]] bool ends_block() const { return name.exists() && name.ends_block(); }
  [[nodiscard]] bool has_gone() const {
    return change == Change::removed || change == Change::replaced;
  }
};

std::vector<Row> rows_of(const ir::Function& function, const ir::ModuleNumbers& numbers,
                         const ir::Labels& labels);

/// Whether a step leaves each statement its id.
enum class Ids : std::uint8_t { kept, renewed };
/// Marks each row of `after` by comparing it with `before`, and puts those that have gone among
/// them. Those that are added have no identity yet.
std::vector<Row> compare(const std::vector<Row>& before, std::vector<Row> after, Ids ids);

}  // namespace shale::tool
