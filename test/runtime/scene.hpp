// The least that can be drawn.
#pragma once

#include "shale/resources.hpp"
#include "support/common.hpp"

namespace shale::test {

/// The targets that have storage buffers and images.
inline constexpr Target storage_targets[] = {Target::glsl430, Target::spirv_gl};

inline Image filled(int width, int height, Image::Pixel pixel) {
  Image image(width, height);
  std::fill_n(image.data(), width * height, pixel);
  return image;
}

inline auto is_near(Image::Pixel expected, float tolerance) {
  return testing::Pointwise(testing::FloatNear(tolerance), expected);
}

/// Covers a target with one colour at one depth, counterclockwise.
class Sheet {
 public:
  explicit Sheet(gl::Context context = use_gl()) : context_(std::move(context)) {
    mesh_.add(std::vector<float>{-1, -1, 3, -1, -1, 3});
  }

  void draw(const gl::RenderTarget& target, Image::Pixel colour, float depth = 0.5F,
            const gl::DrawState& state = {}) const {
    colour_ = Vec4(colour[0], colour[1], colour[2], colour[3]);
    depth_ = depth;
    pipeline_.draw(mesh_, target, state);
  }

 private:
  gl::Context context_;
  mutable Uniform<Vec4> colour_{"colour"};
  mutable Uniform<Float> depth_{"depth"};
  gl::Mesh mesh_;
  gl::Pipeline pipeline_{vertex_shader([this](Vec2 p) { return Vec4(p, depth_ * 2 - 1, 1); }),
                         fragment_shader([this] { return Vec4(colour_); })};
};

}  // namespace shale::test
