// Shale and GLM, both under `using namespace`.
#define GLM_ENABLE_EXPERIMENTAL
#include <gtest/gtest.h>

#include <glm/glm.hpp>
#include <glm/gtx/compatibility.hpp>

#include "shale/shale.hpp"

using namespace shale;
using namespace glm;

namespace {

template <class T>
float sum_of_all(const T& a, const T& b) {
  const Float t = 0.5;
  typename T::ShalePlain whole;
  const auto sum = abs(a) + degrees(radians(a)) + fract(a) + inversesqrt(b) + length(a) +
                   normalize(a) + roundEven(a) + saturate(a) + sign(a) + atan(a, a) * 0 +
                   dot(a, b) + mod(b, a) + reflect(a, b) + step(a, b) + faceforward(a, a, b) +
                   smoothstep(a, b, b) + mix(a, b, t) + mix(a, b, 0.5F) + mix(a, b, a) +
                   mix(a, b, t > 0) + mix(0.0F, 1.0F, a) + distance(a, b) + min(a, b) + max(a, b) +
                   clamp(a, a, b) + modf(a, whole) + refract(t, t, t) * 0 + floor(a) + round(a) +
                   trunc(a) + exp2(a) + log2(a) + sqrt(b) + pow(a, b) + acosh(a) +
                   select(isnan(a) || isinf(a), 1.0F, 0.0F);
  return Float(sum).value();
}

TEST(GlmNamespace, ShaderValuesGoToShale) {
  const Float one = 1;
  const Float four = 4;
  const float expected = sum_of_all(one, four);
  EXPECT_NEAR(expected, 12.5, 1e-5);
  Vec2 both(1, 4);
  EXPECT_EQ(sum_of_all(both.x(), both.y()), expected);
  EXPECT_EQ(sum_of_all(both[Int(0)], both[Int(1)]), expected);
  EXPECT_EQ(sum_of_all(Uniform<Float>("a", 1), Uniform<Float>("b", 4)), expected);
  EXPECT_EQ(sum_of_all(Vec3(1), Vec3(4)),
            sum_of_all(Uniform<Vec3>("a", Vec3(1)), Uniform<Vec3>("b", Vec3(4))));
}

TEST(GlmNamespace, HostNumbersAndItsOwnVectorsGoToGlm) {
  const float sum = mix(0.0F, 2.0F, 0.5F) + fract(1.5F) + sign(2.0F) + inversesqrt(4.0F) +
                    roundEven(2.5F) + step(0.0F, 1.0F) + smoothstep(0.0F, 1.0F, 2.0F) +
                    mod(3.0F, 2.0F) + clamp(2.0F, 0.0F, 1.0F) + min(1.0F, 2.0F) + radians(0.0F) +
                    abs(-1.0F) + length(vec2(3, 4));
  EXPECT_EQ(sum, 16);
  EXPECT_TRUE(mix(vec2(0), vec2(2), 0.5F) == vec2(1));
}

}  // namespace
