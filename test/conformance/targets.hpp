// What each target can express, and how many results are read back from one draw.
#pragma once

#include <deque>
#include <random>

#include "shale/shale.hpp"
#include "support/common.hpp"

namespace shale {

inline void PrintTo(Target target, std::ostream* out) { *out << target_name(target); }

namespace test {

/// False where integers are floats, and GLSL 1.30's functions are missing.
inline bool is_modern(Target target) { return target != Target::arb && target != Target::glsl120; }

/// Leaves the work on uniforms to the driver.
inline Options without_lifting() { return {.disabled = {"uniform-lifting"}}; }

/// In a fragment shader: pixel n shows numbers 4n to 4n + 3.
inline Vec4 four_per_pixel(std::deque<Float> numbers) {
  numbers.resize((numbers.size() + 3) / 4 * 4);
  const Float x = frag_coord().x();
  Vec4 shown;
  for (std::size_t i = 0; i < numbers.size(); i += 4) {
    shown =
        select(x > i / 4, Vec4(numbers[i], numbers[i + 1], numbers[i + 2], numbers[i + 3]), shown);
  }
  return shown;
}

inline std::vector<double> numbers_of(const Image& row) {
  std::vector<double> numbers;
  for (int x = 0; x < row.width(); ++x)
    numbers.insert(numbers.end(), row.at(x, 0).begin(), row.at(x, 0).end());
  return numbers;
}

inline std::vector<Image> noise(int width, int height, std::size_t layers) {
  std::mt19937 random(static_cast<unsigned>(width + height));
  std::vector<Image> images(layers, Image(width, height));
  for (Image& image : images) {
    for (int i = 0; i < width * height; ++i) {
      for (float& channel : image.data()[i]) channel = static_cast<float>(random() % 256) / 256;
    }
  }
  return images;
}

inline void expect_refusal(const Program& program, Target target, std::string_view what) {
  const std::string message = error_of([&] { compile(program, target); });
  EXPECT_THAT(message, testing::ContainsRegex("(ARB programs|GLSL .* shaders) (have no|cannot)"))
      << what;
}

class OnTarget : public testing::TestWithParam<Target> {
 protected:
  OnTarget() { use_gl(); }
};

}  // namespace test
}  // namespace shale

#define SHALE_ON_EVERY_TARGET(Suite)                                                  \
  using Suite = shale::test::OnTarget;                                                \
  INSTANTIATE_TEST_SUITE_P(, Suite, testing::ValuesIn(shale::test::drawable_targets), \
                           testing::PrintToStringParamName())
