// Counts a function's instructions by operation, so that a step can tell at once if it has no work.
#pragma once

#include <array>
#include <span>

#include "ir/operations.hpp"

namespace shale::ir {

class Census {
 public:
  void add(Op op) {
    std::uint32_t& tally = tallies_[raw(op)];
    if (tally == 0) [[unlikely]] {
      seen_[seen_count_++] = op;
      tally = 1;
    }
    ++tally;
  }
  void remove(Op op) { --tallies_[raw(op)]; }
  [[nodiscard]] bool has(Op op) const { return tallies_[raw(op)] > 1; }
  [[nodiscard]] std::uint32_t count(Op op) const { return has(op) ? tallies_[raw(op)] - 1 : 0; }
  /// Those that have ever been added. A shader uses few of all that there are.
  [[nodiscard]] std::span<const Op> seen() const { return {seen_.data(), seen_count_}; }

 private:
  /// One more than the count, for an operation that has been seen.
  std::array<std::uint32_t, std::size(operation_table)> tallies_{};
  std::array<Op, std::size(operation_table)> seen_{};
  std::size_t seen_count_ = 0;
};

}  // namespace shale::ir
