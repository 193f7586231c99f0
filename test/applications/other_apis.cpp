// The Vulkan example, against the interpreter and the GL runtime.
#include "applications/harness.hpp"
#include "vulkan/scene.hpp"

namespace shale::test {
namespace {

using testing::HasSubstr;

constexpr int width = 96, height = 60;
constexpr float aspect = float{width} / height;

TEST(Examples, ExplainThemselvesAndRefuseUnknownFlags) {
  for (const char* name : {"embedding", "fountain", "galaxy", "histogram", "matrix-product",
                           "nbody", "renderer", "viewer", "vulkan", "webgl"}) {
    const Outcome help = run_command(example(name, {"--help"}));
    EXPECT_EQ(help.status, 0) << name;
    EXPECT_THAT(help.output, HasSubstr("Usage:"));
    EXPECT_NE(run_command(example(name, {"--nonsense"})).status, 0) << name;
  }
}

/// The kernel runs on the interpreter, and OpenGL draws what it made.
Image seashell_without_vulkan(float whorls) {
  use_gl();
  std::vector<std::array<float, 8>> vertices(seashell::vertex_count);
  cpu::run(optimize(seashell::kernel()), vertices.size(), vertices, whorls);
  seashell::Shaders shaders;
  shaders.view_projection =
      glm::perspective(glm::radians(30.0F), aspect, 1.0F, 10.0F) * shaders.view();
  const gl::RenderTarget target(width, height);
  target.clear(seashell::background);
  gl::Pipeline(shaders.vertex, shaders.fragment)
      .draw(gl::Mesh().add(vertices).set_indices(seashell::indices()), target);
  return target.read();
}

Outcome run_vulkan(const std::string& output, const char* validation_features) {
  const ScopedVariable features("VK_LAYER_ENABLES", validation_features);
  return run_command(
      example("vulkan", {"--validate", "--whorls", "4", "--width", std::to_string(width),
                         "--height", std::to_string(height), "--output", output}));
}

TEST(Vulkan, DrawsWhatOpenGlDoesWithTheValidationLayerSilent) {
  const TemporaryFolder folder;
  const Outcome outcome = run_vulkan(folder / "shell.png",
                                     "VK_VALIDATION_FEATURE_ENABLE_SYNCHRONIZATION_VALIDATION_EXT");
  ASSERT_EQ(outcome.status, 0) << outcome.output;
  EXPECT_THAT(outcome.output, HasSubstr("\n0 validation messages"));

  const Image expected = seashell_without_vulkan(4);
  Image empty(width, height);
  std::fill_n(empty.data(), width * height, seashell::background);
  ASSERT_GT(share_differing(expected, empty, 0.03F), 0.15);
  EXPECT_LT(share_differing(Image::load(folder / "shell.png"), expected, 0.03F), 0.01);
}

TEST(Vulkan, HearsTheValidationLayer) {
  // Its advice on performance includes not making the small allocations that the example makes.
  const TemporaryFolder folder;
  const Outcome outcome =
      run_vulkan(folder / "shell.png", "VK_VALIDATION_FEATURE_ENABLE_BEST_PRACTICES_EXT");
  EXPECT_EQ(outcome.status, 1);
  EXPECT_THAT(outcome.output, HasSubstr("BestPractices"));
}

}  // namespace
}  // namespace shale::test
