// Derivatives of texture look-ups by their coordinates.
#include "diff/common.hpp"

namespace shale::test {
namespace {

Image bumps(int size, int seed) {
  Image image(size, size);
  for (int i = 0; i < size * size; ++i)
    image.data()[i] = {static_cast<float>((i * i + seed * 5) % 7), 0, 0, 1};
  return image;
}

/// Central differences in floats will do, as a look-up is nearly linear within a texel.
void expect_slopes_of_look_up(const Program& f, const Numbers& at) {
  constexpr double step = 1.0 / 512;
  Numbers expected;
  for (std::size_t i = 0; i < at.size(); ++i) {
    Numbers ahead = at, behind = at;
    ahead[i] += step;
    behind[i] -= step;
    expected.push_back((cpu::evaluate(f, ahead)[0] - cpu::evaluate(f, behind)[0]) / (2 * step));
  }
  EXPECT_THAT(slopes_of(f, at), Pointwise(DoubleNear(0.01), expected)) << to_text(f);
}

TEST(LookUps, FollowTheFilterAndTheWrap) {
  for (const Filter filter : {Filter::nearest, Filter::linear}) {
    for (const Wrap wrap : {Wrap::repeat, Wrap::clamp, Wrap::mirror}) {
      const Texture2D map{"map", bumps(4, 0), {.filter = filter, .wrap = wrap}};
      const Program f = record([&](Vec2 uv) { return texture(map, uv).r(); });
      for (const Numbers& uv : {Numbers{0.3, 0.55}, {0.04, 0.93}, {-0.3, 1.45}})
        expect_slopes_of_look_up(f, uv);
    }
  }
}

TEST(LookUps, HaveSlopesAlongLevelsAndThroughVolumesAndCubes) {
  const Texture2D map{"map", bumps(8, 0), {.mipmaps = true}};
  expect_slopes_of_look_up(record([&](Vec3 p) { return textureLod(map, p.xy(), p.z()).r(); }),
                           {0.29, 0.53, 0.7});
  const Texture3D volume{"volume", std::vector{bumps(4, 0), bumps(4, 1)}};
  expect_slopes_of_look_up(record([&](Vec3 p) { return texture(volume, p).r(); }),
                           {0.3, 0.55, 0.4});
  const TextureCube sky{
      "sky", {bumps(4, 0), bumps(4, 1), bumps(4, 2), bumps(4, 3), bumps(4, 4), bumps(4, 5)}};
  for (const Numbers& way : {Numbers{1, 0.1, -0.35}, {0.3, -2, 0.8}, {-0.1, 0.4, -1}})
    expect_slopes_of_look_up(record([&](Vec3 p) { return texture(sky, p).r(); }), way);
}

SHALE_ON_RUNNERS_WHERE(LookUpSlopes, is_modern);

TEST_P(LookUpSlopes, AreTheInterpreters) {
  const Texture2D map{"map", bumps(4, 0)};
  const Program slope = diff::gradient(record([&](Vec2 uv) { return texture(map, uv).r(); }));
  const Program shader =
      fragment_shader([&](Vec2 uv) { return Vec4(slope.call<Vec2>(uv * 0.9 + 0.02), 0, 1); });
  EXPECT_THAT(runner().draw({shader, 4, 4}).numbers(),
              Pointwise(DoubleNear(0.05), Frame{{cpu::render(shader, 4, 4)}}.numbers()));
}

}  // namespace
}  // namespace shale::test
