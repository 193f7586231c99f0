// Render targets of every format, with samples and stencils, and on layers, faces and levels.
#include "ir/texture_formats.hpp"
#include "runtime/scene.hpp"

namespace shale::test {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;

TEST(Targets, HoldWhatATextureOfTheirFormatDoes) {
  const Sheet sheet;
  const gl::Pipeline ints(fragment_shader([] { return IVec4(-3, 70000, 5, 6); }));
  const gl::Pipeline uints(fragment_shader([] { return UVec4(200, 7, 5, 6); }));
  for (const ir::FormatInfo& format : ir::format_table) {
    SCOPED_TRACE(format.name);
    if (format.is_depth) {
      const gl::RenderTarget target(2, 2, {.colours = {}, .depth = format.format});
      sheet.draw(target, {}, 0.3F);
      EXPECT_NEAR(target.depth().image().at(1, 1)[0], 0.3F, 1e-5F);
      continue;
    }
    const gl::RenderTarget target(3, 2, {.colours = {format.format}, .depth = std::nullopt});
    Image::Pixel drawn{0.25F, 1.5F, 0.2F, 1};
    Image expected;
    if (format.scalar == ScalarType::i32) {
      ints.draw(target);
      drawn = {-3, 70000, 5, 6};
      expected = ITexture2D("t", filled(1, 1, drawn), format.format).image();
      EXPECT_EQ(target.colour_as<ITexture2D>().format(), format.format);
    } else if (format.scalar == ScalarType::u32) {
      uints.draw(target);
      drawn = {200, 7, 5, 6};
      expected = UTexture2D("t", filled(1, 1, drawn), format.format).image();
    } else {
      sheet.draw(target, drawn);
      const bool is_srgb = format.format == TexelFormat::srgb8_alpha8;
      expected = Texture2D("t", filled(1, 1, is_srgb ? Image::Pixel{0.537F, 1, 0.485F, 1} : drawn),
                           format.format)
                     .image();
    }
    // A driver may round either way.
    const float step = format.bits[0] < 16 ? 0.008F : 0.0002F;
    EXPECT_THAT(target.read().at(2, 1), is_near(expected.at(0, 0), step));
    target.clear();
    EXPECT_EQ(target.read().at(2, 1)[0], 0);
    target.clear_colour(0, drawn);
    EXPECT_THAT(target.read().at(2, 1), is_near(expected.at(0, 0), step));
  }
}

TEST(Targets, BlendAndAreSampledInLinearLightWhenSrgb) {
  const Sheet sheet;
  const gl::RenderTarget target(1, 1, {.colours = {TexelFormat::srgb8_alpha8}});
  sheet.draw(target, {1, 1, 1, 0.5F}, 0.5F, {.blend = gl::Blend::alpha});
  EXPECT_THAT(target.read().at(0, 0), is_near({0.735F, 0.735F, 0.735F, 0.5F}, 0.005F));
  const Program copy = fragment_shader([&](Vec2 uv) { return texture(target.colour(), uv); });
  for (const Image& image : {gl::render(copy, 1, 1), cpu::render(copy, 1, 1)})
    EXPECT_THAT(image.at(0, 0), is_near({0.5F, 0.5F, 0.5F, 0.5F}, 0.01F));
}

TEST(Targets, KeepAStencilThatEachFaceCanChange) {
  const Sheet sheet;
  const gl::RenderTarget target(1, 1, {.depth = TexelFormat::depth24_stencil8});
  const auto holds = [&](std::uint8_t value, std::uint8_t mask = 255) {
    target.clear_colour(0);
    sheet.draw(target, {1, 1, 1, 1}, 0.5F,
               {.depth_test = false,
                .stencil = gl::Stencil{
                    .compare = gl::Compare::equal, .reference = value, .read_mask = mask}});
    return target.read().at(0, 0)[0] == 1;
  };
  using enum gl::StencilOp;
  const std::tuple<gl::StencilOp, std::uint8_t, std::uint8_t> cases[] = {{keep, 5, 5},
                                                                         {zero, 5, 0},
                                                                         {replace, 5, 9},
                                                                         {increment, 255, 255},
                                                                         {increment, 5, 6},
                                                                         {decrement, 0, 0},
                                                                         {decrement, 5, 4},
                                                                         {invert, 5, 250},
                                                                         {increment_wrap, 255, 0},
                                                                         {decrement_wrap, 0, 255}};
  for (const auto& [op, before, after] : cases) {
    target.clear_stencil(before);
    sheet.draw(target, {}, 0.5F,
               {.depth_write = false, .stencil = gl::Stencil{.reference = 9, .pass = op}});
    EXPECT_EQ(target.depth().image().at(0, 0)[0], 1);  // reading the depth keeps the stencil
    EXPECT_TRUE(holds(after)) << static_cast<int>(op);
    EXPECT_FALSE(holds(static_cast<std::uint8_t>(after + 1)));
  }
  target.clear({}, 0);
  gl::DrawState volume{.stencil = gl::Stencil{.depth_fail = increment},
                       .back_stencil = gl::Stencil{.depth_fail = invert, .write_mask = 0xF0}};
  sheet.draw(target, {}, 0.5F, volume);
  volume.clockwise_front = true;
  sheet.draw(target, {}, 0.5F, volume);
  EXPECT_TRUE(holds(0xF1));
  EXPECT_TRUE(holds(1, 0x0F));
}

TEST(Targets, ResolveTheirSamplesWhenTheyAreRead) {
  use_gl();
  const gl::Mesh half = gl::Mesh().add(std::vector<float>{0, -9, 0, 9, -9, 0});
  const gl::Pipeline pipeline(vertex_shader([](Vec2 p) { return Vec4(p, 0, 1); }),
                              fragment_shader([] { return Vec4(1); }));
  const gl::RenderTarget target(1, 1, {.colours = {TexelFormat::rgba16f}, .samples = 4});
  EXPECT_EQ(target.samples(), 4);
  pipeline.draw(half, target);
  EXPECT_THAT(target.read().at(0, 0), testing::Each(0.5F));
  EXPECT_THAT(target.depth().image().at(0, 0)[0], testing::AnyOf(0.5F, 1));

  const Sheet sheet;
  target.clear();
  sheet.draw(target, {1, 1, 1, 0.5F}, 0.25F, {.alpha_to_coverage = true});
  const Program copy = fragment_shader([&](Vec2 uv) { return texture(target.colour(), uv); });
  EXPECT_EQ(gl::render(copy, 1, 1).at(0, 0)[0], 0.5F);

  // The samples outlive their target until they are resolved.
  const Texture2D kept = [&] {
    const gl::RenderTarget brief(1, 1, {.samples = 4});
    pipeline.draw(half, brief);
    return brief.colour();
  }();
  EXPECT_EQ(kept.image().at(0, 0)[0], 0.5F);
}

TEST(Targets, ShadeEachSampleOfAMultisampledTexture) {
  use_gl();
  for (const Target on : storage_targets) {
    const Texture2DMS samples{"samples"};
    gl::allocate(samples, TexelFormat::rgba32f, 2, 2, 4);
    EXPECT_EQ(samples.image(3).at(1, 1)[0], 0);
    gl::Pipeline(fragment_shader([] { return Vec4(Float(sample_id())); }), on)
        .draw(gl::RenderTarget::onto({samples}));
    for (int i = 0; i < 4; ++i) EXPECT_EQ(samples.image(i).at(1, 1)[0], i);
    const Program third = fragment_shader([&] { return texelFetch(samples, IVec2(1), 2); });
    EXPECT_EQ(gl::render(third, 1, 1, on).at(0, 0)[0], 2);

    samples.update_part(filled(1, 1, {11, 0, 0, 0}), 1, 1, 3);
    const Texture2DArray averages{"averages", {Image(2, 2), Image(2, 2)}};
    gl::resolve(samples, {averages, 1});
    EXPECT_EQ(averages.image(1).at(0, 0)[0], 1.5F);
    EXPECT_EQ(averages.image(1).at(1, 1)[0], 3.5F);
    EXPECT_EQ(averages.image(0).at(0, 0)[0], 0);
    EXPECT_THAT(error_of([&] { gl::resolve(samples, Texture2D("small")); }),
                AllOf(HasSubstr("2 x 2 rgba32f"), HasSubstr("\"small\" is a sampler2D of 1 x 1")));
  }
}

TEST(Targets, AverageTheHostsSamplesHoweverManyTheDriverKeeps) {
  use_gl();
  const Texture2DMS samples{"samples", {filled(1, 1, {1}), filled(1, 1, {2})}};
  const Texture2D average{"average"};
  gl::resolve(samples, average);
  EXPECT_EQ(average.image().at(0, 0)[0], 1.5F);
}

TEST(Targets, DrawToOneLayerFaceOrLevel) {
  const Sheet sheet;
  const Texture2DArray array{"array"};
  const TextureCube cube{"cube"};
  const Texture3D volume{"volume"};
  const TextureCubeArray cubes{"cubes"};
  for (const auto& [texture, layers] :
       {std::pair<AnyTexture, int>{array, 3}, {cube, 6}, {volume, 8}, {cubes, 12}}) {
    SCOPED_TRACE(texture.name());
    gl::allocate(texture, TexelFormat::rgba16f, 4, 4, layers, 2);
    const auto target = gl::RenderTarget::onto({{texture, 2, 1}});
    EXPECT_EQ(target.width(), 2);
    sheet.draw(target, {1, 2, 3, 4});
    sheet.draw(gl::RenderTarget::onto({{texture, 1}}), {5, 6, 7, 8});
    EXPECT_THAT(target.read().at(1, 1), ElementsAre(1, 2, 3, 4));
    EXPECT_EQ(texture.image(1, 0).at(3, 3)[0], 5);
    EXPECT_EQ(texture.image(1, 1).at(1, 1)[0], 0);
    EXPECT_EQ(texture.image(2, 0).at(1, 1)[0], 0);
  }
  array.set_sampler({.mipmaps = true});
  const Program look = fragment_shader([&] { return textureLod(array, Vec3(0.5, 0.5, 2), 1); });
  EXPECT_THAT(gl::render(look, 1, 1).at(0, 0), ElementsAre(1, 2, 3, 4));
}

TEST(Targets, HaveTheSmallerLevelsMadeFromWhatIsDrawn) {
  const Sheet sheet;
  const gl::RenderTarget target(2, 2, {.colours = {TexelFormat::r16f}});
  target.colour().set_sampler({.mipmaps = true});
  const Program average =
      fragment_shader([&](Vec2 uv) { return textureLod(target.colour(), uv, 1); });
  for (const float red : {4.F, 8.F}) {
    sheet.draw(target, {red}, 0.5F, {.depth_test = false, .scissor = gl::Area{0, 0, 1, 1}});
    EXPECT_EQ(gl::render(average, 1, 1).at(0, 0)[0], red / 4);
  }
}

TEST(Targets, TakeTheLayerThatAVertexShaderChooses) {
  use_gl();
  const Texture2DArray array{"array"};
  gl::allocate(array, TexelFormat::r32f, 1, 1, 3);
  const Program vertex = vertex_shader([] {
    set_layer(instance_id());
    return Vec4(0, 0, 0, 1);
  });
  gl::Pipeline(vertex, fragment_shader([] { return Float(layer_id() + 1); }), Target::glsl430)
      .draw(gl::Mesh(gl::Primitive::points).set_vertex_count(1),
            gl::RenderTarget::onto({{array, gl::all_layers}}), {.instances = 3});
  for (int i = 0; i < 3; ++i) EXPECT_EQ(array.image(i).at(0, 0)[0], i + 1);
}

TEST(Targets, OfDepthAloneMakeCascadesThatOthersShareAndRead) {
  const Sheet sheet;
  const ShadowTexture2DArray cascades{"cascades"};
  gl::allocate(cascades, TexelFormat::depth16, 1, 1, 2);
  for (const int layer : {0, 1}) {
    const auto target = gl::RenderTarget::onto({}, gl::Attachment{cascades, layer});
    target.clear();
    sheet.draw(target, {}, layer == 0 ? 0.25F : 0.75F);
  }
  const gl::Pipeline lit(fragment_shader([&] {
    return Vec4(texture(cascades, Vec4(0.5, 0.5, 0, 0.5)),
                texture(cascades, Vec4(0.5, 0.5, 1, 0.5)), 1, 1);
  }));
  const Texture2D picture{"picture"};
  const auto sharing = gl::RenderTarget::onto({picture}, gl::Attachment{cascades, 1});
  EXPECT_THAT(error_of([&] { lit.draw(sharing, gl::DrawState{}); }),
              HasSubstr("both read and write"));
  lit.draw(sharing, {.depth_write = false});
  EXPECT_THAT(picture.image().at(0, 0), ElementsAre(0, 1, 1, 1));
}

TEST(Targets, ExplainWhatDoesNotFit) {
  const Sheet sheet;
  const Texture2D plain{"plain", Image(2, 2)};
  const ShadowTexture2D shadow{"shadow", Image(1, 1)};
  const gl::RenderTarget integers(1, 1, {.colours = {TexelFormat::r32ui}, .depth = std::nullopt});
  const auto onto = [](const std::vector<gl::Attachment>& colours,
                       const std::optional<gl::Attachment>& depth = {}) {
    std::ignore = gl::RenderTarget::onto(colours, depth);
  };
  const std::pair<std::function<void()>, const char*> cases[] = {
      {[&] { onto({{plain, 1}}); }, "has no layer 1; it has 1"},
      {[&] { onto({{plain, 0, 1}}); }, "has no level 1; it has 1"},
      {[&] { onto({plain}, shadow); }, "is 1 x 1, but its render target is 2 x 2"},
      {[&] { onto({shadow}); }, "depth32f, so it cannot be a render target's colour"},
      {[&] { onto({}, plain); }, "rgba32f, so it cannot be a render target's depth"},
      {[&] { onto({}); }, "from 1 to 8 colours, not 0"},
      {[&] { gl::RenderTarget(1, 1, {.samples = 999}); }, "the driver's limit is"},
      {[&] { gl::RenderTarget(1, 1, {.colours = {TexelFormat::r32i}, .samples = 4}); },
       "cannot be averaged"},
      {[&] { std::ignore = integers.colour(); }, "is a usampler2D, not a sampler2D"},
      {[&] { integers.clear_depth(); }, "has no depth"},
      {[&] { integers.clear_stencil(); }, "has no stencil"},
      {[&] { gl::allocate(plain, TexelFormat::r32ui, 1, 1); }, "does not suit"},
      {[&] { gl::allocate(plain, TexelFormat::r8, 4, 4, 1, 4); }, "room for fewer levels"},
      {[&] { gl::allocate(plain, TexelFormat::r8, 4, 0); }, "at least 1"},
      {[&] { gl::allocate(TextureCube("c"), TexelFormat::r8, 4, 2); }, "six square faces"}};
  for (const auto& [action, message] : cases)
    EXPECT_THAT(error_of(action), AllOf(HasSubstr("targets.cpp:"), HasSubstr(message)));
  EXPECT_THAT(error_of([&] { sheet.draw(integers, {}); }),
              AllOf(HasSubstr("holds uints (r32ui)"), HasSubstr("is vec4")));
}

}  // namespace
}  // namespace shale::test
