// Building this test compiles every block. The language's own pages are also run.
#include "docs/snippets.hpp"
#include "support/common.hpp"

using namespace shale;
using namespace shale::test;

namespace {

TEST(Docs, TheReferenceRuns) {
  use_gl();
  for (const char* page : {"language-", "algebra-", "targets-"}) {
    int count = 0;
    for (const auto& [name, body] : Snippet::all()) {
      if (!name.starts_with(page)) continue;
      EXPECT_EQ(error_of(body), "no error") << name;
      ++count;
    }
    EXPECT_GT(count, 0) << page;
  }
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
