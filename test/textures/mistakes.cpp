// Mistakes with textures, in C++ and in IR text.
#include "textures/checker.hpp"

using namespace shale;
using namespace shale::test;

namespace {

/// The message must name this file, a line of the call, and `cause`.
void expect_refusal(const char* cause, const std::function<void()>& action, CallSite site = {}) {
  const testing::ScopedTrace trace(site.file, site.line, "");
  EXPECT_THAT(error_of(action),
              testing::AllOf(testing::HasSubstr(cause), testing::HasSubstr("mistakes.cpp:")));
}

TEST(TextureMistakes, AFormatThatDoesNotSuitTheType) {
  const Image one(1, 1);
  expect_refusal("\"ids\" has the type usampler2D, which the format rgba8 does not suit",
                 [&] { UTexture2D("ids", one, TexelFormat::rgba8); });
  expect_refusal("type sampler2D, which the format r32i",
                 [&] { Texture2D("map", one, TexelFormat::r32i); });
  expect_refusal("a shadow texture holds depth",
                 [&] { ShadowTexture2D("map", one, TexelFormat::r8); });
  expect_refusal("cannot hold depth", [&] { Texture3D("map", {one}, TexelFormat::depth16); });
  expect_refusal("type iimage2D, which the format r32ui",
                 [] { IStorageImage2D("image", TexelFormat::r32ui, 1, 1); });
  expect_refusal("format srgb8_alpha8", [&] {
    StorageImage2D("image", Texture2D("map", one, TexelFormat::srgb8_alpha8));
  });
  expect_refusal("format rgba8ui, and atomics need r32i or r32ui", [] {
    imageAtomicAdd(UStorageImage2D("image", TexelFormat::rgba8ui, 1, 1), IVec2(), 1U);
  });
  expect_refusal("which imageStore cannot write", [&] {
    imageStore(Texture2D("map", one, TexelFormat::depth32f), IVec2(), Vec4());
  });
}

TEST(TextureMistakes, SizesLevelsAndPlaces) {
  const Texture2D map{"map", Image(4, 2)};
  expect_refusal("level 1 to be 2 x 1, and it is 2 x 2",
                 [&] { map.update_levels({Image(4, 2), Image(2, 2)}); });
  expect_refusal("can have 1 levels, not 2",
                 [&] { map.update_levels({Image(1, 1), Image(1, 1)}); });
  expect_refusal("2 x 2 texels do not fit at (3, 0)", [&] { map.update_part(Image(2, 2), 3, 0); });
  expect_refusal("has no layer 1", [&] { map.update_part(Image(1, 1), 0, 0, 1); });
  expect_refusal("has no level 1", [&] { StorageImage2D("image", map, 1); });
  expect_refusal("cannot be 0 x 4", [] { StorageImage2D("image", TexelFormat::r8, 0, 4); });
  expect_refusal("the most is", [] { StorageImage3D("image", TexelFormat::r8, 9999, 9999, 9999); });
  expect_refusal("six square images for each cube",
                 [] { TextureCubeArray("probes", std::vector(7, Image(1, 1))); });
  expect_refusal("cannot have 3 samples",
                 [] { Texture2DMS("frame", std::vector(3, Image(1, 1))); });
  expect_refusal("cannot be at set -1", [] { Texture2D("map", BindPoint{-1, 0}); });
  expect_refusal("numbered from 0", [] { InputAttachment("earlier", -1); });
  EXPECT_EQ(map.width(), 4);

  const Texture2D pyramid{"pyramid", Image(4, 4), {.mipmaps = true}};
  const StorageImage2D smallest{"smallest", pyramid, 2};
  pyramid.update(Image(2, 2));
  imageStore(smallest, IVec2(), Vec4(1));
  expect_refusal("no longer has", [&] { std::ignore = smallest.image(0, 0); });
}

TEST(TextureMistakes, LookUpsSamplersAndTables) {
  const Texture2D map{"map"};
  const SamplerState smooth{"smooth"};
  const TextureTable<Texture2D> table{"table", 300};
  expect_refusal("Use texelFetch", [] { texture(Texture2DMS("frame"), Vec2()); });
  expect_refusal("from 0 to 3, and this is 4", [&] { textureGather(map, Vec2(), 4); });
  expect_refusal("channel must be a constant",
                 [&] { record([&](Int c) { return textureGather(map, Vec2(), c); }); });
  expect_refusal("integers need Filter::nearest",
                 [&] { std::ignore = UTexture2D("ids").with(smooth); });
  expect_refusal("must hold from 1", [] { TextureTable<Texture2D>("table", -1); });
  expect_refusal("has no element 300", [&] { table.set(300, map); });
  expect_refusal("is read through a separate sampler", [&] { table.set(0, map.with(smooth)); });
  expect_refusal("cannot be stored to", [&] { imageStore(table[0], IVec2(), Vec4()); });
  expect_refusal("has no texture at 0", [&] { table[0].update(Image(1, 1)); });
  expect_refusal("subpassLoad()", [] { subpassLoad(InputAttachment("earlier", 0)); });
  expect_refusal("has 300 textures", [&] {
    compile(fragment_shader([&](Vec2 uv) { return texture(table[0], uv); }), Target::glsl430);
  });
  const ShadowTexture2D shadow{"shadow"};
  const Program mixed = fragment_shader([&](Vec2 uv) {
    return texture(map.with(smooth), uv) * texture(shadow.with(smooth), Vec3(uv, 0));
  });
  expect_refusal("Use two samplers", [&] { compile(mixed, Target::spirv_vulkan); });
}

TEST(TextureMistakes, InText) {
  const std::string good = to_text(record([] { return Float(0); }));
  const auto error_in = [&](const std::string& lines, const std::string& statement = "") {
    std::string text = good;
    text.insert(text.find("body\n") + 5, statement + '\n');
    text.insert(text.find('\n') + 1, lines + '\n');
    return error_of([&] { from_text(text); });
  };
  const std::string plain = "texture t0 sampler2D \"a\" linear repeat";
  const std::string table = "texture t0 sampler2D[2] \"a\" linear repeat";
  const std::string image = "texture t0 uimage2D \"a\" format r8ui";
  const std::string sampler = "sampler s0 \"s\" linear repeat\n";
  EXPECT_EQ(error_in(image, "%90: uvec4 = image_load t0, ivec2(0, 0)"), "no error");
  const std::pair<std::string, const char*> declarations[] = {
      {plain + " format rgb9", "a texel format"},
      {plain + " format r32ui", "does not suit"},
      {plain + " shows t0 0", "t0"},
      {plain + " size 1 1 1 = 0 0 0 0 size 1 1 1 = 0 0 0 0", "1 levels, not 2"},
      {plain + " size 0 1 1 =", "at least one texel"},
      {plain + "\ntexture t1 sampler2D \"b\" linear repeat shows t0 0", "not an image"},
      {plain + "\ntexture t1 image3D \"b\" shows t0 0", "is a sampler2D"},
      {plain + "\ntexture t1 t0 with s0", "s0"},
      {plain + "\nelement t0 0 t0", "has no element 0"},
      {sampler + plain + "\ntexture t1 t0 with s0\ntexture t2 t0 with s0", "already paired"},
      {sampler + image + "\ntexture t1 t0 with s0", "is a storage image"},
      {table + "\nelement t0 0 t0", "is a table"},
      {table + "\ntexture x0 sampler3D \"b\" linear repeat\nelement t0 1 x0", "not a sampler2D"},
      {table + " attachment 0", "only one of"},
      {"texture t0 sampler2D[4000000000] \"a\" linear repeat", "must hold from 1"},
      {"texture t0 image1D \"a\"", "must be 2D, 3D, a cube or an array"}};
  for (const auto& [lines, cause] : declarations)
    EXPECT_THAT(error_in(lines), testing::HasSubstr(cause)) << lines;
  const std::pair<std::string, const char*> statements[] = {
      {plain, "%90: vec4 = image_load t0, ivec2(0, 0)"},
      {plain, "%90: vec4 = gather t0, ivec2(0, 0), vec2(0.0, 0.0), 4"},
      {table, "%90: vec4 = fetch t0, ivec2(0, 0), 0"},
      {image, "%90: uvec4 = fetch t0, ivec2(0, 0), 0"},
      {image, "%90: vec4 = image_load t0, ivec2(0, 0)"},
      {image, "%90: uint = image_atomic add t0, ivec2(0, 0), 1u"}};
  for (const auto& [lines, statement] : statements)
    EXPECT_THAT(error_in(lines, statement), testing::HasSubstr("type")) << statement;
}

}  // namespace
