// The derivative of each operation that works on values alone.
#pragma once

#include "diff/linear.hpp"

namespace shale::diff {

/// An instruction, in the function that its derivative is being emitted to.
struct Point {
  ir::Builder& builder;
  ir::Operation operation;
  Term result;
  std::vector<Term> operands{};
  /// Of each operand.
  std::vector<Columns<Linear>> changes{};

  /// An error at its line.
  [[noreturn]] void refuse(std::string_view what) const;
};

/// The change in the result.
Columns<Linear> apply_rule(const Point& point);
Linear apply_texture_rule(const Point& point);

/// Whether a small change in this operand leaves the result as it is, almost everywhere.
constexpr bool is_flat(ir::Op op, std::uint32_t position) {
  using enum ir::Op;
  return op == floor || op == ceil || op == trunc || op == round_even || op == sign || op == step ||
         op == gather || op == level_ddx || op == level_ddy || (op == attach && position == 0);
}

}  // namespace shale::diff
