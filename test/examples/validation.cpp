// Takes the programs that each example records from its dump, and has every target's shader
// validated.
#include "support/common.hpp"
#include "support/dump_folder.hpp"
#include "support/validate.hpp"

namespace shale::test {
namespace {

/// Returns how many shaders the folder holds.
int validate_dumps(const std::string& folder, std::initializer_list<Target> targets) {
  int validated = 0;
  for (const auto& dump : std::filesystem::directory_iterator(folder)) {
    const Program program = from_text(text_in_step_file(dump.path() / "000-recorded.dot"));
    if (program.stage() == Stage::none) continue;
    for (const Target target : targets) {
      for (const int level : {0, 2}) {
        EXPECT_EQ(validate(compile(program, target, {.level = level})), "") << dump.path();
      }
    }
    ++validated;
  }
  return validated;
}

TEST(Examples, PassTheValidatorsOnEveryTargetAtLevelsZeroAndTwo) {
  const TemporaryFolder folder;
  {
    const ScopedVariable few_steps("SHALE_LEVEL", "0");
    for (const auto& source :
         std::filesystem::directory_iterator(SHALE_SOURCE_DIR "/examples/gallery")) {
      if (source.path().extension() != ".cpp") continue;
      const std::string example = SHALE_BIN_DIR "/example-" + source.path().stem().string();
      const ScopedVariable dump("SHALE_DUMP",
                                folder / (source.path().stem() == "deferred" ? "modern" : "dumps"));
      ASSERT_EQ(run_command({example, "--size", "4x4", "--output", folder / "a.png"}).status, 0)
          << example;
    }
  }
  EXPECT_GE(validate_dumps(folder / "dumps",
                           {Target::glsl120, Target::glsl330, Target::glsl430, Target::glsl_es300,
                            Target::spirv_gl, Target::spirv_vulkan}),
            10);
  EXPECT_GE(
      validate_dumps(folder / "modern", {Target::glsl430, Target::spirv_gl, Target::spirv_vulkan}),
      10);
}

}  // namespace
}  // namespace shale::test
