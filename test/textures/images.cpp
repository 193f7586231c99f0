// Storage images.
#include "support/validate.hpp"
#include "textures/checker.hpp"

using namespace shale;
using namespace shale::test;

namespace {

SHALE_ON_RUNNERS_WHERE(ImagesOnRunners, has_kernels);

SHALE_TEXTURE_TEST(Images, RoundWhatIsStoredAndLoadItAgain) {
  const StorageImage2D halves{"halves", TexelFormat::rgba16f, 3, 2};
  // Few devices let WebGPU both read and write an image of several channels.
  const bool accumulates = !check.is_on(Target::wgsl);
  const StorageImage2D bytes{"bytes", TexelFormat::rgba8, 3, 2};
  const StorageImage2D singles{"singles", TexelFormat::r32f, 3, 2};
  EXPECT_EQ(singles.image().at(2, 1), (Image::Pixel{0, 0, 0, 1}));
  const Program kernel = compute_shader({4, 4, 1}, [&] {
    const IVec2 p(global_id().xy());
    const Vec4 added(p, imageSize(halves));
    imageStore(halves, p, (accumulates ? imageLoad(halves, p) : added) + added);
    imageStore(bytes, p, Vec4(0.2, 2, -1, 1));
    imageStore(singles, p, Vec4(2));
    const Float first = imageLoad(singles, p).x();
    imageStore(singles, p, Vec4(5));
    imageStore(singles, p, Vec4(10 * first + imageLoad(singles, p).x()));
  });
  check.run(kernel, {4, 4});
  check.run(kernel, {4, 4});
  EXPECT_EQ(halves.image().at(2, 1), (Image::Pixel{4, 2, 6, 4}));
  EXPECT_THAT(bytes.image().at(0, 1),
              testing::Pointwise(testing::FloatEq(), {0.2F, 1.0F, 0.0F, 1.0F}));
  EXPECT_EQ(singles.image().at(1, 0), (Image::Pixel{25, 0, 0, 1}));
}

SHALE_TEXTURE_TEST(Images, KeepTheOrderOfAccessesInLoopsAndFunctions) {
  const Texture2D shared{"shared", Image(2, 1), TexelFormat::r32f};
  const StorageImage2D image{"image", shared};
  // WebGPU refuses two bindings of what is written.
  const StorageImage2D alias = check.is_on(Target::wgsl) ? image : StorageImage2D{"alias", shared};
  const auto read = record("read", [&](Int x) { return imageLoad(alias, IVec2(x, 0)).x(); });
  const auto doubled = record("doubled", [&](Int x) {
    imageStore(image, IVec2(x, 0), Vec4(2 * imageLoad(image, IVec2(x, 0)).x() + 1));
    return x;
  });
  const Uniform<Int> turns{"turns", 3};
  const Program kernel = compute_shader({1, 1, 1}, [&] {
    Float digits = read(0);
    SH_FOR (Int i = 0, i < turns, ++i) {
      doubled(0);
      memoryBarrierImage();
      if (check.is_on(Target::wgsl)) barrier();
      digits = 10 * digits + read(0);
    }
    imageStore(image, IVec2(1, 0), Vec4(digits));
  });
  check.run(kernel, 1);
  EXPECT_EQ(shared.image().at(1, 0)[0], 137);
}

SHALE_TEXTURE_TEST(Images, ReadZeroOutside) {
  const StorageImage2D image{"image", TexelFormat::r32f, 2, 2};
  image.update(numbered(2, 2));
  check.values({{1, 0, 0, 1}, {}, {}}, [&](const Int& zero) {
    return std::vector{imageLoad(image, IVec2(1, zero)), imageLoad(image, IVec2(2, zero)),
                       imageLoad(image, IVec2(1, zero - 1))};
  });
}

SHALE_TEXTURE_TEST(Images, HaveSlicesLayersAndIntegers) {
  const StorageImage3D volume{"volume", TexelFormat::rgba32f, 2, 2, 3};
  const IStorageImage2DArray layers{"layers", TexelFormat::rgba32i, 2, 1, 2};
  const UStorageImage3D bytes{"bytes", TexelFormat::rgba8ui, 2, 2, 2};
  check.run(compute_shader({2, 2, 4},
                           [&] {
                             const IVec3 p(global_id());
                             imageStore(volume, p, Vec4(p, imageSize(volume).z()));
                             imageStore(layers, p, -IVec4(p, imageSize(layers).z()));
                             imageStore(bytes, p, UVec4(global_id(), 200));
                           }),
            {2, 2, 4});
  EXPECT_EQ(volume.image(2).at(1, 0), (Image::Pixel{1, 0, 2, 3}));
  EXPECT_EQ(layers.image(1).at(1, 0), (Image::Pixel{-1, 0, -1, -2}));
  EXPECT_EQ(bytes.image(1).at(0, 1), (Image::Pixel{0, 1, 1, 200}));
}

SHALE_TEXTURE_TEST(Images, FillTheFacesOfCubes) {
  const TextureCube sky{"sky", std::vector(6, Image(2, 2)), TexelFormat::rgba16f};
  const StorageImageCube faces{"faces", sky};
  const StorageImageCubeArray probes{"probes", TexelFormat::rgba32f, 2, 2, 12};
  const Program kernel = compute_shader({2, 2, 16}, [&] {
    const IVec3 p(global_id());
    imageStore(faces, p, Vec4(p.z(), imageSize(faces), 0));
    imageStore(probes, p, Vec4(p.z(), imageSize(probes)));
  });
  if (check.refuses(kernel, {.hlsl = "is a cube"})) return;
  check.run(kernel, {2, 2, 16});
  EXPECT_EQ(probes.image(11).at(1, 0), (Image::Pixel{11, 2, 2, 2}));
  check.values({{5, 2, 2, 0}},
               [&](const Int& zero) { return std::vector{texture(sky, Vec3(zero, 0, -1))}; });
}

SHALE_TEXTURE_TEST(Images, CountWithAtomics) {
  const UStorageImage2D counts{"counts", TexelFormat::r32ui, 8, 1};
  const IStorageImage2D extremes{"extremes", TexelFormat::r32i, 2, 1};
  counts.update_part(filled(1, 1, {255}), 2, 0);
  const Program kernel = compute_shader({16, 1, 1}, [&] {
    const UInt i = global_id().x();
    const auto at = [](int x) { return IVec2(x, 0); };
    imageAtomicAdd(counts, at(0), i);
    imageAtomicOr(counts, at(1), 1U << i % 8U);
    imageAtomicAnd(counts, at(2), ~(1U << i % 4U));
    imageAtomicXor(counts, at(3), i + 1U);
    // Each of these has one winner.
    SH_IF (imageAtomicCompSwap(counts, at(4), 0U, 9U) == 0U) {
      imageAtomicAdd(counts, at(6), 1U);
    }
    SH_IF (imageAtomicExchange(counts, at(5), 7U) == 0U) {
      imageAtomicAdd(counts, at(6), 10U);
    }
    imageAtomicAdd(counts, at(7), imageAtomicAdd(counts, at(8), 1U));
    imageAtomicMin(extremes, at(0), Int(i) - 20);
    imageAtomicMax(extremes, at(1), Int(i) - 20);
  });
  if (check.refuses(kernel, {.wgsl = "atomics on images"})) return;
  check.run(kernel, 32);
  std::vector<float> found(8);
  const Image image = counts.image();
  std::transform(image.data(), image.data() + 8, found.begin(),
                 [](const auto& pixel) { return pixel[0]; });
  EXPECT_THAT(found, testing::ElementsAre(496, 255, 240, 32, 9, 7, 11, 0));
  EXPECT_EQ(std::pair(extremes.image().at(0, 0)[0], extremes.image().at(1, 0)[0]),
            std::pair(-20.0F, 11.0F));
}

SHALE_TEXTURE_TEST(Images, FillALevelOfATextureFromAnother) {
  const Texture2D pyramid{"pyramid", numbered(4, 4), TexelFormat::rgba16f, {.mipmaps = true}};
  const StorageImage2D larger{"larger", pyramid};
  const StorageImage2D smaller{"smaller", pyramid, 1};
  EXPECT_EQ(std::pair(smaller.width(), smaller.format()), std::pair(2, TexelFormat::rgba16f));
  check.run(compute_shader({4, 4, 1},
                           [&] {
                             const IVec2 p(global_id().xy());
                             imageStore(
                                 smaller, p,
                                 imageLoad(larger, 2 * p + 1) + Vec4(0, 0, imageSize(smaller)));
                           }),
            {4, 4});
  EXPECT_EQ(smaller.image().at(1, 0), (Image::Pixel{3, 1, 2, 3}));
  check.values({{1, 3, 2, 3}, {3, 2, 0, 1}, {1.5F, 1.5F, 0, 1}}, [&](const Int& zero) {
    return std::vector{texelFetch(pyramid, IVec2(0, 1), zero + 1),
                       texelFetch(pyramid, IVec2(3, 2), zero),
                       texelFetch(pyramid, IVec2(0, 0), zero + 2)};
  });
}

SHALE_TEXTURE_TEST(Images, TakeStoresFromFragmentsButNotFromTheirHelpers) {
  const UStorageImage2D count{"count", TexelFormat::r32ui, 1, 1};
  const Program counting = fragment_shader([&](Vec2 uv) {
    imageAtomicAdd(count, IVec2(0, 0), 1U);
    return Vec4(dFdx(uv.x()));
  });
  if (check.refuses(counting, {.wgsl = "atomics on images"})) return;
  const Image picture = check.draw(counting, 3, 3);
  EXPECT_NEAR(picture.at(2, 2)[0], 1 / 3.0, 1e-5);
  EXPECT_EQ(count.image().at(0, 0)[0], 9);
}

TEST(Images, KeepAll32BitsOnTheHost) {
  const UStorageImage2D image{"image", TexelFormat::r32ui, 1, 1};
  imageStore(image, IVec2(0, 0), UVec4(0x7F800001U));
  EXPECT_EQ(imageAtomicAdd(image, IVec2(0, 0), 2U).value(), 0x7F800001U);
  const Program copy =
      from_text(to_text(record([&] { return imageLoad(image, IVec2(0, 0)).x(); })));
  EXPECT_THAT(cpu::evaluate(copy, {}), testing::ElementsAre(0x7F800003U));
}

TEST(Images, AreListedWithTheirFormatAndUse) {
  const StorageImage2D source{"source", TexelFormat::rgba8, BindPoint{0, 4}};
  const StorageImage2D target{"target", TexelFormat::r11g11b10f, BindPoint{0, 2}};
  const Program kernel = compute_shader({1, 1, 1}, [&] {
    imageStore(target, imageSize(target) - 1, imageLoad(source, IVec2(global_id().xy())));
  });
  for (const Target each : {Target::glsl430, Target::spirv_gl, Target::spirv_vulkan}) {
    const Shader shader = compile(kernel, each);
    EXPECT_EQ(validate(shader), "");
    const auto row = [&](std::size_t i) {
      const Layout::TextureEntry& it = shader.layout().textures.at(i);
      return std::tuple(it.storage, it.format, it.read, it.written, it.binding);
    };
    EXPECT_EQ(row(0), std::tuple(true, TexelFormat::rgba8, true, false, 4));
    EXPECT_EQ(row(1), std::tuple(true, TexelFormat::r11g11b10f, false, true, 2));
  }
  EXPECT_EQ(count_of("if (", compile(kernel, Target::glsl430).text()), 2U);
  EXPECT_EQ(count_of("if (", compile(kernel, Target::glsl430, {.bounds_checks = false}).text()),
            0U);
}

}  // namespace
