// Runs each example as a user would, and compares its pictures between targets.
#include <algorithm>
#include <future>
#include <set>

#include "support/common.hpp"

namespace shale {
namespace {

using testing::HasSubstr;

struct Example {
  std::string name;
  /// The target that the others must match.
  std::string reference;
  /// Flags that keep an unrolled ARB program short.
  std::vector<std::string> flags{};
  /// The share of pixels that may differ, where rounding can send a ray or an orbit another way.
  double unstable_share = 0;
  std::vector<Target> targets{std::begin(test::drawable_targets), std::end(test::drawable_targets)};
};

const Example examples[] = {
    {"rings", "reference"},
    {"blinn_phong", "glsl330"},
    {"mandelbrot", "reference", {"--iterations", "30"}, 0.005},
    {"raymarch", "reference", {"--steps", "12"}, 0.005},
    {"materials", "reference"},
    {"procedural", "reference"},
    {"shadows", "glsl330"},
    {"glass", "reference", {}, 0.005},
    {"bloom", "reference", {"--radius", "3"}},
    {"path_tracer", "reference", {"--samples", "12", "--bounces", "3"}, 0.005},
    {"deferred", "glsl430", {}, 0.005, {Target::glsl430, Target::spirv_gl}}};

test::Outcome run(const std::string& name, std::vector<std::string> arguments) {
  arguments.insert(arguments.begin(), SHALE_BIN_DIR "/example-" + name);
  return test::run_command(arguments);
}

Image picture(const Example& example, const std::string& target) {
  const test::TemporaryFolder folder;
  std::vector<std::string> flags = example.flags;
  flags.insert(flags.end(), {"--target", target, "--size", "48x32", "--output", folder / "a.png"});
  const test::Outcome outcome = run(example.name, flags);
  if (outcome.status != 0) throw std::runtime_error(target + ": " + outcome.output);
  EXPECT_THAT(outcome.output, testing::Not(HasSubstr("shale: warning")));
  return Image::load(folder / "a.png");
}

int pixels_that_differ(const Image& a, const Image& b) {
  const auto close = [](float p, float q) { return std::abs(p - q) < 2.5F / 255; };
  int count = 0;
  for (int y = 0; y < a.height(); ++y) {
    for (int x = 0; x < a.width(); ++x) {
      count += std::ranges::equal(a.at(x, y), b.at(x, y), close) ? 0 : 1;
    }
  }
  return count;
}

class Gallery : public testing::TestWithParam<std::size_t> {};

TEST(Optimizing, NoLevelAndNoMissingPassChangesAPicture) {
  std::vector<std::pair<const char*, std::string>> settings{{"SHALE_LEVEL", "0"},
                                                            {"SHALE_LEVEL", "1"}};
  for (const std::string& pass : pass_names()) settings.emplace_back("SHALE_DISABLE", pass);
  for (const Example& example : examples) {
    if (example.name != "blinn_phong" && example.name != "raymarch") continue;
    const Image expected = picture(example, example.reference);
    for (const auto& [variable, value] : settings) {
      const test::ScopedVariable setting(variable, value);
      for (const char* target : {"arb", "glsl330"}) {
        EXPECT_LE(pixels_that_differ(picture(example, target), expected),
                  example.unstable_share * 48 * 32)
            << example.name << " on " << target << " with " << variable << "=" << value;
      }
    }
  }
}

TEST_P(Gallery, DrawsTheSamePictureOnEveryTarget) {
  const Example& example = examples[GetParam()];
  std::vector<std::pair<std::string, std::future<Image>>> others;
  for (const Target target : example.targets) {
    const std::string name = target_name(target);
    if (name != example.reference) {
      others.emplace_back(name, std::async(std::launch::async, picture, example, name));
    }
  }
  if (example.reference == "reference")
    others.emplace_back("cpu", std::async(std::launch::async, picture, example, "cpu"));
  const Image expected = picture(example, example.reference);
  ASSERT_EQ(expected.width(), 48);
  ASSERT_EQ(expected.height(), 32);
  // Blank pictures would agree too.
  EXPECT_GT(std::set(expected.data(), expected.data() + 48 * 32).size(), 60U);
  for (auto& [target, image] : others) {
    EXPECT_LE(pixels_that_differ(image.get(), expected), example.unstable_share * 48 * 32)
        << target;
  }
}

TEST_P(Gallery, HasHelp) {
  const test::Outcome outcome = run(examples[GetParam()].name, {"--help"});
  EXPECT_EQ(outcome.status, 0);
  EXPECT_THAT(outcome.output, HasSubstr("--target"));
}

INSTANTIATE_TEST_SUITE_P(, Gallery, testing::Range(std::size_t{0}, std::size(examples)),
                         [](const auto& row) { return examples[row.param].name; });

TEST(Examples, AreAllTestedShownAndDescribed) {
  const std::string demo = test::read_text(SHALE_SOURCE_DIR "/scripts/gallery");
  const std::string manual = test::read_text(SHALE_SOURCE_DIR "/docs/examples.md");
  for (const auto& file :
       std::filesystem::directory_iterator(SHALE_SOURCE_DIR "/examples/gallery")) {
    if (file.path().extension() != ".cpp") continue;
    const std::string name = file.path().stem();
    EXPECT_THAT(examples, testing::Contains(testing::Field(&Example::name, name)));
    EXPECT_THAT(demo, HasSubstr("show " + name));
    EXPECT_THAT(manual, HasSubstr(name + ".cpp"));
  }
}

TEST(Examples, NameTheCauseOfAMistake) {
  const test::TemporaryFolder folder;
  const auto expect_refusal = [](const std::string& name, const std::vector<std::string>& flags,
                                 const std::string& cause) {
    const test::Outcome outcome = run(name, flags);
    EXPECT_THAT(outcome.status, testing::AllOf(testing::Gt(0), testing::Lt(128))) << cause;
    EXPECT_THAT(outcome.output, HasSubstr(cause));
  };
  expect_refusal("rings", {"--target", "metal"}, "glsl330");
  expect_refusal("shadows", {"--target", "cpu"}, "--target");
  expect_refusal("rings", {"--size", "0x9"}, "--size");
  expect_refusal("rings", {"--size", "big"}, "--size");
  expect_refusal("rings", {"--size", "9"}, "--size");
  expect_refusal("rings", {"--size", "16384x1", "--supersample", "2", "--target", "cpu"}, "16384");
  expect_refusal("deferred", {"--target", "glsl330"}, "glsl430");
  expect_refusal("bloom", {"--radius", "0"}, "--radius");
  expect_refusal("rings", {"--target", "cpu", "--size", "2x2", "--output", folder / "no/a.png"},
                 "no/a.png");
}

TEST(Examples, ReportWhatTheyDoAtTheSmallestSize) {
  const test::TemporaryFolder folder;
  const auto output_of = [&](const std::string& name) {
    return run(name, {"--target", "cpu", "--size", "1x1", "--output", folder / "a.png"}).output;
  };
  EXPECT_THAT(output_of("materials"), testing::ContainsRegex("18 shaders in [0-9.]+ ms\nwrote"));
  EXPECT_THAT(output_of("path_tracer"), testing::ContainsRegex("#\\.+\\] .*#\\] 256/256\nwrote"));
  EXPECT_THAT(output_of("bloom"), HasSubstr("wrote"));
}

TEST(Examples, TheBlurIsSpecialisedForItsRadius) {
  for (const auto& [radius, reads] : {std::pair{"2", 3U}, std::pair{"9", 11U}}) {
    const test::TemporaryFolder folder;
    const test::Outcome outcome = run("bloom", {"--radius", radius, "--size", "8x8", "--dump",
                                                folder.path(), "--output", folder / "a.png"});
    ASSERT_EQ(outcome.status, 0) << outcome.output;
    EXPECT_EQ(test::count_of("texture(", test::read_text(folder / "blur/fragment.txt")), reads);
  }
}

/// The deferred renderer's picture, and how many lights it says that a tile has. The size leaves
/// part tiles at two edges, and the count leaves part of a word.
std::pair<Image, double> deferred_frame(std::vector<std::string> flags) {
  const test::TemporaryFolder folder;
  flags.insert(flags.begin(),
               {"--size", "168x100", "--lights", "300", "--output", folder / "a.png"});
  const test::Outcome outcome = run("deferred", flags);
  const std::string_view lead = "a tile has ";
  if (outcome.status != 0 || !outcome.output.starts_with(lead))
    throw std::runtime_error(outcome.output);
  return {Image::load(folder / "a.png"), std::stod(outcome.output.substr(lead.size()))};
}

/// The share of the pixels in some rows that are clearly redder in `a` than in `b`.
double share_brighter(const Image& a, const Image& b, int from_row, int to_row) {
  int count = 0;
  for (int y = from_row; y < to_row; ++y) {
    for (int x = 0; x < a.width(); ++x) count += a.at(x, y)[0] > b.at(x, y)[0] + 0.04F ? 1 : 0;
  }
  return static_cast<double>(count) / (a.width() * (to_row - from_row));
}

TEST(Examples, TheDeferredRendererCullsOnlyLightsThatDoNotShow) {
  const auto later = [](const std::vector<std::string>& flags) {
    return std::async(std::launch::async, deferred_frame, flags);
  };
  auto unculled = later({"--culling", "0"}), unlit = later({"--lights", "1"}),
       sunny = later({"--shadows", "0"});
  const auto [frame, lights_per_tile] = deferred_frame({});
  const auto [slow_frame, all_lights] = unculled.get();
  EXPECT_EQ(all_lights, 300);
  EXPECT_THAT(lights_per_tile, testing::AllOf(testing::Gt(1), testing::Lt(40)));
  EXPECT_EQ(pixels_that_differ(frame, slow_frame), 0);

  // The lanterns light the stonework, and show in the water below it.
  const Image dark = unlit.get().first;
  EXPECT_GT(share_brighter(frame, dark, 40, 70), 0.1);
  EXPECT_GT(share_brighter(frame, dark, 0, 20), 0.1);

  // Shadows fall on part of the scene, and brighten none of it.
  const Image bright = sunny.get().first;
  EXPECT_THAT(share_brighter(bright, frame, 0, 100),
              testing::AllOf(testing::Gt(0.05), testing::Lt(0.6)));
  EXPECT_EQ(share_brighter(frame, bright, 0, 100), 0);
}

}  // namespace
}  // namespace shale
