// Formats, levels, wrapping and partial updates. The numbers are worked out from OpenGL's rules.
#include "textures/checker.hpp"

using namespace shale;
using namespace shale::test;

namespace {

SHALE_ON_EVERY_RUNNER(FormatsOnRunners);
SHALE_ON_RUNNERS_WHERE(ModernFormatsOnRunners, is_modern);
SHALE_ON_RUNNERS_WHERE(LevelsOnRunners, is_modern);

struct Rounding {
  TexelFormat format;
  Image::Pixel read;
};

void expect_roundings(const Checker& check, Image::Pixel stored, const std::vector<Rounding>& rows,
                      double tolerance) {
  std::vector<Texture2D> textures;
  std::vector<Image::Pixel> expected;
  for (const Rounding& row : rows) {
    textures.emplace_back("map", filled(1, 1, stored), row.format, unfiltered);
    expected.push_back(row.read);
    EXPECT_EQ(textures.back().format(), row.format);
  }
  const auto body = [&](const Int& zero) {
    std::vector<Vec4> texels;
    texels.reserve(textures.size());
    for (const Texture2D& each : textures) texels.push_back(texture(each, Vec2(Float(zero))));
    return texels;
  };
  check.values(expected, body, tolerance);
}

SHALE_TEXTURE_TEST(Formats, RoundFixedPointNumbers) {
  expect_roundings(check, {0.25F, 1.5F, -0.6F, 0.6F},
                   {{TexelFormat::r8, {64 / 255.0F, 0, 0, 1}},
                    {TexelFormat::rg8, {64 / 255.0F, 1, 0, 1}},
                    {TexelFormat::rgba8, {64 / 255.0F, 1, 0, 0.6F}},
                    {TexelFormat::rgba8_snorm, {32 / 127.0F, 1, -76 / 127.0F, 76 / 127.0F}},
                    {TexelFormat::rgb10_a2, {256 / 1023.0F, 1, 0, 2 / 3.0F}}},
                   3e-5);
}

SHALE_TEXTURE_TEST(Formats, RoundSmallFloats) {
  // 0.1 is 1.6 / 16, and 1000.3 is 1.9537 * 512.
  expect_roundings(check, {0.1F, -2049, 1000.3F, 3},
                   {{TexelFormat::r16f, {1638 / 16384.0F, 0, 0, 1}},
                    {TexelFormat::rgba16f, {1638 / 16384.0F, -2048, 1000.5F, 3}},
                    {TexelFormat::rg32f, {0.1F, -2049, 0, 1}},
                    {TexelFormat::r11g11b10f, {102 / 1024.0F, 0, 1008, 1}}},
                   1e-7);
}

SHALE_TEXTURE_TEST(Formats, DecodeSrgbBeforeFiltering) {
  Image pixels = filled(2, 1, {0.5F, 0, 10 / 255.0F, 0.2F});
  pixels.at(1, 0)[1] = 1;
  const Texture2D map{"map", pixels, TexelFormat::srgb8_alpha8};
  check.values(
      {{0.215861F, 0.5F, 0.003035F, 0.2F}},
      [&](const Int& zero) { return std::vector{texture(map, Vec2(Float(zero) + 0.5))}; }, 3e-3);
  EXPECT_THAT(map.image().at(1, 0),
              testing::Pointwise(testing::FloatEq(), {128 / 255.0F, 1.0F, 10 / 255.0F, 0.2F}));
}

SHALE_TEXTURE_TEST(ModernFormats, HoldIntegersAndDepth) {
  const Image pixels = filled(1, 1, {70000, 3, 2, 1});
  const UTexture2D r8{"r8", pixels, TexelFormat::r8ui}, r16{"r16", pixels, TexelFormat::r16ui};
  const UTexture2D rg32{"rg32", pixels, TexelFormat::rg32ui};
  const UTexture2D rgba16{"rgba16", pixels, TexelFormat::rgba16ui};
  const Texture2D depth{"depth", filled(1, 1, {0.25F}), TexelFormat::depth32f, unfiltered};
  check.values({{255, 0, 0, 1}, {65535, 0, 0, 1}, {70000, 3, 0, 1}, {65535, 3, 2, 1}, {0.25F}},
               [&](const Int& zero) {
                 const auto read = [&](const auto& t) {
                   return Vec4(texelFetch(t, IVec2(zero), 0));
                 };
                 return std::vector{read(r8), read(r16), read(rg32), read(rgba16),
                                    Vec4(read(depth).x(), 0, 0, 0)};
               });
}

TEST(Formats, KeepEverySrgbCodeAndTheExtremes) {
  Image codes(256, 1);
  for (int x = 0; x < 256; ++x) codes.at(x, 0).fill(static_cast<float>(x / 255.0));
  const Image kept = Texture2D("codes", codes, TexelFormat::srgb8_alpha8).image();
  for (int x = 0; x < 256; ++x) EXPECT_EQ(kept.at(x, 0), codes.at(x, 0));

  const float infinity = std::numeric_limits<float>::infinity();
  const auto read = [](TexelFormat format, Image::Pixel pixel) {
    return Texture2D("map", filled(1, 1, pixel), format).image().at(0, 0);
  };
  EXPECT_EQ(read(TexelFormat::r11g11b10f, {1e9F, infinity, 1e9F, 0}),
            (Image::Pixel{65024, infinity, 64512, 1}));
  EXPECT_EQ(read(TexelFormat::rgba8, {std::nanf(""), infinity, -infinity, 0}),
            (Image::Pixel{0, 1, 0, 0}));
  EXPECT_EQ(read(TexelFormat::depth16, {0.25F, 1, 1, 0}),
            (Image::Pixel{static_cast<float>(16384 / 65535.0), 0, 0, 1}));
}

SHALE_TEXTURE_TEST(Formats, WrapEachAxisApart) {
  const Texture2D map{"map",
                      numbered(4, 4),
                      {.filter = Filter::nearest, .wrap = Wrap::repeat, .wrap_y = Wrap::clamp}};
  const Texture3D volume{
      "volume",
      {numbered(2, 2, 0), numbered(2, 2, 1), numbered(2, 2, 2), numbered(2, 2, 3)},
      {.filter = Filter::nearest, .wrap = Wrap::clamp, .wrap_z = Wrap::mirror}};
  check.values({{1, 3, 0, 1}, {1, 1, 2, 1}}, [&](const Int& zero) {
    const Float beyond = Float(zero) + 1.375;
    return std::vector{texture(map, Vec2(beyond)), texture(volume, Vec3(beyond))};
  });
}

SHALE_TEXTURE_TEST(Formats, ReadATextureWithNoPixelsAsZero) {
  const Texture2D albedo{"albedo", BindPoint{0, 3}};
  const TextureCube sky{"sky"};
  check.values({{0, 0, 0, 0}, {0, 0, 0, 0}}, [&](const Int& zero) {
    return std::vector{texture(albedo, Vec2(Float(zero))), texture(sky, Vec3(zero, 1, 0))};
  });
}

TEST(Formats, LeaveBracesMeaningAnImageAndASampler) {
  const Texture2D map{"map", {4, 3}, {}};
  EXPECT_EQ(std::pair(map.width(), map.height()), std::pair(4, 3));
  EXPECT_EQ(map.format(), TexelFormat::rgba32f);
  EXPECT_EQ((Texture2D{"map", {1, 2}}.height()), 2);
}

SHALE_TEXTURE_TEST(Levels, ComeFromTheCaller) {
  const Texture2D map{"map"};
  map.update_levels({numbered(8, 4, 10), numbered(4, 2, 20), numbered(2, 1, 40)});
  EXPECT_EQ(map.levels(), 3);
  EXPECT_EQ(map.image(0, 1).at(3, 1), (Image::Pixel{3, 1, 20, 1}));
  check.values(
      {{3, 1, 20, 1}, {10, 30, 40, 0}, {2, 1, 0, 0}},
      [&](const Int& zero) {
        const auto tag = [&](double level) {
          return textureLod(map, Vec2(0.5), Float(zero) + level).z();
        };
        return std::vector{texelFetch(map, IVec2(3, 1), zero + 1),
                           Vec4(tag(0), tag(1.5), tag(9), 0),
                           Vec4(textureSize(map, zero + 2), 0, 0)};
      },
      0.1);
}

SHALE_TEXTURE_TEST(Levels, FollowAPartialUpdate) {
  const Texture2DArray maps{"maps", {Image(4, 4), Image(4, 4)}, {.mipmaps = true}};
  const auto body = [&](const Int& zero) {
    return std::vector{
        texelFetch(maps, IVec3(3, 2, 1), zero), texelFetch(maps, IVec3(1, 2, 1), zero),
        texelFetch(maps, IVec3(1, 1, 1), zero + 1), texelFetch(maps, IVec3(0, 0, 0), zero + 2)};
  };
  check.values({{}, {}, {}, {}}, body);
  maps.update_part(filled(2, 1, {8, 0, 0, 4}), 2, 2, 1);
  check.values({{8, 0, 0, 4}, {}, {4, 0, 0, 2}, {}}, body);
  // The smaller levels are the caller's from here on.
  maps.update_part(filled(1, 1, {7, 7, 7, 7}), 0, 0, 0, 2);
  check.values({{8, 0, 0, 4}, {}, {4, 0, 0, 2}, {7, 7, 7, 7}}, body);
  maps.update_part(filled(1, 1, {1, 1, 1, 1}), 3, 2, 1);
  check.values({{1, 1, 1, 1}, {}, {4, 0, 0, 2}, {7, 7, 7, 7}}, body);
}

}  // namespace
