// What the conformance tests share.
#pragma once

#include <random>

#include "runners/on_runners.hpp"

namespace shale::test {

// Uniforms, so that nothing folds.
inline Float number(float value) { return Uniform<Float>{"u", value}; }
inline Int whole(int value) { return Uniform<Int>{"k", value}; }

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

}  // namespace shale::test
