// Shale's meaning holds where WGSL's own differs, or where it would refuse the text.
#include <cmath>

#include "wgsl/common.hpp"

namespace shale::test {
namespace {

constexpr float infinity = std::numeric_limits<float>::infinity();

std::vector<double> interpreted(const std::function<std::vector<Float>()>& body) {
  return cpu::evaluate(record([&] {
                         for (const Float& number : body()) output("", number);
                       }),
                       {});
}

/// At level 0 the operations on constants reach the text.
void expect_as_interpreted(const std::function<std::vector<Float>()>& body) {
  const std::vector<double> expected = interpreted(body);
  for (const int level : {0, 2}) {
    EXPECT_THAT(webgpu().evaluate(body, {.level = level}),
                testing::Pointwise(testing::NanSensitiveDoubleEq(), expected))
        << "at level " << level;
  }
}

std::vector<Float> awkward_integers(const Int& zero, const Int& lowest, const Int& forty) {
  return {Float(lowest / -1),          Float(lowest % -1),
          Float(lowest - 1 > 0),       Float(-lowest),
          Float(1 << forty),           Float(lowest >> forty),
          Float(UInt(zero) - 1U > 5U), Float(forty * 0x4000'0000),
          Float(-forty / 7),           Float(-forty % 7),
          Float(clamp(forty, 3, 9))};
}

TEST(Wgsl, IntegersMeanTheSameWheneverTheyAreKnown) {
  expect_as_interpreted([] { return awkward_integers(0, INT32_MIN, 40); });
  const Uniform<Int> zero{"zero", 0}, lowest{"lowest", INT32_MIN}, forty{"forty", 40};
  expect_as_interpreted([&] { return awkward_integers(zero, lowest, forty); });
  const SpecConstant<Int> none{"none", 0, 0}, least{"least", INT32_MIN, 1}, many{"many", 40, 2};
  expect_as_interpreted([&] { return awkward_integers(none, least, many); });
}

TEST(Wgsl, RoundingAndModMeanTheSame) {
  const Uniform<Vec4> halves{"halves", Vec4(0.5, 1.5, -2.5, -7)};
  expect_as_interpreted([&]() -> std::vector<Float> {
    const Vec4 away = round(halves), even = roundEven(halves);
    return {away.x(),
            away.y(),
            away.z(),
            even.y(),
            even.z(),
            mod(halves.w(), 4),
            mod(7, halves.w() + 3)};
  });
}

TEST(Wgsl, InfinitiesAndTinyNumbersHaveASpelling) {
  const Uniform<Float> one{"one", 1};
  const Uniform<Int> second{"second", 1};
  expect_as_interpreted([&]() -> std::vector<Float> {
    const Array<Float, 3> table{1, -infinity, 3};
    return {min(one, infinity),
            Float(one * infinity > 3e38),
            Float(table[second] < -3e38),
            Float(Float(3e38) * Float(10) > one),
            Float(Float(1) / Float(0) > one),
            one * std::numeric_limits<float>::min(),
            one * std::numeric_limits<float>::max()};
  });
}

TEST(Wgsl, ConstantsThatItWouldRefuseMaySitInCodeThatNeverRuns) {
  const Uniform<Bool> never{"never", false};
  const SpecConstant<Float> negative{"negative", -1, 0};
  expect_as_interpreted([&] {
    Float x = 2;
    SH_IF (never) {
      x = sqrt(Float(-1)) + log(negative) + acos(Float(2)) + clamp(x, 2, 1) + smoothstep(1, 1, x) +
          normalize(Vec2(0)).x() + ldexp(x, 300) + Float(Int(x) / 0 + Int(x) % Int(negative + 1));
    }
    return std::vector{x};
  });
}

TEST(Wgsl, ANanIsUnequalToItself) {
  const Uniform<Vec2> pair{"pair", Vec2(std::nanf(""), 1)};
  expect_as_interpreted([&]() -> std::vector<Float> {
    return {Float(pair.x() != pair.x()), Float(!(pair.x() == pair.y())), Float(isnan(pair.x())),
            Float(any(notEqual(pair, pair)))};
  });
}

TEST(Wgsl, ReadsOutsideAnArrayGiveZeroAndNotTheLastElement) {
  const Uniform<Int> three{"three", 3};
  const Uniform<Array<Float, 3>> given{"given", {1, 2, 3}};
  const StorageBuffer<Float> stored{"stored"};
  stored.write(std::vector<float>{4, 5, 6});
  const auto body = [&]() -> std::vector<Float> {
    Array<Float, 3> local{7, 8, 9};
    local[three] = 1;
    return {given[three], stored[three], local[three], local[-three], local[three - 1]};
  };
  EXPECT_THAT(webgpu().evaluate(body), ElementsAre(0, 0, 0, 0, 9));
}

TEST(Wgsl, DerivativesAndLookUpsWorkInABranchThatAQuadTakesTogether) {
  Image ramp(8, 8);
  for (int i = 0; i < 64; ++i) ramp.data()[i] = {static_cast<float>(i % 8) / 8, 0, 0, 1};
  const Texture2D map{"map", ramp, {.filter = Filter::nearest}};
  const auto slope = record("slope", [](const Float& x) { return dFdx(x * x); });
  const Program shader = fragment_shader([&](const Vec2& uv) {
    Vec4 shown(-1);
    SH_IF (frag_coord().x() > 4) {
      shown = Vec4(slope(floor(frag_coord().x())), texture(map, uv).x(), fwidth(8 * uv.x()), 1);
    }
    return shown;
  });
  judged(shader);
  EXPECT_THAT(
      webgpu().draw({shader, 8, 2}).numbers(),
      testing::Pointwise(testing::DoubleNear(1e-4), Frame{{cpu::render(shader, 8, 2)}}.numbers()));
}

TEST(Wgsl, ALoopEndsForAFragmentThatHasDiscarded) {
  const Uniform<Float> step{"step", 1};
  const Program shader = fragment_shader([&] {
    Float x = floor(frag_coord().x()) * step;
    SH_IF (x == 0) discard();
    SH_WHILE (x < 8) x *= 2;
    return Vec4(x);
  });
  EXPECT_THAT(webgpu().draw({shader, 2, 1}).numbers(), ElementsAre(0, 0, 0, 0, 8, 8, 8, 8));
}

}  // namespace
}  // namespace shale::test
