// Finds the switch in a chain of ifs:
//
//   if is_case x, 0 { ... } else { if is_case x, 1, 2 { ... } else { the default } }
//
// Each else arm but the last holds only the next test, the next if, and that if's phis.
#pragma once

#include <optional>

#include "ir/function.hpp"

namespace shale::analysis {

struct SwitchChain {
  struct Case {
    /// The bits of each label. The default, which is always there and always last, has none.
    std::vector<std::uint32_t> labels;
    ir::BlockId first = ir::BlockId::none, last = ir::BlockId::none;
    /// Whether `last` runs on to the end of the switch, and if so what it gives each phi there.
    bool reaches_merge = false;
    std::vector<ir::Operand> incoming{};
  };

  ir::Operand selector;
  std::vector<Case> cases;
  /// The block after the whole chain. The blocks between the cases, and the tests, need no code.
  ir::BlockId merge = ir::BlockId::none;
};

/// The longest chain that `opener` begins, if its condition is an `is_case` of its own block.
std::optional<SwitchChain> find_switch(const ir::Function& function, ir::BlockId opener);

/// The `is_case` that is the condition of `block`, and stands in it; otherwise none.
ir::ValueId case_test_of(const ir::Function& function, ir::BlockId block);

}  // namespace shale::analysis
