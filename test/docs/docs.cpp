// Building this test compiles every block. Running it runs them, and follows every link.
#include <regex>
#include <set>
#include <sstream>

#include "docs/snippets.hpp"
#include "support/common.hpp"

using namespace shale;
using namespace shale::test;

namespace {

namespace fs = std::filesystem;

TEST(Docs, EverySampleRuns) {
  // Some write files.
  const TemporaryFolder folder;
  const fs::path before = fs::current_path();
  fs::current_path(folder.path());
  ASSERT_GT(Snippet::all().size(), 50U);
  for (const auto& [name, body] : Snippet::all()) {
    use_gl().make_current();
    EXPECT_EQ(error_of(body), "no error") << name;
  }
  fs::current_path(before);
}

/// As GitHub makes them from a page's headings.
std::set<std::string> anchors_in(const fs::path& page) {
  std::set<std::string> anchors;
  std::istringstream lines(read_text(page));
  for (std::string line; std::getline(lines, line);) {
    if (!line.starts_with('#')) continue;
    std::string anchor;
    for (const char c : line.substr(line.find(' ') + 1)) {
      const auto letter = static_cast<unsigned char>(c);
      if (c == ' ' || c == '-') anchor += '-';
      if (c == '_' || std::isalnum(letter) != 0) anchor += static_cast<char>(std::tolower(letter));
    }
    anchors.insert(anchor);
  }
  return anchors;
}

TEST(Docs, EveryLinkLeadsSomewhere) {
  std::vector<fs::path> pages{SHALE_SOURCE_DIR "/README.md"};
  for (const auto& file : fs::directory_iterator(SHALE_SOURCE_DIR "/docs")) {
    if (file.path().extension() == ".md") pages.push_back(file);
  }
  const std::regex link(R"([\w`'.)]\]\(([\w./-]*)#?([\w-]*)\))");
  int count = 0;
  for (const fs::path& page : pages) {
    const std::string text = read_text(page);
    for (std::sregex_iterator it(text.begin(), text.end(), link), end; it != end; ++it, ++count) {
      SCOPED_TRACE(page.filename().string() + ": " + it->str());
      const fs::path target = it->length(1) == 0 ? page : page.parent_path() / it->str(1);
      ASSERT_TRUE(fs::exists(target));
      EXPECT_TRUE(it->length(2) == 0 || anchors_in(target).contains(it->str(2)));
    }
  }
  EXPECT_GT(count, 100);
}

class Tutorial : public testing::Test {
 protected:
  std::string run(const std::string& step) {
    const Outcome outcome =
        run_command({"env", "-C", folder.path(), SHALE_BIN_DIR "/docs-tutorial-" + step});
    EXPECT_EQ(outcome.status, 0) << outcome.output;
    return outcome.output;
  }
  TemporaryFolder folder;
};

TEST_F(Tutorial, DrawsAGradient) {
  EXPECT_THAT(run("1"), testing::StartsWith("#version 330"));
  const Image image = Image::load(folder / "gradient.png");
  EXPECT_THAT(image.at(64, 192),
              testing::Pointwise(testing::FloatNear(0.01F), Image::Pixel{0.25, 0.75, 0.5, 1}));
}

TEST_F(Tutorial, DrawsRings) {
  EXPECT_EQ(run("2"), "at the centre: 1\n");
  const Image warm = Image::load(folder / "warm.png");
  const Image cool = Image::load(folder / "cool.png");
  EXPECT_GT(warm.at(128, 128)[0], 0.95);
  EXPECT_LT(cool.at(128, 128)[0], 0.25);
  EXPECT_EQ(warm.at(0, 0), (Image::Pixel{0, 0, 0, 1}));
}

TEST_F(Tutorial, DrawsATexturedLitTorus) {
  run("3");
  const Image image = Image::load(folder / "torus.png");
  EXPECT_EQ(image.at(256, 256), image.at(0, 0)) << "the background shows through the hole";
  int orange = 0, lit_white = 0, shaded_white = 0;
  for (int i = 0; i < image.width() * image.height(); ++i) {
    const auto [r, g, b, a] = image.data()[i];
    orange += r > 2 * b ? 1 : 0;
    lit_white += b > 0.8 ? 1 : 0;
    shaded_white += b > 0.25 && b < 0.4 && r < 1.2 * b ? 1 : 0;
  }
  EXPECT_GT(orange, 20'000);
  EXPECT_GT(lit_white, 5'000);
  EXPECT_GT(shaded_white, 2'000);
}

}  // namespace
