// Shrunk random programs that once failed.
#include "ir/print.hpp"
#include "opt/runner.hpp"
#include "support/common.hpp"

namespace shale::test {
namespace {

TEST(Regressions, ATableThatNoReadUsesIsNotDeclared) {
  ir::ParsedFunction parsed = ir::parse_text(R"(shale-ir 1
input in0 int
array a0 local float[2]
body
  store a0, 0, 1.0
  store a0, 1, 5.0
  store a0, in0, 2.0
)");
  EXPECT_FALSE(
      opt::Runner({}, Stage::none).run(opt::pass_named("array-copy-propagation"), parsed.function));
  EXPECT_EQ(parsed.function.arrays.size(), 1);
}

}  // namespace
}  // namespace shale::test
