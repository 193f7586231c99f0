// Recovers `p[i].member` from the arithmetic on words that it was recorded as.
#pragma once

#include <optional>

#include "ir/function.hpp"

namespace shale::lower {

struct ElementAddress {
  /// An int or a uint. Read as a uint, it is inside the buffer just where the word is.
  ir::Operand index;
  /// From the start of the element.
  std::uint32_t word;
};

/// Nothing unless `pointer` is plainly a buffer's start plus some whole elements of `stride` words,
/// and then less than one more.
std::optional<ElementAddress> find_element(const ir::Function& function, ir::Operand pointer,
                                           std::uint32_t stride);

}  // namespace shale::lower
