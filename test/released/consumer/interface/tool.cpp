// shale-opt's flags, and the environment variables.
#include <cstdlib>

#include "checks.hpp"
#include "files.hpp"
#include "names.hpp"

namespace released {

class Tool : public testing::Test {
 protected:
  Tool() { filesystem::copy(data_path("ir/wasteful.shale"), folder / "in.shale"); }

  /// Runs in the test's folder, and keeps standard output and standard error.
  bool succeeds(const string& arguments, const string& variables = "") {
    const string command = "cd '" + folder.string() + "' && " + variables + " '" +
                           setting("RELEASED_TOOL") + "' " + arguments + " >stdout 2>stderr";
    const bool succeeded = system(command.c_str()) == 0;
    out = contents_of(folder / "stdout");
    err = contents_of(folder / "stderr");
    return succeeded;
  }
  string result(const string& arguments, const string& variables = "") {
    EXPECT_TRUE(succeeds(arguments, variables)) << variables << ' ' << arguments << '\n' << err;
    return out;
  }
  /// What the library makes of the same input.
  [[nodiscard]] Shader compiled(Target target, const Options& options = {}) const {
    return compile(from_text(contents_of(folder / "in.shale")), target, options);
  }
  static string code_of(const Shader& shader) {
    if (shader.words().empty()) return shader.text();
    return {reinterpret_cast<const char*>(shader.words().data()), 4 * shader.words().size()};
  }
  [[nodiscard]] bool is_a_report(const string& name) const {
    const string page = contents_of(folder / name);
    return mentions(page, "<svg") && mentions(page, "wasteful_gain");
  }

  const filesystem::path folder = fresh_folder();
  string out, err;
};

TEST_F(Tool, WritesTextWithTheSameResults) {
  for (const char* arguments :
       {"in.shale", "- <in.shale", "in.shale --emit text -o -", "in.shale -O 0",
        "in.shale --level 1", "in.shale --passes copy-propagation,dead-code",
        "in.shale -p dead-code -p straightening", "in.shale --disable loop-unrolling,dead-code",
        "in.shale --fast-math", "in.shale --verify"}) {
    EXPECT_TRUE(holds(cpu::evaluate(from_text(result(arguments)), {2, 5}), {12, 5, 0, 1}))
        << arguments;
  }
}

TEST_F(Tool, EmitsWhatTheLibraryDoes) {
  for (const auto& [target, name] : target_names) {
    EXPECT_EQ(result(string("in.shale --emit ") + name), code_of(compiled(target))) << name;
  }
  const auto glsl = [&](const Options& options) {
    return compiled(Target::glsl330, options).text();
  };
  EXPECT_EQ(result("in.shale -e glsl330 -O0"), glsl({.level = 0}));
  EXPECT_EQ(result("in.shale -e glsl330", "SHALE_LEVEL=0 SHALE_VERIFY=1"), glsl({.level = 0}));
  const string undone = glsl({.disabled = {"algebraic-simplification"}});
  EXPECT_EQ(result("in.shale -e glsl330 -d algebraic-simplification"), undone);
  EXPECT_EQ(result("in.shale -e glsl330", "SHALE_DISABLE=algebraic-simplification"), undone);
  EXPECT_EQ(result("in.shale --target glsl330 --fast-math"), glsl({.fast_math = true}));
  EXPECT_EQ(result("in.shale -e glsl430", "SHALE_DEBUG=0"),
            compiled(Target::glsl430, {.debug = false}).text());
  EXPECT_EQ(result("in.shale -e spirv_gl --line-info"),
            code_of(compiled(Target::spirv_gl, {.line_info = true})));
  EXPECT_EQ(result("in.shale -e arb --layout"), compiled(Target::arb).layout().to_json());
  EXPECT_TRUE(mentions(result("in.shale -e dot"), "digraph"));
  EXPECT_EQ(result("in.shale -e glsl330 --output out.glsl"), "");
  EXPECT_EQ(contents_of(folder / "out.glsl"), glsl({}));
}

TEST_F(Tool, ExplainsItselfOnStandardError) {
  const string plain = result("in.shale");
  EXPECT_EQ(err, "");
  EXPECT_EQ(result("in.shale --stats"), plain);
  EXPECT_TRUE(mentions(err, "dead-code"));
  EXPECT_EQ(result("in.shale --trace"), plain);
  EXPECT_TRUE(mentions(err, "wasteful.cpp:"));
  EXPECT_EQ(result("in.shale", "SHALE_TRACE=1"), plain);
  EXPECT_TRUE(mentions(err, "wasteful.cpp:"));
}

TEST_F(Tool, ReportsOnTextAndOnDumps) {
  result("in.shale --report text.html");
  EXPECT_TRUE(is_a_report("text.html"));
  result("in.shale --dump steps");
  result("steps --report steps.html");
  EXPECT_TRUE(is_a_report("steps.html"));
  result("in.shale", "SHALE_DUMP=dumps");
  result("dumps/* --report dumps.html");
  EXPECT_TRUE(is_a_report("dumps.html"));
}

TEST_F(Tool, OpensTheReleasesDump) {
  result("'" + data_path("dump") + "' --report released.html");
  EXPECT_TRUE(is_a_report("released.html"));
  EXPECT_TRUE(mentions(contents_of(folder / "released.html"), "loop-unrolling"));
}

TEST_F(Tool, HasHelpAndAVersionAndRefusesMistakes) {
  EXPECT_TRUE(mentions(result("--help"), "--emit"));
  EXPECT_TRUE(mentions(result("-h"), "--emit"));
  EXPECT_NE(result("--version").find_first_of("0123456789"), string::npos);
  for (const char* arguments :
       {"absent.shale", "in.shale -e no-such-target", "in.shale -p no-such-pass"}) {
    EXPECT_FALSE(succeeds(arguments)) << arguments;
    EXPECT_TRUE(out.empty() && !err.empty()) << arguments;
  }
}

}  // namespace released
