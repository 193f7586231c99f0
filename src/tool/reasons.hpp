#pragma once

#include "ir/remarks.hpp"
#include "tool/rows.hpp"

namespace shale::tool {

/// Gives the compared rows of one function the reasons that a pass gave for it. `number` is the
/// function's in the step's text, and `earlier` is the function as the pass found it, with its
/// rows.
void explain(std::vector<Row>& rows, std::span<const ir::Remarks::Reason> reasons,
             std::uint32_t number, const ir::Function& earlier,
             const std::vector<Row>& earlier_rows);

}  // namespace shale::tool
