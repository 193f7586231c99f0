// The renderer with a fixed pipeline layout, which takes Shale's shaders in place of its own.
#include <future>

#include "applications/harness.hpp"

namespace shale::test {
namespace {

TEST(Renderer, DrawsTheSamePicturesFromShaleAsFromGlslWithTheValidationLayerSilent) {
  constexpr int columns = 8, rows = 4, tile_width = 64, tile_height = 48;
  const TemporaryFolder folder;
  const ScopedVariable features("VK_LAYER_ENABLES",
                                "VK_VALIDATION_FEATURE_ENABLE_SYNCHRONIZATION_VALIDATION_EXT");
  const auto pictures_with = [&](const std::string& shaders) {
    const std::string path = folder / (shaders + ".png");
    const Outcome outcome = run_command(example(
        "renderer", {"--validate", "--shaders", shaders, "--width", std::to_string(tile_width),
                     "--height", std::to_string(tile_height), "--output", path}));
    EXPECT_EQ(outcome.status, 0) << outcome.output;
    EXPECT_THAT(outcome.output, testing::HasSubstr("\n0 validation messages"));
    const Image sheet = Image::load(path);
    std::vector<Image> pictures(columns * rows);
    for (int i = 0; Image & picture : pictures) {
      picture =
          crop(sheet, i % columns * tile_width, i / columns * tile_height, tile_width, tile_height);
      ++i;
    }
    return pictures;
  };
  // Nearly all the time is the driver's, which compiles on one thread.
  auto from_glsl = std::async(std::launch::async, pictures_with, "glsl");
  const std::vector<Image> actual = pictures_with("shale"), expected = from_glsl.get();

  constexpr float tolerance = 1.5F / 255;
  for (std::size_t i = 0; i < actual.size(); ++i) {
    for (std::size_t j = 0; j < expected.size(); ++j) {
      const double share = share_differing(actual[i], expected[j], tolerance);
      if (i == j) {
        EXPECT_LT(share, 0.001) << "picture " << i;
      } else {
        EXPECT_GT(share, 0.02) << "pictures " << i << " and " << j;
      }
    }
  }
}

}  // namespace
}  // namespace shale::test
