// The example kernels against plain C++, on the interpreter and on each target that has kernels.
#include <cstring>
#include <random>

#include "applications/harness.hpp"
#include "kernels/fountain.hpp"
#include "kernels/histogram.hpp"
#include "kernels/matrix_product.hpp"
#include "kernels/nbody.hpp"

namespace shale::test {
namespace {

using testing::FloatNear;
using testing::HasSubstr;
using testing::Pointwise;

template <class T>
gl::Buffer<T> upload(const std::vector<T>& elements) {
  return gl::Buffer<T>(elements);
}
template <class T>
T upload(const T& value) {
  return value;
}
template <class T>
void download(const gl::Buffer<T>& buffer, std::vector<T>& elements) {
  elements = buffer.read();
}
template <class T>
void download(const T& /*uploaded*/, const T& /*value*/) {}

template <class T>
std::vector<float> floats_in(const std::vector<T>& elements) {
  std::vector<float> floats(elements.size() * sizeof(T) / sizeof(float));
  std::memcpy(floats.data(), elements.data(), elements.size() * sizeof(T));
  return floats;
}

class ExampleKernel : public testing::TestWithParam<std::string> {
 protected:
  template <class... T>
  void run(const Program& kernel, Extent extent, T&&... arguments) {
    if (GetParam() == "cpu") return cpu::run(kernel, extent, arguments...);
    use_gl();
    const auto launch = [&](const auto&... uploaded) {
      gl::Kernel(kernel, target_named(GetParam())).run(extent, uploaded...);
      (download(uploaded, arguments), ...);
    };
    launch(upload(arguments)...);
  }

  float between(float low, float high) {
    return std::uniform_real_distribution(low, high)(random_);
  }
  glm::vec3 vector() { return {between(-1, 1), between(-1, 1), between(-1, 1)}; }

 private:
  std::mt19937 random_{7};
};

INSTANTIATE_TEST_SUITE_P(On, ExampleKernel, testing::Values("cpu", "glsl430", "spirv_gl"),
                         [](const auto& instance) { return instance.param; });

TEST_P(ExampleKernel, FountainWaitsFliesBouncesAndReturns) {
  using namespace fountain;
  constexpr float dt = 0.2F;
  std::vector<HostDrop> drops(333);
  for (HostDrop& drop : drops)
    drop = {vector(), vector(), between(-0.6F, lifetime), vector(), vector()};

  std::vector<HostDrop> expected = drops;
  std::array<int, 4> cases{};
  for (HostDrop& drop : expected) {
    const float age = drop.age + dt;
    if (drop.age < 0 || age >= lifetime) {
      ++cases[drop.age < 0 ? 0 : 1];
      drop.age = drop.age < 0 ? age : age - lifetime;
      const float flown = std::max(drop.age, 0.0F);
      drop.position = drop.nozzle + drop.launch * flown;
      drop.velocity = drop.launch - glm::vec3(0, gravity * flown, 0);
      continue;
    }
    drop.age = age;
    drop.velocity = drop.velocity * (1 - drag * dt) - glm::vec3(0, gravity * dt, 0);
    drop.position += drop.velocity * dt;
    ++cases[drop.position.y < 0 ? 2 : 3];
    if (drop.position.y < 0) {
      drop.position.y *= -bounce;
      drop.velocity *= glm::vec3(0.5, -bounce, 0.5);
    }
  }
  ASSERT_THAT(cases, testing::Each(testing::Gt(10)));

  run(fountain::step(), drops.size(), drops, dt);
  EXPECT_THAT(floats_in(drops), Pointwise(FloatNear(1e-5F), floats_in(expected)));
}

TEST_P(ExampleKernel, NbodyStepsACountThatDoesNotFillItsLastTile) {
  constexpr std::size_t count = 150;
  constexpr float dt = 0.02F;
  std::vector<glm::vec4> bodies(count), moved(count), expected_bodies(count);
  std::vector<glm::vec3> velocities(count);
  for (glm::vec4& body : bodies) body = {vector(), between(0.1F, 1)};
  for (glm::vec3& velocity : velocities) velocity = vector();

  std::vector<glm::vec3> expected_velocities = velocities;
  for (std::size_t i = 0; i < count; ++i) {
    for (const glm::vec4& other : bodies) {
      const glm::vec3 d = other - bodies[i];
      expected_velocities[i] +=
          dt * other.w * std::pow(glm::dot(d, d) + nbody::softening, -1.5F) * d;
    }
    expected_bodies[i] = bodies[i] + glm::vec4(dt * expected_velocities[i], 0);
  }

  run(nbody::step(), count, bodies, moved, velocities, dt);
  EXPECT_THAT(floats_in(velocities), Pointwise(FloatNear(1e-4F), floats_in(expected_velocities)));
  EXPECT_THAT(floats_in(moved), Pointwise(FloatNear(1e-5F), floats_in(expected_bodies)));
}

TEST_P(ExampleKernel, MatrixProductHasRaggedTilesOnEverySide) {
  constexpr unsigned rows = 19, inner = 37, columns = 21;
  std::vector<float> a(rows * inner), b(inner * columns), c(rows * columns), expected(c.size());
  for (float& x : a) x = between(-1, 1);
  for (float& x : b) x = between(-1, 1);
  for (std::size_t i = 0; i < expected.size(); ++i) {
    for (std::size_t k = 0; k < inner; ++k) {
      expected[i] += a[i / columns * inner + k] * b[k * columns + i % columns];
    }
  }
  run(matrix_product::kernel(), {columns, rows}, a, b, c, rows, inner, columns);
  EXPECT_THAT(c, Pointwise(FloatNear(1e-5F), expected));
}

TEST_P(ExampleKernel, HistogramCountsEveryPixelOnce) {
  std::vector<glm::vec4> pixels(3001);
  std::vector<std::uint32_t> bins(histogram::bin_count), expected(bins.size());
  for (glm::vec4& pixel : pixels) {
    pixel = {0.5F + 0.8F * vector(), 1};
    const double luma = 0.2126 * pixel.r + 0.7152 * pixel.g + 0.0722 * pixel.b;
    ++expected[static_cast<std::size_t>(std::clamp(luma, 0.0, 0.999) * histogram::bin_count)];
  }
  run(histogram::kernel(), pixels.size(), pixels, bins);
  EXPECT_EQ(bins, expected);
}

/// The number that follows `label` in what the example prints.
double number_after(const std::string& label, const Outcome& outcome) {
  const std::size_t at = outcome.output.rfind(label);
  if (outcome.status != 0 || at == std::string::npos) throw std::runtime_error(outcome.output);
  return std::stod(outcome.output.substr(at + label.size()));
}

TEST(KernelPrograms, NbodyCollapsesAndKeepsItsMomentum) {
  const Outcome outcome = run_command(example("nbody", {"--bodies", "200", "--steps", "31"}));
  // A ball of mass 1 and volume 8 starts to shrink as 1 - t^2 * pi / 12, and here t is 0.62.
  EXPECT_NEAR(
      number_after("step 31: mean radius", outcome) / number_after("step 0: mean radius", outcome),
      0.9, 0.03);
  EXPECT_LT(number_after("momentum", outcome), 1e-5);
}

TEST(KernelPrograms, MatrixProductGivesTheIdentity) {
  const Arguments flags{"--order", "50", "--target", "spirv_gl"};
  EXPECT_LT(number_after("identity", run_command(example("matrix-product", flags))), 1e-5);
}

TEST(KernelPrograms, HistogramReadsAPicture) {
  const TemporaryFolder folder;
  Image image(7, 5);
  for (int x = 0; x < 7; ++x) image.at(x, 0) = {0, 1, 0, 1};
  image.save(folder / "stripe.png");
  const Outcome outcome = run_command(example("histogram", {folder / "stripe.png"}));
  EXPECT_EQ(number_after("0.000", outcome), 28);
  EXPECT_EQ(number_after("0.688", outcome), 7);

  const Outcome missing = run_command(example("histogram", {folder / "absent.png"}));
  EXPECT_EQ(missing.status, 1);
  EXPECT_THAT(missing.output, HasSubstr("absent.png"));
}

TEST(KernelPrograms, FitMaterialFindsTheMaterial) {
  const TemporaryFolder folder;
  const Outcome outcome = run_command(example("fit-material", {"--output", folder / "a fit"}));
  EXPECT_NEAR(number_after("found: colour", outcome), 0.9, 0.03);
  EXPECT_NEAR(number_after("roughness", outcome), 0.3, 0.02);
  const Image target = Image::load(folder / "a fit/target.png");
  EXPECT_GT(share_differing(Image::load(folder / "a fit/start.png"), target, 0.03F), 0.4);
  EXPECT_LT(share_differing(Image::load(folder / "a fit/result.png"), target, 0.03F), 0.01);
  EXPECT_THAT(read_text(folder / "a fit/loss.svg"), HasSubstr("steelblue"));
}

TEST(KernelPrograms, FitLaunchHitsItsTargets) {
  const TemporaryFolder folder;
  const Outcome outcome = run_command(example("fit-launch", {"--output", folder / "throws.svg"}));
  EXPECT_EQ(count_of("misses by 0.00", outcome.output), 3) << outcome.output;
}

TEST(KernelPrograms, FountainDrawsTheSameOnBothTargets) {
  const auto draw = [](const char* target, const char* steps) {
    return picture_from("fountain", {"--drops", "5000", "--width", "96", "--height", "64",
                                     "--steps", steps, "--target", target});
  };
  const Image flowing = draw("glsl430", "120");
  EXPECT_GT(share_differing(flowing, draw("glsl430", "0"), 0.1F), 0.1);
  EXPECT_LT(share_differing(flowing, draw("spirv_gl", "120"), 0.02F), 0.005);
}

}  // namespace
}  // namespace shale::test
