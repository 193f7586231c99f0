// Exports the live gallery as a user would, and compares its pages with the interpreter.
#include <algorithm>
#include <set>

#include "web/galaxy.hpp"
#include "web/landscape.hpp"
#include "web/visit.hpp"

namespace shale::test {
namespace {

using testing::HasSubstr;

constexpr int width = 48, height = 32;
constexpr WebApi both_apis[] = {WebApi::webgpu, WebApi::webgl2};

struct LivePage {
  std::string name;
  /// One of its sliders, and where to move it.
  std::string slider;
  double value;
  /// The share of pixels that may differ, where rounding can send a ray or an orbit another way.
  double unstable_share = 0;
  /// How many frames to add up, if it does.
  std::string samples{};
};

const LivePage gallery_pages[] = {
    {"rings", "tint.z", 0.9},        {"mandelbrot", "centre.x", -0.15, 0.01},
    {"raymarch", "eye.x", 6, 0.005}, {"materials", "exposure", 2},
    {"procedural", "shift.y", 0.3},  {"glass", "refraction", 2, 0.005},
    {"bloom", "threshold", 13},      {"path_tracer", "zoom", 3, 0.005, "4"}};

std::string size_flag(int columns = width) {
  return std::to_string(columns) + 'x' + std::to_string(height);
}

std::string exported(const std::string& name) {
  static const TemporaryFolder folder;
  static const std::string pages = [] {
    const std::string script = SHALE_SOURCE_DIR "/scripts/live-gallery";
    std::string path = folder / "live #1";
    run_or_throw({script, "--programs", SHALE_BIN_DIR, "--size", size_flag(), path});
    return path;
  }();
  return pages + '/' + name + ".html";
}

/// Runs shale-NAME, and gives the page that it has written in `folder`.
std::string export_with(const std::string& name, const TemporaryFolder& folder,
                        std::vector<std::string> flags) {
  flags.insert(flags.begin(),
               {SHALE_BIN_DIR "/shale-" + name, "--output", folder / "page.html", "--width",
                std::to_string(width), "--height", std::to_string(height)});
  run_or_throw(flags);
  return folder / "page.html";
}

double share_unlike(const Image& a, const Image& b) {
  if (a.width() != b.width() || a.height() != b.height()) return 1;
  const auto is_close = [](float p, float q) { return std::abs(p - q) < 2.5F / 255; };
  int count = 0;
  for (int i = 0; i < a.width() * a.height(); ++i)
    count += std::ranges::equal(a.data()[i], b.data()[i], is_close) ? 0 : 1;
  return static_cast<double>(count) / (a.width() * a.height());
}

/// Blank pictures would agree too.
void expect_detail(const Image& picture) {
  const int count = picture.width() * picture.height();
  EXPECT_GT(std::set(picture.data(), picture.data() + count).size(), 60U);
}

void set_uniform(const Program& program, const std::string& name, std::size_t lane, double value) {
  const std::vector<UniformInfo> uniforms = program.uniforms();
  const auto uniform = std::ranges::find(uniforms, name, &UniformInfo::name);
  ASSERT_NE(uniform, uniforms.end()) << name;
  std::vector<double> numbers = uniform->get();
  numbers.at(lane) = value;
  uniform->set(numbers);
}

class LiveGallery : public testing::TestWithParam<std::size_t> {};

TEST_P(LiveGallery, MatchesTheInterpreterOnBothApis) {
  const LivePage& page = gallery_pages[GetParam()];
  const TemporaryFolder folder;
  const std::string size = page.name == "rings" ? size_flag(height) : size_flag();
  std::vector<std::string> command{SHALE_BIN_DIR "/example-" + page.name,
                                   "--target",
                                   "reference",
                                   "--size",
                                   size,
                                   "--output",
                                   folder / "a.png"};
  if (!page.samples.empty()) command.insert(command.end(), {"--samples", page.samples});
  run_or_throw(command);
  const Image expected = Image::load(folder / "a.png");
  expect_detail(expected);

  std::vector<Image> moved;
  for (const WebApi api : both_apis) {
    const char* const name = api == WebApi::webgpu ? "Running on WebGPU" : "Running on WebGL 2";
    SCOPED_TRACE(name);
    Visit visit(exported(page.name), api, "?frames=" + page.samples);
    EXPECT_LE(share_unlike(visit.picture(), expected), page.unstable_share);
    EXPECT_THAT(visit.text_of("#api"), testing::StartsWith(name));
    expect_no_sideways_scrolling(visit);
    visit.set_slider(page.slider, page.value);
    moved.push_back(visit.picture());
    EXPECT_GT(share_unlike(moved.back(), expected), 0.1);
    visit.click("#reset");
    EXPECT_LE(share_unlike(visit.picture(), expected), page.unstable_share);
  }
  EXPECT_LE(share_unlike(moved[0], moved[1]), page.unstable_share);
}

INSTANTIATE_TEST_SUITE_P(, LiveGallery, testing::Range(std::size_t{0}, std::size(gallery_pages)),
                         [](const auto& row) { return gallery_pages[row.param].name; });

TEST(LivePages, FollowEachKindOfControlAndTheKeyboard) {
  const TemporaryFolder folder;
  const std::string title = "</script><b>Dawn & \"dusk\"";
  const std::string page = export_with("webgl", folder, {"--title", title});
  for (const char* query : {"", "?api=webgl2"}) {
    SCOPED_TRACE(query);
    const Program shader = optimize(landscape::shader(float{width} / height));
    Visit visit(page, WebApi::webgpu, query);
    const Image before = visit.picture();
    EXPECT_EQ(share_unlike(before, cpu::render(shader, width, height)), 0);
    EXPECT_EQ(visit.text_of("h1"), title);
    EXPECT_EQ(visit.text_of("#api"), *query == 0 ? "Running on WebGPU" : "Running on WebGL 2");
    EXPECT_THAT(visit.text_of("pre"), HasSubstr(*query == 0 ? "@fragment" : "#version 300 es"));

    visit.set_slider("haze", 0.125);
    set_uniform(shader, "haze", 0, 0.125);
    // Tab goes to the other API's link, and then through the controls.
    std::string focus;
    for (int tabs = 0; tabs < 20 && focus != "night"; ++tabs) {
      visit.press("Tab", 9);
      focus = visit.evaluate("document.activeElement.name ?? ''");
      if (focus == "sun.y") visit.press("End", 35);
      if (focus == "ridges") visit.press("ArrowLeft", 37);
    }
    EXPECT_EQ(visit.evaluate("document.activeElement.type"), "checkbox");
    visit.press(" ", 32);
    set_uniform(shader, "sun", 1, 1);
    set_uniform(shader, "ridges", 0, 6);
    set_uniform(shader, "night", 0, 1);
    const Image after = visit.picture();
    EXPECT_EQ(share_unlike(after, cpu::render(shader, width, height)), 0);
    EXPECT_GT(share_unlike(after, before), 0.5);
  }
}

TEST(LivePages, RunKernelsAsTheInterpreterDoes) {
  // That leaves part of a group.
  constexpr int stars = 100;
  const TemporaryFolder folder;
  const std::string page = export_with("galaxy", folder, {"--stars", std::to_string(stars)});
  galaxy::Encounter encounter(stars, width, height);
  const auto next_frame = [&] {
    encounter.advance([](const char* /*name*/, const Program& kernel, Extent extent,
                         auto&... buffers) { cpu::run(optimize(kernel), extent, buffers...); });
    return cpu::render(encounter.develop(), width, height);
  };
  next_frame();
  next_frame();
  const Image expected = next_frame();
  expect_detail(expected);

  Visit visit(page, WebApi::webgpu, "?frames=3");
  EXPECT_EQ(share_unlike(visit.picture(), expected), 0);
  EXPECT_EQ(visit.text_of("#progress"), "Frame 3");
  // A slider does not move the stars, and Restart puts them back.
  visit.set_slider("exposure", -1);
  EXPECT_GT(share_unlike(visit.picture(), expected), 0.05);
  visit.click("#reset");
  EXPECT_EQ(share_unlike(visit.picture(), expected), 0);
  visit.click("#restart");
  EXPECT_EQ(share_unlike(visit.picture(), expected), 0);
  visit.evaluate(
      "for (const action of ['play', 'pause']) document.querySelector('#pause').click()");
  EXPECT_EQ(visit.text_of("#progress"), "Frame 4");
  EXPECT_EQ(share_unlike(visit.picture(), next_frame()), 0);
}

TEST(LivePages, SayWhenAKernelHasNoWebGpu) {
  Visit visit(exported("galaxy"), WebApi::webgl2);
  EXPECT_THAT(visit.text_of("#problem"), HasSubstr("this browser has no WebGPU"));
  EXPECT_EQ(visit.evaluate("document.querySelector('#problem').checkVisibility()"), true);
}

TEST(LivePages, AgreeWithTheirSlidersAfterBack) {
  // WebGL starts soon enough for the sliders to be there when the browser restores a form.
  Visit visit(exported("rings"), WebApi::webgpu, "?api=webgl2");
  const std::string controls = "[...document.querySelectorAll('input')].map(it => it.value)";
  const Image first = visit.picture();
  const nlohmann::json at_first = visit.evaluate(controls);
  visit.set_slider("tint.z", 0.9);
  ASSERT_GT(share_unlike(visit.picture(), first), 0.1);
  visit.leave_and_go_back();
  EXPECT_EQ(share_unlike(visit.picture(), first), 0);
  EXPECT_EQ(visit.evaluate(controls), at_first);
}

TEST(LivePages, SayWhenTheyLoseTheirContext) {
  Visit visit(exported("rings"), WebApi::webgl2);
  expect_detail(visit.picture());
  visit.evaluate(R"(new Promise(go => {
    canvas.addEventListener("webglcontextlost", () => go());
    canvas.getContext("webgl2").getExtension("WEBGL_lose_context").loseContext();
  }))");
  EXPECT_THAT(visit.text_of("#problem"), HasSubstr("has lost its GPU"));
  EXPECT_EQ(visit.evaluate("canvas.checkVisibility()"), false);
}

TEST(LivePages, AreAllInTheIndex) {
  std::set<std::string> expected{"galaxy.html", "landscape.html"};
  for (const auto& file :
       std::filesystem::directory_iterator(SHALE_SOURCE_DIR "/examples/gallery")) {
    if (file.path().extension() != ".cpp") continue;
    if (count_of("Kind::full_screen", read_text(file.path().string())) == 0) continue;
    const std::string name = file.path().stem().string();
    EXPECT_THAT(gallery_pages, testing::Contains(testing::Field(&LivePage::name, name)));
    expected.insert(name + ".html");
  }
  Visit visit(exported("index"), WebApi::webgpu);
  for (const char* files : {"[...document.links].map(it => it.href)",
                            "[...document.querySelectorAll('iframe')].map(it => it.src)"}) {
    EXPECT_EQ(visit.evaluate(files + std::string(".map(url => url.match(/\\w+\\.html/)[0])"))
                  .get<std::set<std::string>>(),
              expected);
  }
  expect_no_sideways_scrolling(visit);
}

TEST(LivePages, NameTheCauseOfAMistake) {
  const TemporaryFolder folder;
  const auto expect_refusal = [](const std::vector<std::string>& command, const char* cause) {
    const Outcome outcome = run_command(command);
    EXPECT_THAT(outcome.status, testing::AllOf(testing::Gt(0), testing::Lt(128))) << cause;
    EXPECT_THAT(outcome.output, HasSubstr(cause));
  };
  const std::string rings = SHALE_BIN_DIR "/example-rings";
  expect_refusal({rings, "--page", folder / "no/a.html"}, "no/a.html");
  expect_refusal({rings, "--page", "a", "--output", "b"}, "excludes");
  expect_refusal({SHALE_BIN_DIR "/example-shadows", "--page", "a"}, "--page");
  expect_refusal({SHALE_SOURCE_DIR "/scripts/live-gallery", "--size", "9"}, "WIDTHxHEIGHT");
}

}  // namespace
}  // namespace shale::test
