// GLSL's built-in functions.
#include "checks.hpp"

namespace released {

TEST(Functions, OfAnglesAndPowers) {
  check_on(drawing_targets, [](Claims& is, const Float& one) {
    const Float x = 0.5 * one;
    is(Vec2(radians(90 * one), degrees(x)), {1.57080, 28.6479});
    is(Vec3(sin(x), cos(x), tan(x)), {0.47943, 0.87758, 0.54630});
    is(Vec4(asin(x), acos(x), atan(x), atan(x, -one)), {0.52360, 1.04720, 0.46365, 2.67795});
    is(Vec3(sinh(x), cosh(x), tanh(x)), {0.52110, 1.12763, 0.46212});
    is(Vec3(asinh(x), acosh(x + 1), atanh(x)), {0.48121, 0.96242, 0.54931});
    is(Vec4(exp(x), log(x), exp2(x), log2(x)), {1.64872, -0.69315, 1.41421, -1});
    is(Vec3(pow(x, 1.5), sqrt(x), inversesqrt(x)), {0.35355, 0.70711, 1.41421});
  });
}

TEST(Functions, ThatRoundLimitAndBlend) {
  check_on(drawing_targets, [](Claims& is, const Float& one) {
    const Vec4 v = one * Vec4(-1.5, 0, 0.75, 2.5);
    is(abs(v), {1.5, 0, 0.75, 2.5});
    is(sign(v), {-1, 0, 1, 1});
    is(floor(v), {-2, 0, 0, 2});
    is(ceil(v), {-1, 0, 1, 3});
    is(trunc(v), {-1, 0, 0, 2});
    is(round(v), {-2, 0, 1, 2});
    is(roundEven(v), {-2, 0, 1, 2});
    is(fract(v), {0.5, 0, 0.75, 0.5});
    is(mod(v, 2), {0.5, 0, 0.75, 0.5});
    Vec4 whole;
    is(modf(v, whole), {-0.5, 0, 0.75, 0.5});
    is(whole, {-1, 0, 0, 2});
    is(min(v, 0.5), {-1.5, 0, 0.5, 0.5});
    is(max(v, Vec4(0.5)), {0.5, 0.5, 0.75, 2.5});
    is(clamp(v, Vec4(-1), Vec4(2)), {-1, 0, 0.75, 2});
    is(saturate(v), {0, 0, 0.75, 1});
    is(mix(2, 4, v), {-1, 2, 3.5, 7});
    is(mix(v, Vec4(9), v > 0), {-1.5, 0, 9, 9});
    is(select(v > 0, v, 9), {9, 9, 0.75, 2.5});
    is(step(0.75, v), {0, 0, 1, 1});
    is(smoothstep(0, 1, v), {0, 0, 0.84375, 1});
    const Int k(-3 * one);
    is(IVec4(abs(k), sign(k), min(k, k + 1), clamp(k, -2, 2)), {3, -1, -3, -2});
  });
}

TEST(Functions, ThatCompare) {
  check_on(drawing_targets, [](Claims& is, const Float& one) {
    const Vec3 v(one, 2, 3), two(2);
    is(lessThan(v, two), {1, 0, 0});
    is(lessThanEqual(v, two), {1, 1, 0});
    is(greaterThan(v, two), {0, 0, 1});
    is(greaterThanEqual(v, two), {0, 1, 1});
    is(equal(v, two), {0, 1, 0});
    is(notEqual(v, two), {1, 0, 1});
    // Qualified, because std::any is a class.
    is(BVec4(shale::any(v > 2), shale::any(v > 3), all(v > 0), all(v > 1)), {1, 0, 1, 0});
  });
  check_on(integer_targets, [](Claims& is, const Float& one) {
    const Vec3 v = uintBitsToFloat(UInt(one) * UVec3(0x7FC00000, 0x7F800000, 0x3F800000));
    is(isnan(v), {1, 0, 0});
    is(isinf(v), {0, 1, 0});
    is(select(isnan(v) || isinf(v), 5, v), {5, 5, 1});
  });
}

TEST(Functions, OfGeometry) {
  check_on(drawing_targets, [](Claims& is, const Float& one) {
    const Vec3 a = one * Vec3(2, -3, 6), b(1, 2, 3), up(0, 1, 0);
    is(Vec3(length(a), distance(a + b, b), dot(a, b)), {7, 7, 14});
    is(cross(a, b), {-21, 0, 7});
    is(7 * normalize(a), {2, -3, 6});
    is(faceforward(b, a, up), {1, 2, 3});
    is(faceforward(b, -a, up), {-1, -2, -3});
    is(reflect(a, up), {2, 3, 6});
    is(refract(one * Vec2(0.6, -0.8), Vec2(0, 1), 0.5), {0.3, -0.95394});
  });
}

TEST(Functions, OnHostNumbersGiveHostNumbers) {
  static_assert(is_same_v<decltype(abs(-0.5F)), float> && is_same_v<decltype(sin(0.5)), double>);
  static_assert(min(1, 2.5) == 1 && max(1, 2.5) == 2.5 && clamp(7, 0, 2.5) == 2.5);
  EXPECT_EQ(shale::abs(-0.5F), 0.5F);
  EXPECT_EQ(shale::round(2.5F), 3);
  EXPECT_TRUE(are_near({radians(180), degrees(1.0)}, {3.14159, 57.2958}));
}

TEST(Functions, OfNeighbouringPixels) {
  const gl::Context context = gl::Context::headless();
  const Program slopes = fragment_shader([] {
    const Float height = 3 * frag_coord().x() - 2 * frag_coord().y();
    return Vec4(height, dFdx(height), dFdy(height), fwidth(height));
  });
  EXPECT_TRUE(holds(cpu::render(slopes, 4, 2).at(2, 1), {4.5, 3, -2, 5}));
  for (const Target target : drawing_targets) {
    if (target == Target::arb) continue;
    EXPECT_TRUE(holds(gl::render(slopes, 4, 2, target).at(2, 1), {4.5, 3, -2, 5}))
        << target_name(target);
  }
  EXPECT_EQ(dFdx(Float(3)).value(), 0);
}

}  // namespace released
