#include <cstdlib>

#include "support/common.hpp"

int main(int argc, char** argv) {
  if (std::getenv("SHALE_VERIFY") == nullptr) shale::test::set_variable("SHALE_VERIFY", "1");
  testing::InitGoogleTest(&argc, argv);
  return RUN_ALL_TESTS();
}
