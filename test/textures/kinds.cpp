// Arrays, integers, samples, gathers and input attachments.
#include "support/validate.hpp"
#include "textures/checker.hpp"

using namespace shale;
using namespace shale::test;

namespace {

SHALE_ON_RUNNERS_WHERE(KindsOnRunners, is_modern);
// OpenGL has no call that uploads samples.
bool is_vulkan(Target target) { return target == Target::spirv_vulkan; }
SHALE_ON_RUNNERS_WHERE(SamplesOnRunners, is_vulkan);
SHALE_ON_RUNNERS_WHERE(LaterKindsOnRunners, has_kernels);

SHALE_TEXTURE_TEST(Kinds, ChooseTheNearestLayerOfAnArray) {
  const Texture2DArray maps{"maps",
                            std::vector{numbered(4, 2, 0), numbered(4, 2, 1), numbered(4, 2, 2)},
                            {.mipmaps = true}};
  check.values({{1.5F, 0.5F, 1, 1},
                {1.5F, 0.5F, 2, 1},
                {1.5F, 0.5F, 0, 1},
                {2.5F, 0.5F, 2, 1},
                {3, 1, 1, 1},
                {2, 1, 3, 0},
                {2.5F, 0.5F, 2, 1}},
               [&](const Int& zero) {
                 const auto at = [&](double layer) { return Vec3(0.5, 0.5, Float(zero) + layer); };
                 return std::vector{texture(maps, at(1.4)),
                                    texture(maps, at(7)),
                                    texture(maps, at(-2)),
                                    textureLodOffset(maps, at(1.6), 0, IVec2(1, 0)),
                                    texelFetchOffset(maps, IVec3(1, 0, 1), zero, IVec2(2, 1)),
                                    Vec4(textureSize(maps, zero + 1), 0),
                                    texelFetch(maps, IVec3(1, 0, 2), zero + 1)};
               });
}

SHALE_TEXTURE_TEST(Kinds, CompareDepthsInALayer) {
  const ShadowTexture2DArray cascades{
      "cascades", {filled(2, 2, {0.25F}), filled(2, 2, {0.75F})}, TexelFormat::depth16, unfiltered};
  check.values({{0, 1, 0, 1}, {2, 2, 2, 0}}, [&](const Int& zero) {
    const auto at = [&](int layer, double depth) { return Vec4(0.5, 0.5, zero + layer, depth); };
    return std::vector{
        Vec4(texture(cascades, at(0, 0.5)), texture(cascades, at(1, 0.5)),
             textureLod(cascades, at(1, 0.8), 0), textureOffset(cascades, at(0, 0.2), IVec2(1, 0))),
        Vec4(textureSize(cascades, zero), 0)};
  });
}

SHALE_TEXTURE_TEST(Kinds, HoldIntegersAndNeverBlendThem) {
  const ITexture2D offsets{"offsets", filled(1, 1, {-7, 2e6F, 0, -1})};
  const UTexture2D bytes{"bytes", filled(1, 1, {300, -4, 17, 255}), TexelFormat::rgba8ui};
  const UTexture2D ids{"ids", numbered(4, 1), TexelFormat::r32ui};
  const UTexture3D volume{"volume", {numbered(2, 2, 5), numbered(2, 2, 6)}};
  const ITexture2DArray layers{"layers", {numbered(2, 2, -5), numbered(2, 2, -6)}};
  check.values({{-7, 2e6F, 0, -1}, {255, 0, 17, 255}, {1, 0, 6, 1}}, [&](const Int& zero) {
    return std::vector{Vec4(texelFetch(offsets, IVec2(zero), 0)),
                       Vec4(texelFetch(bytes, IVec2(zero), 0)),
                       Vec4(texelFetch(volume, IVec3(1, zero, 1), 0))};
  });
  const auto sampled = [&](const Int& zero) {
    return std::vector{Vec4(texture(ids, Vec2(0.55, zero))),
                       Vec4(texture(layers, Vec3(0.3, 0.6, zero + 1)))};
  };
  if (!check.refuses(fragment_shader([&] { return sampled(0)[0]; }), {.wgsl = "integer textures"}))
    check.values({{2, 0, 0, 1}, {0, 1, -6, 1}}, sampled);
  EXPECT_EQ(bytes.image().at(0, 0), (Image::Pixel{255, 0, 17, 255}));
  EXPECT_EQ(offsets.image().at(0, 0), (Image::Pixel{-7, 2e6F, 0, -1}));
}

SHALE_TEXTURE_TEST(Kinds, LoadAnInputAttachmentAtTheFragment) {
  const InputAttachment normals{"normals", 0};
  normals.update(numbered(4, 2, 1));
  const Texture2D drawn{"drawn", numbered(4, 2, 2)};
  const InputAttachment colours{"colours", 1, drawn};
  const Program shader =
      fragment_shader([&] { return subpassLoad(normals) + 10 * subpassLoad(colours); });
  const Image picture = check.draw(shader, 4, 2);
  EXPECT_EQ(picture.at(3, 0), (Image::Pixel{33, 0, 21, 11}));
  EXPECT_EQ(picture.at(1, 1), (Image::Pixel{11, 11, 21, 11}));
  EXPECT_EQ(cpu::render(from_text(to_text(shader)), 4, 2).at(3, 1), picture.at(3, 1));
}

TEST(Kinds, LoadIntegerAndMultisampledAttachments) {
  const UInputAttachment ids{"ids", 0, UTexture2D{"drawn", numbered(2, 2, 7)}};
  const InputAttachmentMS frame{"frame", 1};
  frame.update({numbered(2, 2, 10), numbered(2, 2, 20)});
  const Program shader =
      fragment_shader([&] { return Vec4(subpassLoad(ids)) + subpassLoad(frame, 1); });
  EXPECT_EQ(cpu::render(from_text(to_text(shader)), 2, 2).at(1, 0), (Image::Pixel{2, 0, 27, 2}));
  for (const Target each : {Target::glsl330, Target::spirv_gl, Target::spirv_vulkan})
    EXPECT_EQ(validate(compile(shader, each)), "");
}

SHALE_TEXTURE_TEST(Samples, AreFetchedOneByOne) {
  const Texture2DMS frame{
      "frame", {numbered(2, 3, 0), numbered(2, 3, 1), numbered(2, 3, 2), numbered(2, 3, 3)}};
  check.values({{1, 2, 3, 1}, {0, 1, 1, 1}, {2, 3, 0, 0}}, [&](const Int& zero) {
    return std::vector{texelFetch(frame, IVec2(1, 2), zero + 3),
                       texelFetch(frame, IVec2(0, 1), zero + 1), Vec4(textureSize(frame), 0, 0)};
  });
}

SHALE_TEXTURE_TEST(LaterKinds, ChooseACubeAndAFace) {
  std::vector<Image> faces;
  faces.reserve(12);
  for (int face = 0; face < 12; ++face) faces.push_back(filled(2, 2, {static_cast<float>(face)}));
  const TextureCubeArray probes{"probes", faces};
  check.values(
      {{0, 9, 10, 7}, {2, 2, 2, 0}},
      [&](const Int& zero) {
        const auto face = [&](const Vec3& direction, int cube) {
          return texture(probes, Vec4(direction, zero + cube)).x();
        };
        // The last lies on the edge between +x and +y.
        return std::vector{Vec4(face(Vec3(1, 0, 0), 0), face(Vec3(0, -1, 0), 1),
                                face(Vec3(0, 0, 1), 5), face(Vec3(1, 1, 0), 1)),
                           Vec4(textureSize(probes, zero), 0)};
      },
      0.02);
}

SHALE_TEXTURE_TEST(LaterKinds, GatherFourTexelsClockwiseFromTheUpperLeft) {
  const Texture2D map{"map", numbered(4, 4), {.filter = Filter::nearest}};
  const UTexture2D ids{"ids", numbered(4, 4)};
  const Texture2DArray maps{"maps", {numbered(4, 4, 8), numbered(4, 4, 9)}};
  Image depths(2, 2);
  depths.at(1, 1)[0] = 1;
  const ShadowTexture2D shadow{"shadow", depths};
  check.values({{1, 2, 2, 1},
                {2, 2, 1, 1},
                {3, 0, 0, 3},
                {1, 1, 0, 0},
                {9, 9, 9, 9},
                {0, 1, 0, 0},
                {1, 0, 0, 0}},
               [&](const Int& zero) {
                 const Vec2 middle(Float(zero) + 0.5);
                 return std::vector{textureGather(map, middle),
                                    textureGather(map, middle, 1),
                                    textureGatherOffset(map, middle, IVec2(2, 0)),
                                    Vec4(textureGatherOffset(ids, middle, IVec2(0, -1), 1)),
                                    textureGather(maps, Vec3(middle, 1), 2),
                                    textureGather(shadow, middle, 0.5),
                                    textureGatherOffset(shadow, middle, 0.5, IVec2(1, 0))};
               });
}

SHALE_TEXTURE_TEST(LaterKinds, GatherFromAFaceOfACube) {
  const TextureCube sky{"sky", std::vector(6, numbered(4, 4))};
  // On +z, s grows with x and t falls with y: this is the corner between texels 2 and 3, and 0
  // and 1.
  check.values({{2, 3, 3, 2}, {1, 1, 0, 0}}, [&](const Int& zero) {
    const Vec3 direction(0.5, 0.5, zero + 1);
    return std::vector{textureGather(sky, direction), textureGather(sky, direction, 1)};
  });
}

}  // namespace
