// The Vulkan and WebGL examples, against the interpreter and the GL runtime.
#include <unistd.h>

#include <sstream>

#include "applications/harness.hpp"
#include "vulkan/scene.hpp"
#include "webgl/landscape.hpp"

namespace shale::test {
namespace {

using testing::HasSubstr;

constexpr int width = 96, height = 60;
constexpr float aspect = float{width} / height;

TEST(Examples, ExplainThemselvesAndRefuseUnknownFlags) {
  for (const char* name : {"embedding", "fountain", "histogram", "matrix-product", "nbody",
                           "renderer", "viewer", "vulkan", "webgl"}) {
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

/// Prints the canvas into the page, moves a slider of each kind, and prints it again.
constexpr std::string_view probe = R"(<script>
  const report = document.body.appendChild(document.createElement("pre"));
  function print(label) {
    const pixels = new Uint8Array(4 * canvas.width * canvas.height);
    gl.readPixels(0, 0, canvas.width, canvas.height, gl.RGBA, gl.UNSIGNED_BYTE, pixels);
    report.append(`[${label}] ${gl.getError()} ${pixels.join(" ")}\n`);
  }
  print("before");
  for (const [name, value] of [["sun.x", 0.25], ["ridges", 3], ["haze", 0.125], ["night", 1]]) {
    const slider = document.querySelector(`input[name="${name}"]`);
    slider.value = value;
    slider.dispatchEvent(new Event("input", {bubbles: true}));
  }
  print("after");
</script>)";

/// The document, after headless Chromium has run its scripts.
std::string browse(const std::string& path) {
  const TemporaryFolder profile;
  Arguments command{"chromium",
                    "--headless",
                    "--use-angle=swiftshader",
                    "--enable-unsafe-swiftshader",
                    "--no-first-run",
                    "--disable-quic",
                    "--disable-background-networking",
                    "--disable-component-update",
                    "--disable-sync",
                    "--no-proxy-server",
                    "--host-resolver-rules=MAP * ~NOTFOUND",
                    "--log-level=3",
                    "--user-data-dir=" + profile.path().string(),
                    "--dump-dom",
                    "file://" + path};
  if (geteuid() == 0) command.emplace_back("--no-sandbox");  // it will not start as root otherwise
  Process browser(command);
  std::string document;
  while (!document.ends_with("</html>\n")) document += browser.read_line() + '\n';
  browser.wait();
  return document;
}

Image canvas_in(const std::string& document, const std::string& label) {
  const std::size_t start = document.find('[' + label + "] 0 ");
  if (start == std::string::npos) throw std::runtime_error("no picture in " + document);
  std::istringstream numbers(document.substr(start + label.size() + 5));
  Image image(width, height);
  for (int i = 0; i < width * height; ++i) {
    for (float& channel : image.data()[i]) {
      numbers >> channel;
      channel /= 255;
    }
  }
  return image;
}

TEST(WebGl, PageMatchesTheInterpreterBeforeAndAfterItsSlidersMove) {
  const TemporaryFolder folder;
  const std::string page = folder / "page.html";
  const Outcome outcome = run_command(
      example("webgl", {"--output", page, "--title", "</script><b>Dawn & \"dusk\"", "--width",
                        std::to_string(width), "--height", std::to_string(height)}));
  ASSERT_EQ(outcome.status, 0) << outcome.output;
  write_text(page, read_text(page) + std::string(probe));
  const std::string document = browse(page);
  EXPECT_THAT(document, HasSubstr("<h1>&lt;/script&gt;&lt;b&gt;Dawn &amp; \"dusk\"</h1>"));
  EXPECT_THAT(document, HasSubstr("role=\"alert\"></pre>"));

  const Program shader = optimize(landscape::shader(aspect));
  constexpr float tolerance = 2.0F / 255;
  EXPECT_EQ(
      share_differing(canvas_in(document, "before"), cpu::render(shader, width, height), tolerance),
      0);
  for (const UniformInfo& uniform : shader.uniforms()) {
    if (uniform.name() == "sun") uniform.set({0.25, uniform.get()[1]});
    if (uniform.name() == "ridges") uniform.set({3});
    if (uniform.name() == "haze") uniform.set({0.125});
    if (uniform.name() == "night") uniform.set({1});
  }
  const Image after = canvas_in(document, "after");
  EXPECT_EQ(share_differing(after, cpu::render(shader, width, height), tolerance), 0);
  EXPECT_GT(share_differing(after, canvas_in(document, "before"), tolerance), 0.5);
}

}  // namespace
}  // namespace shale::test
