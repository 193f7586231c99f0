// What the tests of the language share.
#pragma once

#include <string>
#include <vector>

#include "shale/shale.hpp"
#include "support/common.hpp"

namespace shale::test {

using Numbers = std::vector<double>;

/// Expects `body(2, 1)` to give `expected` on the host, and interpreted with and without passes.
void expect_result(const Numbers& expected, Vec4 (*body)(Float u, Int k), CallSite site = {});

/// Expects an Error that holds `cause` and names the first line from `start` on that ends with
/// "// here". Then checks that the library still works.
void expect_error(const char* cause, CallSite start, const std::function<void()>& action);

}  // namespace shale::test
