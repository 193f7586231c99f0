// Levels, switches, dumps and traces.
#include <regex>

#include "support/common.hpp"

namespace shale::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::Not;

Program folds() {
  const Uniform<Float> gain{"<b>\"gain\"\\N\n", 2};
  return fragment_shader([&](Vec2 uv) {
    SH_IF (Float(2) * 3 > 5) uv = sin(uv * gain);
    SH_WHILE (uv.x() < 1) uv += 0.25;
    return Vec4(uv, 0, 1);
  });
}

std::string text_with(const Options& options) { return to_text(optimize(folds(), options)); }

TEST(Options, LevelsAndSwitchesChooseThePasses) {
  EXPECT_THAT(text_with({.level = 0}), AllOf(HasSubstr("copy"), Not(HasSubstr("assign"))));
  EXPECT_THAT(text_with({.level = 1}), AllOf(Not(HasSubstr("copy")), HasSubstr("mul 2.0, 3.0")));
  EXPECT_THAT(text_with({}), Not(HasSubstr("3.0")));
  EXPECT_THAT(text_with({.disabled = {"constant-propagation"}}), HasSubstr("3.0"));
  EXPECT_THAT(error_of([] { text_with({.disabled = {"dead-cod"}}); }),
              AllOf(HasSubstr("\"dead-cod\""), HasSubstr("straightening")));
  EXPECT_THAT(error_of([] { text_with({.level = 3}); }), HasSubstr("0, 1 or 2"));
}

TEST(Options, TheEnvironmentOverridesThem) {
  const std::string level_one = text_with({.level = 1});
  const std::string two_off = text_with({.disabled = {"dead-code", "straightening"}});
  {
    const ScopedVariable level("SHALE_LEVEL", "1");
    EXPECT_EQ(text_with({}), level_one);
  }
  const ScopedVariable disable("SHALE_DISABLE", "dead-code, straightening");
  EXPECT_EQ(text_with({}), two_off);
}

TEST(Options, FastMathAllowsMore) {
  const Program program = record([](const Float& x) { return x * 0 + (x + 1 + 2) / 3; });
  EXPECT_EQ(count_of(" = ", to_text(optimize(program))), 4);
  EXPECT_EQ(count_of(" = ", to_text(optimize(program, {.fast_math = true}))), 2);
}

TEST(Options, ATraceNamesThePassTheLineAndTheReason) {
  static std::string lines;
  text_with({.trace = [](const std::string& line) { lines += line + "\n"; }});
  // GoogleTest's own patterns have no brackets on Windows.
  const std::regex expected("options.cpp:[0-9]+: straightening: b0: only one path");
  EXPECT_TRUE(std::regex_search(lines, expected)) << lines;
}

TEST(Options, AnEmptyTraceOfAnyKindIsNone) {
  void (*const pointer)(const std::string&) = nullptr;
  const std::function<void(const std::string&)> function;
  for (const MessageHandler& none : {MessageHandler(pointer), MessageHandler(function)}) {
    EXPECT_FALSE(none);
    none("goes nowhere");
    EXPECT_EQ(text_with({.trace = none}), text_with({}));
  }
}

TEST(Dumps, GraphvizDrawsEveryStep) {
  const TemporaryFolder folder;
  const Shader shader = compile(folds(), Target::glsl330, {.dump_dir = folder.path().string()});
  EXPECT_EQ(read_text(folder / "shader.glsl"), shader.text());
  std::vector<std::string> names;
  for (const auto& entry : std::filesystem::directory_iterator(folder.path())) {
    if (entry.path().extension() != ".dot") continue;
    names.push_back(entry.path().filename().string());
    const Outcome drawn = run_command({"dot", "-Tsvg", entry.path().string()});
    EXPECT_EQ(drawn.status, 0);
    EXPECT_THAT(drawn.output, AllOf(HasSubstr("&lt;b&gt;&quot;gain"), HasSubstr(" false"),
                                    HasSubstr(" repeat"), Not(HasSubstr("Warning"))));
  }
  EXPECT_THAT(names, AllOf(testing::Contains("000-recorded.dot"),
                           testing::Contains("002-copy-propagation.dot")));
}

TEST(Dumps, TheEnvironmentGivesEachProgramAFolder) {
  const TemporaryFolder folder;
  const ScopedVariable dump("SHALE_DUMP", folder.path().string());
  optimize(folds());
  optimize(folds());
  const std::vector<std::filesystem::path> folders(
      std::filesystem::directory_iterator(folder.path()), {});
  ASSERT_EQ(folders.size(), 2);
  EXPECT_TRUE(exists(folders[1] / "000-recorded.dot"));
}

}  // namespace
}  // namespace shale::test
