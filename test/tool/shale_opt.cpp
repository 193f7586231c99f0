#include <unistd.h>

#include "support/common.hpp"

namespace shale::test {
namespace {

using testing::AllOf;
using testing::ContainsRegex;
using testing::HasSubstr;
using testing::Not;

class ShaleOpt : public testing::Test {
 protected:
  ShaleOpt() { write_text(input_, to_text(program_)); }

  static Outcome run(std::vector<std::string> arguments) {
    arguments.insert(arguments.begin(), SHALE_BIN_DIR "/shale-opt");
    return run_command(arguments);
  }

  /// The page's document in a browser, after these keys.
  std::string browse(const std::string& page, const std::string& keys) {
    write_text(folder_ / "driven.html",
               read_text(page) + "<script>for (const key of [" + keys +
                   "]) dispatchEvent(new KeyboardEvent('keydown', {key}))</script>");
    std::vector<std::string> command{"chromium",
                                     "--headless",
                                     "--disable-gpu",
                                     "--no-first-run",
                                     "--disable-background-networking",
                                     "--disable-component-update",
                                     "--user-data-dir=" + folder_ / "profile",
                                     "--dump-dom",
                                     "file://" + folder_ / "driven.html"};
    if (geteuid() == 0) command.emplace_back("--no-sandbox");
    return run_command(command).output;
  }

  TemporaryFolder folder_;
  std::string input_ = folder_ / "a b.shale";
  Program program_ = fragment_shader([](Vec2 uv) {
    const Uniform<Float> limit{"</section><script>document.title='broken'</script>"};
    SH_WHILE (uv.x() < limit) uv = uv * 1 + 0.5;
    return Vec4(uv, 0, 1);
  });
};

TEST_F(ShaleOpt, DoesWhatTheLibraryDoes) {
  EXPECT_EQ(run({input_}).output, to_text(optimize(program_)));
  EXPECT_EQ(run({"-O", "1", input_, "--emit", "glsl330"}).output,
            compile(program_, Target::glsl330, {.level = 1}).text());
  EXPECT_THAT(run({input_, "-p", "copy-propagation,dead-code", "--stats"}).output,
              AllOf(HasSubstr("vec2(1.0)"), ContainsRegex("dead-code +1 +1 +[0-9.]+")));
  EXPECT_EQ(run({input_, "-e", "spirv_vulkan", "-o", folder_ / "out.spv"}).status, 0);
  EXPECT_EQ(run_command({"spirv-val", "--target-env", "vulkan1.1", folder_ / "out.spv"}).status, 0);
  for (const std::string& name : pass_names()) EXPECT_THAT(run({"--help"}).output, HasSubstr(name));
}

TEST_F(ShaleOpt, GivesHlslAndMetalIfItWasBuiltWithThem) {
  if constexpr (SHALE_BUILD_CROSS != 0) {
    EXPECT_THAT(run({input_, "-e", "hlsl"}).output, HasSubstr(": SV_Target0;"));
    EXPECT_THAT(run({input_, "-e", "msl"}).output, HasSubstr("fragment main0_out main0("));
    EXPECT_THAT(run({input_, "-e", "msl", "--layout"}).output,
                AllOf(HasSubstr(R"("bank": "buffer")"), HasSubstr(R"("stage": "fragment")")));
  } else {
    EXPECT_THAT(run({input_, "-e", "hlsl"}).output, HasSubstr("SHALE_BUILD_CROSS=ON"));
  }
}

TEST_F(ShaleOpt, ErrorsNameTheirCause) {
  EXPECT_THAT(run({input_, "-e", "arb"}).output,
              ContainsRegex("shale_opt.cpp:[0-9]+: ARB programs cannot loop"));
  EXPECT_THAT(run({folder_ / "absent"}).output, HasSubstr("No such file"));
  EXPECT_THAT(run({folder_.path(), "--report", folder_ / "out.html"}).output,
              HasSubstr("000-recorded.dot"));
  write_text(input_, "shale-ir 1\nbody\n  frob");
  const Outcome outcome = run({input_});
  EXPECT_EQ(outcome.status, 1);
  EXPECT_THAT(outcome.output, HasSubstr("a b.shale: line 3, column 3"));
}

TEST_F(ShaleOpt, TheReportStepsThroughThePassesInABrowser) {
  compile(program_, Target::glsl330, {.dump_dir = folder_ / "dump"});
  const std::string page = folder_ / "report.html";
  ASSERT_EQ(run({folder_ / "dump", "--report", page}).output, "");
  EXPECT_THAT(browse(page, "'ArrowRight', 'ArrowRight', 'ArrowRight', 'ArrowLeft'"),
              AllOf(HasSubstr("id=\"heading\">002-copy-propagation<"),
                    HasSubstr("<section data-name=\"002-copy-propagation\""), HasSubstr("<svg"),
                    ContainsRegex("shale_opt.cpp:[0-9]+"), HasSubstr("class=\"removed\""),
                    Not(HasSubstr("<title>broken"))));
  ASSERT_EQ(run({input_, "--report", page}).output, "");
  EXPECT_THAT(browse(page, "...Array(30).fill('ArrowDown')"),
              HasSubstr("<section data-name=\"final shader\"><pre>#version 330"));
}

TEST_F(ShaleOpt, WritesVersionOneAsVersionTwo) {
  write_text(input_,
             "shale-ir 1\ninput in0 float\nuniform u0 float \"k\" = 2.0\noutput out0 float\n"
             "body\n  %4: float = mul in0, u0\n  output out0, %4\n");
  EXPECT_EQ(run({input_, "-O0"}).output,
            "shale-ir 2\nstage none\nuniform u0 float \"k\" = 2.0\n\nfunction fn0\n"
            "input in0 float\noutput out0 float\n"
            "body\n  %0: float = mul in0, u0\n  output out0, %0\nend\n");
}

TEST_F(ShaleOpt, TheReportFollowsFunctionsThatShareANameOrGo) {
  const std::string name = "<b>twin";
  const auto unused = record(name, [](Float x) { return tan(x); });
  const auto first = record(name, [](Float x) { return sin(x); });
  const auto second = record(name, [](Float x) { return cos(x); });
  // Removing the dead calls changes both the number of functions and their order.
  write_text(input_, to_text(record([&](Float x) {
               [[maybe_unused]] const Float dead = unused(x);
               [[maybe_unused]] const Float early = first(x);
               const Float y = second(x);
               return Float(first(y));
             })));
  const std::string page = folder_ / "report.html";
  ASSERT_EQ(run({input_, "-p", "dead-code", "--report", page}).output, "");
  const std::string html = read_text(page);
  EXPECT_EQ(count_of("has gone", html), 1);
  EXPECT_THAT(html, HasSubstr("fn0 &quot;&lt;b&gt;twin&quot; (float) -&gt; (float) has gone"));
  EXPECT_THAT(html, AllOf(Not(HasSubstr("<b>twin")), Not(ContainsRegex("\\+ %[^<]* = (sin|cos)"))));
}

TEST_F(ShaleOpt, TheReportShowsAFunctionAtStepsThatLeaveItAlone) {
  write_text(input_, R"(shale-ir 2
function fn0 "inner"
input in0 float
output out0 float
body
  %0: float = tan in0
  output out0, %0
end
function fn1 "outer"
input in0 float
output out0 float
body
  %0: float = call fn0, in0
  %1: float = sin in0
  output out0, %0
end)");
  const std::string page = folder_ / "report.html";
  ASSERT_EQ(run({input_, "-p", "dead-code", "--report", page}).output, "");
  EXPECT_EQ(count_of("= tan in0<", read_text(page)), 1);
  const std::string shown = browse(page, "'ArrowRight'");
  EXPECT_EQ(count_of("= tan in0<", shown), 2);
  EXPECT_THAT(shown, AllOf(HasSubstr("<small>fn1 \"outer\"</small>"),
                           HasSubstr("<details><summary>fn0 \"inner\" (float)"),
                           HasSubstr("<details open=\"\"><summary>fn1 \"outer\" (float)")));
}

TEST_F(ShaleOpt, ALargeProgramIsReportedAsText) {
  write_text(input_, to_text(record([](Float x) {
               for (int i = 0; i < 500; ++i)
                 SH_IF (x > i) x = tan(x);
               return x;
             })));
  ASSERT_EQ(run({input_, "--report", folder_ / "large.html"}).output, "");
  EXPECT_THAT(read_text(folder_ / "large.html"),
              AllOf(HasSubstr("too large to draw"), Not(HasSubstr("<svg"))));
}

}  // namespace
}  // namespace shale::test
