// The optimizer's report, used as its reader would use it.
#include "web/visit.hpp"

namespace shale::test {
namespace {

class Report : public testing::Test {
 protected:
  std::string report_on(const Program& shader, Target target) {
    compile(shader, target, {.dump_dir = folder_ / "waves/fragment"});
    const Outcome outcome = run_command({SHALE_BIN_DIR "/shale-opt", folder_ / "waves/fragment/",
                                         "--report", folder_ / "report.html"});
    if (outcome.status != 0) throw std::runtime_error(outcome.output);
    return folder_ / "report.html";
  }

  /// Long, with all of its waste at the end.
  static Program waves() {
    return fragment_shader([](Vec2 uv) {
      Float x = uv.x();
      for (int i = 0; i < 40; ++i) x = sin(x) * uv.y();
      return Vec4(cos(x) / cos(x));
    });
  }

  static void go_to(Visit& visit, const std::string& step) {
    visit.evaluate(
        "[...document.querySelectorAll('#steps button')].find(it => it.textContent.includes('" +
        step + "')).click()");
  }
  static void after_address_changes(Visit& visit, const std::string& action) {
    visit.evaluate("new Promise(go => { addEventListener('hashchange', () => go()); " + action +
                   " })");
  }

 private:
  TemporaryFolder folder_;
};

TEST_F(Report, FollowsItsAddressAndNamesItsShader) {
  Visit visit(report_on(waves(), Target::glsl330), WebApi::webgpu, "?#1");
  EXPECT_EQ(visit.evaluate("document.title"), "waves/fragment, GLSL 330 core - Shale");
  after_address_changes(visit, "location.hash = 2");
  EXPECT_THAT(visit.text_of("#heading"), testing::StartsWith("002-"));
  after_address_changes(visit, "history.back()");
  EXPECT_THAT(visit.text_of("#heading"), testing::StartsWith("001-"));
  visit.press("ArrowDown", 40);
  EXPECT_THAT(visit.text_of("#heading"), testing::StartsWith("002-"));
}

TEST_F(Report, ShowsAStepsFirstChangeAtAReadableSizeOnAPhone) {
  Visit visit(report_on(waves(), Target::glsl330), WebApi::webgpu);
  const std::string scrolled = "document.querySelector('main').scrollTop";
  go_to(visit, "value-numbering");
  EXPECT_GT(visit.evaluate(scrolled), 640);
  EXPECT_EQ(visit.text_of("#summary"), "0 added, 0 removed, 2 rewritten.");
  EXPECT_GE(
      visit.evaluate(
          "document.querySelector('section:not([hidden]) text').getBoundingClientRect().height"),
      12);
  EXPECT_EQ(visit.evaluate("document.documentElement.scrollWidth"), 360);

  go_to(visit, "recorded");
  EXPECT_EQ(visit.evaluate(scrolled), 0);
  visit.press("End", 35);
  EXPECT_EQ(visit.text_of("#heading"), "000-recorded");
  EXPECT_GT(visit.evaluate(scrolled), 640);
}

TEST_F(Report, SeesNoChangeInAStepThatOnlyRenumbers) {
  const Uniform<Array<Vec4, 2>> lamps{"lamps"};
  const Program lit =
      fragment_shader([&](Vec2 uv) { return lamps[0] * sin(uv.x()) + lamps[1] * uv.y(); });
  Visit visit(report_on(lit, Target::arb), WebApi::webgpu);
  go_to(visit, "flattening");
  EXPECT_EQ(visit.text_of("#summary"), "No statement has changed.");
}

}  // namespace
}  // namespace shale::test
