// Takes the programs that each example records from its dump, and has every target's shader
// validated.
#include "support/common.hpp"
#include "support/dump_folder.hpp"
#include "support/validate.hpp"

namespace shale::test {
namespace {

TEST(Examples, PassTheValidatorsOnEveryTargetAtLevelsZeroAndTwo) {
  const TemporaryFolder folder;
  {
    const ScopedVariable dump("SHALE_DUMP", folder / "dumps");
    const ScopedVariable few_steps("SHALE_LEVEL", "0");
    for (const auto& source :
         std::filesystem::directory_iterator(SHALE_SOURCE_DIR "/examples/gallery")) {
      if (source.path().extension() != ".cpp") continue;
      const std::string example = SHALE_BIN_DIR "/example-" + source.path().stem().string();
      ASSERT_EQ(run_command({example, "--size", "4x4", "--output", folder / "a.png"}).status, 0)
          << example;
    }
  }
  int validated = 0;
  for (const auto& dump : std::filesystem::directory_iterator(folder / "dumps")) {
    const Program program = from_text(text_in_step_file(dump.path() / "000-recorded.dot"));
    for (auto target = static_cast<int>(Target::glsl120);
         program.stage() != Stage::none && target <= static_cast<int>(Target::spirv_vulkan);
         ++target) {
      for (const int level : {0, 2}) {
        EXPECT_EQ(validate(compile(program, static_cast<Target>(target), {.level = level})), "");
        ++validated;
      }
    }
  }
  EXPECT_GE(validated, 10 * 6 * 2);
}

}  // namespace
}  // namespace shale::test
