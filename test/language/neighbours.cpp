// Shale beside Xlib's macros, the standard library's names and GLM.
// gtest cannot follow Xlib, so it comes first.
#include <gtest/gtest.h>
// Xlib comes before Shale here. The other order is in test/mistakes.
#include <X11/Xlib.h>

#include <algorithm>
#include <cmath>
#include <cstdlib>

#include "shale/gl.hpp"
#include "shale/glm.hpp"
#include "shale/shale.hpp"

using namespace shale;
using namespace std;

namespace {

TEST(Neighbours, XlibKeepsItsBool) {
  static_assert(is_same_v<Bool, int>);
  const Boolean positive = Float(1) > 0;
  EXPECT_TRUE(positive.value());
}

TEST(Neighbours, HostNumbersStayHostNumbers) {
  EXPECT_EQ(abs(-0.5F), 0.5F);
  EXPECT_EQ(abs(-3), 3);
  EXPECT_EQ(min(1, 2) + max(1.5, 2.5) + clamp(5.0F, 0.0F, 1.0F) + min(2, 0.5), 5);
  EXPECT_EQ(sqrt(4.0) + pow(2, 3) + floor(1.5F), 11);
}

TEST(Neighbours, ShaderValuesOutrankTheStandardTemplates) {
  Vec2 a(1, 5);
  const Vec2 b(4, 1);
  const Int k = 1;
  const Uniform<Float> u{"u", 3};
  const Uniform<Vec2> w{"w", Vec2(2)};
  EXPECT_EQ(min(a, b).value(), (array<float, 2>{1, 1}));
  EXPECT_EQ(max(a.x(), a.y()).value(), 5);
  EXPECT_EQ(max(a[k], a[k - 1]).value(), 5);
  EXPECT_EQ((min(u, u) + clamp(u, u, u) + max(u, 4) + clamp(u, 0, 1)).value(), 11);
  EXPECT_EQ(clamp(a, b, b).value(), b.value());
  EXPECT_EQ((distance(a, b) + distance(w, w) + distance(a.yx(), a.yx())).value(), 5);
  EXPECT_EQ(abs(-k).value(), 1);
}

TEST(Neighbours, GlmSetsUniformsAndReadsValues) {
  const glm::mat3x2 m(1, 2, 3, 4, 5, 6);
  Uniform<Mat3x2> matrix{"matrix", m};
  Uniform<Vec3> point{"point"};
  const auto product = record([&] { return matrix * point; });
  point = glm::vec3(1, 10, 100);
  EXPECT_TRUE(to_glm(product()) == m * glm::vec3(1, 10, 100));
  matrix = 2.0F * m;
  EXPECT_TRUE(to_glm(matrix) == 2.0F * m);
  EXPECT_TRUE(to_glm(from_glm(glm::ivec2(3, -4)) * 2) == glm::ivec2(6, -8));
  EXPECT_TRUE(to_glm(from_glm(glm::dvec2(0.5, 2))) == glm::vec2(0.5, 2));
}

}  // namespace
