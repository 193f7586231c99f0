#include <gtest/gtest.h>

#include <cstdlib>

int main(int argc, char** argv) {
  setenv("SHALE_VERIFY", "1", 1);
  // A stale entry of Mesa's own cache must not stand in for the driver's compiler.
  setenv("MESA_SHADER_CACHE_DISABLE", "true", 1);
  testing::InitGoogleTest(&argc, argv);
  return RUN_ALL_TESTS();
}
