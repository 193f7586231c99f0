// Images, textures and look-ups.
#include <fstream>

#include "checks.hpp"
#include "files.hpp"

namespace released {

constexpr Sampler unfiltered{.filter = Filter::nearest, .wrap = Wrap::clamp, .mipmaps = false};

/// One texel each, with a red of 0, 0.125, 0.25 and so on.
vector<Image> single_texels(int count) {
  vector<Image> layers;
  for (int i = 0; i < count; ++i) layers.push_back(counting_image(1, 1, static_cast<float>(i) / 8));
  return layers;
}

TEST(Images, AreSavedAndLoadedWithRowZeroAtTheBottom) {
  static_assert(Image::max_size >= 16384);
  const filesystem::path folder = fresh_folder();
  Image image(1, 2);
  image.at(0, 0) = Image::Pixel{2, -1, 0.2F, 1};
  image.save(folder / "saved.png");
  const Image loaded = Image::load(folder / "saved.png");
  EXPECT_TRUE(loaded.width() == 1 && loaded.height() == 2 && Image().width() == 0);
  EXPECT_TRUE(holds(loaded.data()[0], {1, 0, 0.2, 1}));
  EXPECT_TRUE(holds(loaded.at(0, 1), {0, 0, 0, 0}));

  ofstream(folder / "top-first.pgm", ios::binary) << "P5 1 2 255\n\x33\x66";
  EXPECT_TRUE(holds(Image::load(folder / "top-first.pgm").at(0, 0), {0.4, 0.4, 0.4, 1}));
  EXPECT_THROW(Image::load(folder / "absent.png"), Error);
}

TEST(Textures, DescribeThemselvesAndAreUpdated) {
  const Texture3D volume{"volume", {Image(4, 2), counting_image(4, 2), Image(4, 2)}, unfiltered};
  const Program program = record([&](Vec3 p) { return texture(volume, p).r(); });
  const AnyTexture seen = program.textures().at(0);
  EXPECT_TRUE(seen == volume && seen.name() == "volume" && seen.kind() == TextureKind::d3);
  EXPECT_TRUE(seen.width() == 4 && seen.height() == 2 && seen.layers() == 3);
  EXPECT_EQ(seen.sampler(), unfiltered);
  EXPECT_EQ(seen.image(1).at(1, 1)[0], 5);
  seen.update(single_texels(2));
  seen.set_sampler({});
  EXPECT_TRUE(holds(cpu::evaluate(program, {0.5, 0.5, 0.5}), {0.0625}));

  static_assert(is_same_v<Texture1D, Texture<TextureKind::d1>> &&
                is_same_v<Texture2D, Texture<TextureKind::d2>> &&
                is_same_v<TextureCube, Texture<TextureKind::cube>> &&
                is_same_v<ShadowTexture1D, Texture<TextureKind::shadow1d>> &&
                is_same_v<ShadowTexture2D, Texture<TextureKind::shadow2d>> &&
                is_same_v<ShadowTextureCube, Texture<TextureKind::shadow_cube>>);
  static_assert(is_same_v<ShadowTexture2D::Texel, Float> &&
                is_same_v<ShadowTexture2D::Coordinate, Vec3> &&
                is_same_v<ShadowTexture2D::Gradient, Vec2> &&
                is_same_v<Texture3D::Position, IVec3> && is_same_v<TextureCube::Size, IVec2>);
  EXPECT_STREQ(type_name(TextureKind::shadow2d), "sampler2DShadow");
}

TEST(Textures, FilterAndWrap) {
  const Image image = counting_image(4, 2);
  const Texture2D repeated{"repeated", image, {Filter::nearest, Wrap::repeat}};
  const Texture2D mirrored{"mirrored", image, {Filter::nearest, Wrap::mirror}};
  const Texture2D clamped{"clamped", image, unfiltered};
  const Texture2D smooth{"smooth", image, {.filter = Filter::linear}};
  const Texture3D volume{"volume", single_texels(4), unfiltered};
  const TextureCube cube{"cube", single_texels(6), unfiltered};
  const ShadowTexture2D shadow{"shadow", counting_image(1, 1, 0.5F), unfiltered};
  check_on(drawing_targets, [&](Claims& is, const Float& one) {
    const Vec2 outside = one * Vec2(1.375, 0.25);
    is(texture(repeated, outside), {1, 0, 0, 1});
    is(texture(mirrored, outside).r(), {2});
    is(texture(clamped, outside, 1).r(), {3});
    is(texture(smooth, one * Vec2(0.25, 0.5)).r(), {2.5});
    is(textureProj(clamped, one * Vec3(1.25, 1.5, 2)).r(), {6});
    is(texture(volume, one * Vec3(0.5, 0.5, 0.6)).r(), {0.25});
    is(texture(cube, one * Vec3(0.1, -1, 0.2)).r(), {0.375});
    is(Vec2(texture(shadow, one * Vec3(0.25)), texture(shadow, one * Vec3(0.75))), {1, 0});
  });
}

TEST(Textures, OfOneDimension) {
  const Texture1D line{"line", counting_image(4, 1), unfiltered};
  const ShadowTexture1D shadow{"shadow", counting_image(1, 1, 0.5F), unfiltered};
  check_on({Target::arb, Target::glsl120, Target::glsl330, Target::glsl430, Target::spirv_gl},
           [&](Claims& is, const Float& one) {
             is(texture(line, 0.6 * one).r(), {2});
             is(Vec2(texture(shadow, one * Vec3(0.25)), texture(shadow, one * Vec3(0.75))), {1, 0});
           });
}

TEST(Textures, HaveLevelsGradientsAndOffsets) {
  // Level 1 holds 2.5, 4.5, 10.5 and 12.5.
  const Texture2D map{"map", counting_image(4, 4), {Filter::nearest, Wrap::clamp, true}};
  const ShadowTextureCube shadow{"shadow", single_texels(6), unfiltered};
  check_on(integer_targets, [&](Claims& is, const Float& one) {
    const Vec2 p = one * Vec2(0.375, 0.125), dx(0.5, 0), dy(0, 0.5);
    const Vec3 projected(2 * p, 2);
    const IVec2 up(0, 1), texel(one, 2);
    is(textureOffset(map, p, up).r(), {5});
    is(textureOffset(map, p, up, 0.25).r(), {5});
    is(textureProjOffset(map, projected, up).r(), {5});
    is(textureLod(map, p, 1).r(), {2.5});
    is(textureLodOffset(map, p, 1, up).r(), {10.5});
    is(textureProjLod(map, projected, 2).r(), {7.5});
    is(textureProjLodOffset(map, projected, 1, up).r(), {10.5});
    is(textureGrad(map, p, dx, dy).r(), {2.5});
    is(textureGradOffset(map, p, dx, dy, up).r(), {10.5});
    is(textureProjGrad(map, projected, dx, dy).r(), {2.5});
    is(textureProjGradOffset(map, projected, dx, dy, up).r(), {10.5});
    is(texelFetch(map, texel, 0).r(), {9});
    is(texelFetchOffset(map, texel, 0, up).r(), {13});
    is(textureSize(map, Int(one)), {2, 2});
    is(texture(shadow, one * Vec4(0, 0, 1, 0.3)), {1});
    is(texture(shadow, one * Vec4(0, 1, 0, 0.3)), {0});
  });
}

}  // namespace released
