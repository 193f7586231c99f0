#include <gtest/gtest.h>

#include <cstdlib>

int main(int argc, char** argv) {
  setenv("SHALE_VERIFY", "1", 0);
  testing::InitGoogleTest(&argc, argv);
  return RUN_ALL_TESTS();
}
