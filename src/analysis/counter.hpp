// Recognises the loops that SH_FOR usually makes.
#pragma once

#include <optional>

#include "ir/function.hpp"

namespace shale::analysis {

/// `loop { ...; if (leave) { ...; break; } body }`
struct GuardedLoop {
  ir::BlockId header, exit_arm, body;
  /// True while the loop goes on.
  ir::Operand stay;
};
std::optional<GuardedLoop> find_guard(const ir::Function& function, ir::BlockId opener);

/// A guarded loop that compares a scalar phi with a bound, and adds a constant to it on each turn.
struct Counter : GuardedLoop {
  ir::ValueId phi;
  ir::Operand start, step, bound;
  /// Whether the phi is the first operand of the comparison, which is `stay`'s value.
  bool is_on_left;
};
std::optional<Counter> find_counter(const ir::Function& function, ir::BlockId opener);

/// How many times the body runs, if that is a constant, is at most `limit`, and nothing but the
/// guard breaks or continues.
std::optional<std::uint32_t> count_turns(const ir::Function& function, const Counter& counter,
                                         std::uint32_t limit);

}  // namespace shale::analysis
