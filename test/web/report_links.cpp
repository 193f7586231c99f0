// How a report links the C++, the IR and the finished shader.
#include "web/reports.hpp"

namespace shale::test {
namespace {

using testing::AllOf;
using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

/// The lines of a file of C++, and IR text that came from them.
constexpr const char* ripples_cpp = R"(// </script><b>bold & "quoted" {
Float ripple(const Float& x) noexcept {
  return sin(x) * 1'000;
}
const auto shade = [](Vec2 uv) -> Vec4 {
  const Float wasted = tan(uv.y());
  SH_IF (uv.x() > 0.5) { SH_DISCARD; }
  const Float height = ripple(uv.x());
  return Vec4(floor(height));
};
)";
constexpr const char* ripples_body = R"(
function fn0
input in0 vec2
output out0 vec4
body
  %0: float = tan in0.y  @f0:6
  %1: bool = lt 0.5, in0.x  @f0:7
  if %1 {  @f0:7
    discard  @f0:7
  }
  %2: float = sin in0.x  @f0:3
  %3: float = mul %2, 1000.0  @f0:3
  %4: float = floor %3  @f0:9
  output out0, %4.xxxx  @f0:9
end
)";

Program ripples_from(const std::string& path, const std::string& text = ripples_cpp) {
  write_text(path, text);
  return from_text("shale-ir 2\nstage fragment\nfile f0 \"" + path + "\"\n" + ripples_body);
}

TEST_F(Report, MarksALinesCounterpartsOnEachTarget) {
  const Program ripples = ripples_from(folder_ / "ripples.cpp");
  const std::pair<Target, std::string> spellings[] = {{Target::glsl330, "discard;"},
                                                      {Target::wgsl, "discard;"},
                                                      {Target::arb, "KIL"},
                                                      {Target::spirv_vulkan, "OpKill"}};
  for (const auto& [target, discard] : spellings) {
    SCOPED_TRACE(discard);
    Visit visit(report_on(ripples, target));
    show_all_panes(visit);
    choose(visit, "#source .line", "SH_IF");
    EXPECT_THAT(texts_of(visit, "#program .chosen"),
                ElementsAre(HasSubstr("= lt"), HasSubstr("if %"), HasSubstr("discard")));
    EXPECT_THAT(texts_of(visit, "#shader .chosen"), Contains(HasSubstr(discard)));
    EXPECT_TRUE(is_in_view(visit, "#shader .chosen"));

    choose(visit, "#program .line", "= sin");
    EXPECT_THAT(texts_of(visit, "#source .chosen"), ElementsAre(HasSubstr("return sin(x)")));
    EXPECT_THAT(texts_of(visit, "#shader .chosen"),
                Contains(testing::ContainsRegex("sin\\(|SIN| Sin ")));
    EXPECT_THAT(texts_of(visit, "#program .related"), ElementsAre(HasSubstr("= mul")));

    choose(visit, "#shader .line", discard);
    EXPECT_THAT(texts_of(visit, "#source .chosen"), ElementsAre(HasSubstr("SH_IF")));
    EXPECT_THAT(texts_of(visit, "#program .chosen"), Contains(HasSubstr("discard")));
  }
}

TEST_F(Report, CountsInstructionsByLineAndFunctionAndExplainsARemoval) {
  const Program ripples = ripples_from(folder_ / "ripples.cpp");
  {
    Visit visit(report_on(ripples, Target::glsl330));
    EXPECT_THAT(texts_of(visit, "#source .count"),
                ElementsAre("", "", "2", "", "", "0", "3", "", "2", ""));
    EXPECT_THAT(texts_of(visit, "#source .total"), ElementsAre("2 in ripple", "5 in shade"));
    choose(visit, "#source .line", "wasted");
    EXPECT_THAT(texts_of(visit, "#story li"),
                ElementsAre(AllOf(HasSubstr("tan in0.y"),
                                  HasSubstr("removed by 001-dead-code: nothing depends on it."))));
  }
  Visit visit(report_on(ripples, Target::arb));
  int total = 0;
  for (const std::string& count : texts_of(visit, "#source .count"))
    total += count.empty() ? 0 : std::stoi(count);
  EXPECT_EQ(total, compile(ripples, Target::arb).layout().arb.instructions);
}

TEST_F(Report, TracesARemovalToWhatWasSaidOfAnotherStatementOrALoop) {
  const Program shader = fragment_shader([](Vec2 uv) {
    Float x = uv.x() * uv.y() + 3;
    SH_FOR (Int i = 0, i < 2, ++i) x = exp(x);
    return Vec4(x);
  });
  Visit visit(report_on(shader, Target::glsl330));
  choose(visit, "#source .line", "Float x = uv.x() * uv.y() + 3;");
  EXPECT_THAT(visit.text_of("#story li"),
              testing::ContainsRegex("= mul .*multiply-add-fusion: %[0-9]+ takes in the product"));
  go_to(visit, "loop-unrolling");
  choose(visit, ".line.removed", "= exp");
  EXPECT_THAT(visit.text_of("#story"), HasSubstr("its loop is small and turns 2 times"));
}

TEST_F(Report, ChargesAChoiceToItsBranchAndTellsAMergedStatementsStory) {
  const Program shader = fragment_shader([](Vec2 uv) {
    Float chosen = uv.y();
    SH_IF (uv.x() > 0.25) {
      chosen = exp(uv.x());
    }
    const Float first = floor(chosen);
    const Float again = floor(chosen);
    return Vec4(first, again, 0, 1);
  });
  Visit visit(report_on(shader, Target::arb));
  choose(visit, "#source .line", "SH_IF (uv.x() > 0.25)");
  EXPECT_THAT(texts_of(visit, "#shader .chosen"), Contains(HasSubstr("CMP")));

  choose(visit, "#source .line", "again = floor");
  EXPECT_THAT(visit.text_of("#story li"),
              testing::ContainsRegex("= floor .*value-numbering: repeats"));
  // On a phone the link brings up the IR, even if it is at that step already.
  for (int taps = 0; taps < 2; ++taps) {
    choose(visit, "#panes button", "C++");
    visit.click("#story a");
    EXPECT_TRUE(is_in_view(visit, "#program .chosen"));
  }
}

TEST_F(Report, SaysWhenTheSourceIsNotAsItWas) {
  const std::string path = folder_ / "ripples.cpp",
                    dump = dump_of(ripples_from(path), Target::glsl330);
  const auto notices = [&](const Texts& arguments) {
    Visit visit(report_with(arguments));
    return texts_of(visit, ".notice");
  };
  EXPECT_THAT(notices({dump}), IsEmpty());
  EXPECT_THAT(notices({dump, "--no-source"}), ElementsAre(HasSubstr("left out")));
  EXPECT_EQ(count_of("ripple(", read_text(folder_ / "report.html")), 0);
  EXPECT_THAT(notices({saved(ripples_from(path))}),
              ElementsAre(HasSubstr("does not say what this file held")));
  write_text(path, "// shorter now\n");
  EXPECT_THAT(notices({dump}), ElementsAre(HasSubstr("has changed since")));
  std::filesystem::remove(path);
  EXPECT_THAT(notices({dump}), ElementsAre(HasSubstr("is missing")));

  EXPECT_THAT(notices({saved(ripples_from(folder_ / "diary.txt"))}),
              ElementsAre(HasSubstr("not named like C++")));
  EXPECT_EQ(count_of("ripple(", read_text(folder_ / "report.html")), 0);
}

TEST_F(Report, KeepsNamesAndSourceAsText) {
  const std::string name = "</script><img src=x>\n<!--";
  const Uniform<Float> gain{name};
  const Program ripples = ripples_from(folder_ / "<i>ripples.cpp",
                                       std::string("\xEF\xBB\xBF// caf\xE9\r\n") + ripples_cpp);
  Visit visit(report_on(fragment_shader([&](Vec2 uv) { return gain * ripples.call<Vec4>(uv); }),
                        Target::spirv_vulkan));
  EXPECT_THAT(texts_of(visit, "img, main i, #source b"), IsEmpty());
  EXPECT_THAT(
      texts_of(visit, "#source .line"),
      AllOf(Contains("1// caf\xEF\xBF\xBD"), Contains(HasSubstr("</script><b>bold & \"quoted\""))));
  EXPECT_THAT(texts_of(visit, "#program .line"), Contains(HasSubstr(name)));
  choose(visit, "#shader .line", "OpKill");
  EXPECT_THAT(visit.text_of("#story code"), "discard");
}

}  // namespace
}  // namespace shale::test
