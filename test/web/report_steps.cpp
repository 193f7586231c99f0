// A report's steps, and its pane of IR.
#include "web/reports.hpp"

namespace shale::test {
namespace {

using testing::AllOf;
using testing::Contains;
using testing::Each;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::StartsWith;

constexpr const char* scrolled = "document.querySelector('#program .scroller').scrollTop";

/// Long, with all of its waste at the end.
Program waves() {
  return fragment_shader([](Vec2 uv) {
    Float x = uv.x();
    for (int i = 0; i < 40; ++i) x = sin(x) * uv.y();
    return Vec4(cos(x) / cos(x));
  });
}

Program orbit() {
  return fragment_shader([](Vec2 uv) {
    Float x = uv.x();
    SH_WHILE (x < 100) {
      SH_IF (tan(x) > 3) SH_BREAK;
      x += exp(uv.y()) + atan(x);
    }
    return Vec4(x);
  });
}

void after_address_changes(Visit& visit, const std::string& action) {
  visit.evaluate("new Promise(go => { addEventListener('hashchange', () => go()); " + action +
                 " })");
}

TEST_F(Report, FollowsItsAddressAndNamesItsShader) {
  Visit visit(report_on(waves(), Target::glsl330), WebApi::webgpu, "?#1");
  EXPECT_EQ(visit.evaluate("document.title"), "waves/fragment, GLSL 330 core - Shale");
  after_address_changes(visit, "location.hash = 2");
  EXPECT_THAT(visit.text_of("#heading"), StartsWith("002-"));
  after_address_changes(visit, "history.back()");
  EXPECT_THAT(visit.text_of("#heading"), StartsWith("001-"));
  visit.press("ArrowDown", 40);
  EXPECT_THAT(visit.text_of("#heading"), StartsWith("002-"));
}

TEST_F(Report, ShowsAStepsFirstChangeAtAReadableSizeOnAPhone) {
  Visit visit(report_on(waves(), Target::glsl330));
  go_to(visit, "value-numbering");
  EXPECT_GT(visit.evaluate(scrolled), 640);
  EXPECT_TRUE(is_in_view(visit, ".line.replaced"));
  EXPECT_EQ(visit.text_of("#summary"), "0 added, 0 removed, 2 rewritten.");
  EXPECT_GE(visit.evaluate("document.querySelector('.block .line').getBoundingClientRect().height"),
            16);
  EXPECT_EQ(visit.evaluate("document.documentElement.scrollWidth"), 360);

  go_to(visit, "recorded");
  EXPECT_EQ(visit.evaluate(scrolled), 0);
  visit.press("End", 35);
  EXPECT_EQ(visit.text_of("#heading"), "000-recorded");
  EXPECT_GT(visit.evaluate(scrolled), 640);

  choose(visit, "#panes button", "Shader");
  EXPECT_TRUE(is_in_view(visit, "#shader .line"));
  EXPECT_EQ(visit.evaluate("document.documentElement.scrollWidth"), 360);
}

TEST_F(Report, SeesNoChangeInAStepThatOnlyRenumbers) {
  const Uniform<Array<Vec4, 2>> lamps{"lamps"};
  const Program lit =
      fragment_shader([&](Vec2 uv) { return lamps[0] * sin(uv.x()) + lamps[1] * uv.y(); });
  Visit visit(report_on(lit, Target::arb));
  go_to(visit, "flattening");
  EXPECT_EQ(visit.text_of("#summary"), "No statement has changed.");
}

TEST_F(Report, DrawsEachEdgeAndFoldsALoop) {
  Visit visit(report_on(orbit(), Target::glsl330));
  show_all_panes(visit);
  go_to(visit, "loop-invariant-code-motion");
  EXPECT_THAT(texts_of(visit, ".line.hoisted"), Contains(HasSubstr("exp")));
  EXPECT_EQ(visit.evaluate("[...document.querySelectorAll('.graph path')].map(it => "
                           "it.classList[0] ?? 'on').join(' ')"),
            "on true false break true false break repeat");

  visit.click(".fold");
  visit.press("ArrowLeft", 37);
  go_to(visit, "recorded");
  EXPECT_THAT(texts_of(visit, ".block .line"),
              AllOf(Contains(HasSubstr(" statements")), Each(testing::Not(HasSubstr("atan")))));
  EXPECT_EQ(texts_of(visit, ".graph path").size(), 1);

  // Searching opens what hides a match.
  visit.press("/", 191);
  visit.type("TAN");
  EXPECT_EQ(visit.text_of("#found"), "1 of 2");
  visit.press("Enter", 13);
  EXPECT_THAT(visit.text_of(".shown"), HasSubstr("atan"));
  EXPECT_TRUE(is_in_view(visit, ".shown"));
  visit.press("Escape", 27);
  EXPECT_EQ(visit.text_of("#found"), "");
  EXPECT_THAT(texts_of(visit, ".found"), IsEmpty());
}

TEST_F(Report, KeepsEdgesAndTrianglesClearOfTheBoxes) {
  const Program shader = fragment_shader([](Vec2 uv) {
    SH_WHILE (true) {
      SH_IF (uv.x() < 9) {
        for (int i = 0; i < 4; ++i) uv += cos(uv);
      } else {
        SH_BREAK;
      }
    }
    return Vec4(uv, uv);
  });
  Visit visit(report_on(shader, Target::glsl330));
  show_all_panes(visit);
  visit.evaluate("showStep(99)");
  EXPECT_EQ(visit.evaluate(R"([...document.querySelectorAll(".graph path")].filter(path =>
    [...document.querySelectorAll(".block")].some(({offsetLeft: x, offsetTop: y, offsetWidth, offsetHeight}) =>
      Array.from({length: path.getTotalLength()}, (_, at) => path.getPointAtLength(at)).some(it =>
        it.x > x + 1 && it.x < x + offsetWidth - 1 && it.y > y + 1 && it.y < y + offsetHeight - 1))).length)"),
            0);
  visit.evaluate("program.scroller.scrollTo(0, 0)");
  visit.drag(".fold", 0, 0);
  EXPECT_EQ(texts_of(visit, ".block").size(), 2);
}

TEST_F(Report, PansAndZooms) {
  Visit visit(report_on(waves(), Target::glsl330));
  show_all_panes(visit);
  visit.drag(".block .line:nth-of-type(20)", 0, -150);
  EXPECT_EQ(visit.evaluate(scrolled), 150);
  EXPECT_THAT(texts_of(visit, ".chosen"), IsEmpty());
  visit.drag(".block .line:nth-of-type(20)", 0, 0);
  EXPECT_EQ(texts_of(visit, "#program .chosen").size(), 1);

  const std::string width = "document.querySelector('.block').getBoundingClientRect().width";
  const double before = visit.evaluate(width);
  visit.press("+", 187);
  EXPECT_NEAR(visit.evaluate(width).get<double>(), 1.25 * before, 1);
}

TEST_F(Report, ListsOnlyTheChangesWithTheirReasons) {
  Visit visit(report_on(waves(), Target::glsl330));
  go_to(visit, "value-numbering");
  visit.click("#as-text");
  EXPECT_GT(texts_of(visit, "#program .line").size(), 80);
  visit.click("#changes-only");
  EXPECT_THAT(texts_of(visit, "#program .line"),
              ElementsAre(HasSubstr("= cos"), AllOf(HasSubstr("= copy"), HasSubstr("repeats %")),
                          HasSubstr("= div"), HasSubstr("= div")));
}

TEST_F(Report, FollowsFunctionsThatShareANameOrGo) {
  const std::string name = "<b>twin";
  const auto unused = record(name, [](Float x) { return tan(x); });
  const auto first = record(name, [](Float x) { return sin(x); });
  const auto second = record(name, [](Float x) { return cos(x); });
  // Removing the dead calls changes both the number of functions and their order.
  const Program caller = record([&](Float x) {
    [[maybe_unused]] const Float dead = unused(x);
    [[maybe_unused]] const Float early = first(x);
    const Float y = second(x);
    return Float(first(y));
  });
  Visit visit(report_with({saved(caller), "-p", "dead-code"}));
  go_to(visit, "dead-code");
  EXPECT_THAT(texts_of(visit, ".function summary"),
              Contains(StartsWith("fn0 \"<b>twin\" (float) -> (float) has gone")));
  EXPECT_THAT(visit.text_of("#summary"),
              testing::MatchesRegex("0 added, [0-9]+ removed, 0 rewritten."));
  EXPECT_THAT(texts_of(visit, ".function[open] > summary"), ElementsAre(StartsWith("fn3")));
  EXPECT_THAT(texts_of(visit, ".calls .node text"), Contains("fn1 \"<b>twin\""));

  // One that the step left alone is drawn when it is asked for.
  visit.evaluate("document.querySelector('.calls .node').dispatchEvent(new Event('click'))");
  EXPECT_THAT(texts_of(visit, ".block .line"), Contains(HasSubstr("= cos")));
}

TEST_F(Report, DrawsALargeFunction) {
  const Program large = record([](Float x) {
    for (int i = 0; i < 500; ++i)
      SH_IF (x > i) x = tan(x);
    return x;
  });
  Visit visit(report_with({saved(large), "-O0"}));
  EXPECT_EQ(texts_of(visit, ".block").size(), 1001);
  visit.click("#fold-all");
  EXPECT_EQ(texts_of(visit, ".block").size(), 501);
}

TEST_F(Report, OpensTheFirstReleasesDump) {
  Visit visit(report_with({SHALE_SOURCE_DIR "/test/released/consumer/dump"}));
  EXPECT_EQ(texts_of(visit, "button.step").size(), 17);
  go_to(visit, "dead-code");
  choose(visit, ".line.removed", "");
  EXPECT_THAT(visit.text_of("#story"), HasSubstr("removed by 005-dead-code, which removes values"));
  EXPECT_THAT(visit.text_of("#shader-note"), HasSubstr("not linked"));
}

}  // namespace
}  // namespace shale::test
