// Makes reports, and reads them as their reader would.
#pragma once

#include "web/visit.hpp"

namespace shale::test {

class Report : public testing::Test {
 protected:
  using Texts = std::vector<std::string>;

  /// Runs shale-opt, and returns the page.
  std::string report_with(Texts arguments) {
    arguments.insert(arguments.begin(),
                     {SHALE_BIN_DIR "/shale-opt", "--report", folder_ / "report.html"});
    run_or_throw(arguments);
    return folder_ / "report.html";
  }
  std::string dump_of(const Program& shader, Target target) {
    compile(shader, target, {.dump_dir = folder_ / "waves/fragment"});
    return folder_ / "waves/fragment/";
  }
  std::string report_on(const Program& shader, Target target) {
    return report_with({dump_of(shader, target)});
  }
  std::string saved(const Program& program) {
    write_text(folder_ / "a b.shale", to_text(program));
    return folder_ / "a b.shale";
  }

  static Texts texts_of(Visit& visit, const std::string& selector) {
    return visit.evaluate(all(selector) + ".map(it => it.textContent)");
  }
  /// Clicks the first such element that has `text` in it.
  static void choose(Visit& visit, const std::string& selector, const std::string& text) {
    visit.evaluate(all(selector) + ".find(it => it.textContent.includes(" +
                   nlohmann::json(text).dump() + ")).click()");
  }
  static void go_to(Visit& visit, const std::string& step) { choose(visit, "button.step", step); }
  /// Whether the first such element is there to be seen, with no scrolling.
  static bool is_in_view(Visit& visit, const std::string& selector) {
    visit.await_drawing();
    return visit.evaluate(
        "(it => { const {x, y} = it.getBoundingClientRect(); return "
        "it.contains(document.elementFromPoint(x + 30, y + 9)); })(" +
        all(selector) + "[0])");
  }
  static void show_all_panes(Visit& visit) {
    visit.resize(1500, 800);
    visit.await_drawing();
  }

  TemporaryFolder folder_;

 private:
  static std::string all(const std::string& selector) {
    return "[...document.querySelectorAll(" + nlohmann::json(selector).dump() + ")]";
  }
};

}  // namespace shale::test
