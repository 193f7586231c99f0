// What the runtime uploads and reads back, and when; and the application's own objects.
#include <GL/glew.h>

#include "runtime/allocations.hpp"
#include "runtime/scene.hpp"

struct Tint {
  shale::Vec3 colour;
  shale::Float alpha;
};
SH_STRUCT(Tint, colour, alpha);

namespace shale::test {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;

Image::Pixel pixel_from(const gl::Pipeline& pass) {
  const gl::RenderTarget target(1, 1);
  pass.draw(target);
  return target.read().at(0, 0);
}

TEST(Resources, ABlockIsUploadedOnceForAllPipelinesAndOnlyWhenItChanges) {
  const gl::Context& context = use_gl();
  UniformBlock<Tint> tint{"tint", BindPoint{1, 2}};
  std::vector<gl::Pipeline> passes;
  for (const Target target :
       {Target::glsl330, Target::glsl430, Target::glsl_es300, Target::spirv_gl})
    passes.emplace_back(fragment_shader([&] { return Vec4(tint.colour, tint.alpha); }), target);
  tint.colour = Vec3(1, 2, 3);
  for (const auto& [alpha, uploads] : {std::pair{4.F, 1U}, {4.F, 0U}, {5.F, 1U}}) {
    tint.alpha = alpha;
    const std::size_t before = context.statistics().block_uploads;
    for (const gl::Pipeline& pass : passes)
      EXPECT_THAT(pixel_from(pass), ElementsAre(1, 2, 3, alpha));
    EXPECT_EQ(context.statistics().block_uploads - before, uploads);
  }
}

TEST(Resources, ABufferGoesFromAKernelToEveryStageWithoutTheHost) {
  const gl::Context& context = use_gl();
  for (const Target target : storage_targets) {
    const StorageBuffer<Float> numbers{"numbers", BindPoint{0, 3}};
    const gl::Kernel twice(compute_shader({1, 1, 1}, [&] { numbers[global_id().x()] *= 2; }),
                           target);
    const gl::Pipeline pipeline(
        vertex_shader([&] { return std::tuple{Vec4(0, 0, 0, 1), Float(numbers[0])}; }),
        fragment_shader([&](Float first) {
          numbers[2] = numbers[1] + 1;
          return Vec4(first, numbers[1], numbers.size(), 1);
        }),
        target);
    const gl::RenderTarget result(1, 1);
    const auto draw = [&] {
      pipeline.draw(gl::Mesh(gl::Primitive::points).set_vertex_count(1), result,
                    {.depth_test = false});
      return result.read().at(0, 0);
    };
    EXPECT_THAT(draw(), ElementsAre(0, 0, 0, 1));
    numbers.write(std::vector<float>{1, 2, 0});
    const std::size_t before = context.statistics().buffer_uploads;
    twice.run(2);
    EXPECT_THAT(draw(), ElementsAre(2, 4, 3, 1));
    twice.run(3);
    EXPECT_THAT(numbers.read<float>(), ElementsAre(4, 8, 10));
    EXPECT_THAT(draw(), ElementsAre(4, 8, 3, 1));
    EXPECT_EQ(context.statistics().buffer_uploads - before, 1);
    numbers.write_at(0, std::vector<float>{7});
    numbers.resize(4);
    twice.run(4);
    EXPECT_THAT(numbers.read<float>(), ElementsAre(14, 16, 18, 0));
  }
}

TEST(Resources, TheHostSeesWhatTheApplicationsOwnDrawStores) {
  const gl::Context context = gl::Context::headless();
  const StorageBuffer<Int> count{"count"};
  count.resize(1);
  const Program vertex = vertex_shader([&] {
    count[vertex_id()] += 5;
    return Vec4(0, 0, 0, 1);
  });
  const gl::Pipeline pipeline(vertex, fragment_shader([] { return Vec4(1); }), Target::glsl430);
  GLuint framebuffer = 0;
  glCreateFramebuffers(1, &framebuffer);
  glNamedFramebufferParameteri(framebuffer, GL_FRAMEBUFFER_DEFAULT_WIDTH, 1);
  glNamedFramebufferParameteri(framebuffer, GL_FRAMEBUFFER_DEFAULT_HEIGHT, 1);
  glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
  for (const int expected : {5, 10}) {
    pipeline.bind();
    glDrawArrays(GL_POINTS, 0, 1);
    EXPECT_THAT(count.read<int>(), ElementsAre(expected));
  }
}

TEST(Resources, AWrappedBufferIsOneWithItsStorageBuffers) {
  use_gl();
  const gl::Buffer<float> buffer({1, 2});
  const StorageBuffer<Float> written{"written"};
  const StorageBuffer<const Float> read{"read"};
  gl::wrap(written, buffer);
  gl::wrap(read, buffer);
  const gl::Pipeline pass(fragment_shader([&] { return Vec4(read[0], read[1], read.size(), 0); }),
                          Target::glsl430);
  gl::Kernel(compute_shader({1, 1, 1}, [&] { written[0] += 2; })).run(1);
  EXPECT_THAT(buffer.read(), ElementsAre(3, 2));
  EXPECT_THAT(read.read<float>(), ElementsAre(3, 2));
  buffer.write({4, 5});
  EXPECT_THAT(written.read<float>(), ElementsAre(4, 5));
  written.write(std::vector<float>{6, 7});
  EXPECT_THAT(pixel_from(pass), ElementsAre(6, 7, 2, 0));
  EXPECT_THAT(read.read<float>(), ElementsAre(6, 7));
  written.write(std::vector<float>{8});
  EXPECT_THAT(buffer.read(), ElementsAre(6, 7));
  EXPECT_THAT(error_of([&] { gl::wrap(StorageBuffer<Vec3>("points"), buffer); }),
              AllOf(HasSubstr("resources.cpp:"), HasSubstr("stride is 16 bytes, and they have 4")));
  EXPECT_THAT(error_of([&] { gl::wrap(read, buffer.view(1, 1)); }), HasSubstr("start at byte 4"));
}

TEST(Resources, OnlyTheChangedPartOfATextureIsUploaded) {
  use_gl();
  const Texture2D map{"map", filled(2, 1, {1, 0, 0, 0}), TexelFormat::r16f};
  const gl::Pipeline pass(fragment_shader([&] {
    return Vec4(texelFetch(map, IVec2(0, 0), 0).x(), texelFetch(map, IVec2(1, 0), 0).x(), 0, 0);
  }));
  // This goes behind Shale's back, so an upload of the whole would undo it.
  glTextureSubImage2D(gl::gl_name(map), 0, 0, 0, 1, 1, GL_RED, GL_FLOAT, std::array{2.F}.data());
  map.update_part(filled(1, 1, {3, 0, 0, 0}), 1, 0);
  EXPECT_THAT(pixel_from(pass), ElementsAre(2, 3, 0, 0));
}

TEST(Resources, ASamplerSetsEachAxisAndTheAnisotropy) {
  use_gl();
  const Texture3D volume{
      "volume", {Image(2, 2)}, {.wrap_y = Wrap::clamp, .wrap_z = Wrap::mirror, .anisotropy = 4}};
  const auto parameter = [&](GLenum name) {
    GLint value = 0;
    glGetTextureParameteriv(gl::gl_name(volume), name, &value);
    return value;
  };
  EXPECT_EQ(parameter(GL_TEXTURE_WRAP_S), GL_REPEAT);
  EXPECT_EQ(parameter(GL_TEXTURE_WRAP_T), GL_CLAMP_TO_EDGE);
  EXPECT_EQ(parameter(GL_TEXTURE_WRAP_R), GL_MIRRORED_REPEAT);
  EXPECT_EQ(parameter(GL_TEXTURE_MAX_ANISOTROPY_EXT), 4);
}

TEST(Resources, TheApplicationsTextureIsUsedInPlaceAndLeftItsOwn) {
  const Sheet sheet;
  std::array<GLuint, 2> names{};
  glCreateTextures(GL_TEXTURE_2D, 2, names.data());
  const auto [plain, foreign] = names;
  glTextureStorage2D(plain, 2, GL_RGBA8, 2, 2);
  glTextureStorage2D(foreign, 1, GL_RGB8, 1, 1);
  glTextureParameteri(plain, GL_TEXTURE_MAG_FILTER, GL_NEAREST);
  const auto paint = [](GLuint name, int level, Image::Pixel colour) {
    glClearTexImage(name, level, GL_RGBA, GL_FLOAT, colour.data());
  };
  {
    const Texture2D map{"map", Image(1, 1), {.mipmaps = true}};
    const gl::Pipeline pass(fragment_shader([&](Vec2 uv) { return textureLod(map, uv, 1); }));
    gl::wrap(map, plain);
    EXPECT_EQ(gl::gl_name(map), plain);
    EXPECT_EQ(std::tuple(map.width(), map.levels(), map.format()),
              std::tuple(2, 2, TexelFormat::rgba8));
    paint(plain, 1, {1, 0, 1, 0});
    EXPECT_THAT(pixel_from(pass), ElementsAre(1, 0, 1, 0));
    sheet.draw(gl::RenderTarget::onto({map}), {0, 1, 0, 1});

    gl::wrap(map, foreign);
    paint(foreign, 0, {1, 1, 0, 0});
    EXPECT_THAT(pixel_from(pass), ElementsAre(1, 1, 0, 1));
    EXPECT_THAT(map.image().at(0, 0), ElementsAre(1, 1, 0, 1));
    EXPECT_THAT(error_of([&] { std::ignore = gl::RenderTarget::onto({map}); }),
                HasSubstr("can only be read"));
    map.update(filled(1, 1, {0, 0, 1, 1}));
    EXPECT_THAT(pixel_from(pass), ElementsAre(0, 0, 1, 1));
    EXPECT_NE(gl::gl_name(map), foreign);

    EXPECT_THAT(error_of([&] { gl::wrap(TextureCube("c"), plain); }), HasSubstr("another target"));
    EXPECT_THAT(error_of([&] { gl::wrap(UTexture2D("u"), plain); }), HasSubstr("does not suit"));
    EXPECT_THAT(error_of([&] { gl::wrap(map, 99999); }), HasSubstr("not the name of a GL texture"));
  }
  std::array<std::uint8_t, 16> texels{};
  glGetTextureImage(plain, 0, GL_RGBA, GL_UNSIGNED_BYTE, 16, texels.data());
  EXPECT_THAT(std::vector(texels.begin(), texels.begin() + 4), ElementsAre(0, 255, 0, 255));
  GLint filter = 0;
  glGetTextureParameteriv(plain, GL_TEXTURE_MAG_FILTER, &filter);
  EXPECT_EQ(filter, GL_NEAREST);
  glDeleteTextures(2, names.data());
  EXPECT_EQ(glGetError(), GL_NO_ERROR);
}

TEST(Resources, ClipDistancesCutOnlyTheDrawThatSetsThem) {
  use_gl();
  const Program vertex = vertex_shader([](Vec2 p) {
    set_clip_distance(1, p.x());
    return Vec4(p, 0, 1);
  });
  for (const Target target : {Target::glsl330, Target::glsl430, Target::spirv_gl}) {
    const gl::RenderTarget result(2, 1);
    gl::Pipeline(vertex, fragment_shader([] { return Vec4(1); }), target)
        .draw(gl::Mesh().add(std::vector<float>{-1, -1, 3, -1, -1, 3}), result);
    EXPECT_EQ(result.read().at(0, 0)[0], 0);
    EXPECT_EQ(result.read().at(1, 0)[0], 1);
    EXPECT_FALSE(glIsEnabled(GL_CLIP_DISTANCE1));
  }
}

TEST(Resources, WhatTheDeviceLacksIsNamedWithItsLimit) {
  use_gl();
  const auto refusal = [](const auto& body) {
    return error_of([&] { gl::Pipeline(fragment_shader(body), Target::glsl430); });
  };
  const UniformBlock<Tint> far_block{"far", BindPoint{900, 0}};
  const StorageBuffer<const Vec4> far_buffer{"far", BindPoint{900, 0}};
  const TextureTable<Texture2D> table{"table", 150, BindPoint{900, 0}};
  const auto names = [](const char* what) {
    return AllOf(HasSubstr("resources.cpp:"), HasSubstr(what), HasSubstr("the limit on"));
  };
  EXPECT_THAT(refusal([&] { return Vec4(far_block.alpha); }),
              names("14401 uniform buffer bindings for \"far\""));
  EXPECT_THAT(refusal([&] { return Vec4(far_buffer[0]); }),
              names("14401 buffer bindings for \"far\""));
  EXPECT_THAT(refusal([&](Vec2 uv) { return texture(table[0], uv); }),
              names("14550 texture units for \"table\""));
  const std::string subgroups = refusal([](Vec2 uv) { return Vec4(subgroupAdd(uv.x())); });
  if (glewGetExtension("GL_KHR_shader_subgroup") == GL_TRUE) {
    EXPECT_EQ(subgroups, "no error");
  } else {
    EXPECT_THAT(subgroups,
                AllOf(HasSubstr("resources.cpp:"), HasSubstr("needs GL_KHR_shader_subgroup")));
  }
}

TEST(Resources, AFrameAllocatesNothing) {
  use_gl();
  UniformBlock<Tint> tint{"tint"};
  const StorageBuffer<Float> numbers{"numbers"};
  numbers.resize(1);
  const gl::RenderTarget first(
      4, 4,
      {.colours = {TexelFormat::rgba8}, .depth = TexelFormat::depth24_stencil8, .samples = 4});
  const gl::RenderTarget second(4, 4);
  const TextureTable<Texture2D> table{"table", {first.colour()}};
  const SamplerState smooth{"smooth", {.mipmaps = true}};
  const StorageImage2D image{"image", TexelFormat::r32f, 1, 1};
  const gl::Kernel kernel(compute_shader({1, 1, 1}, [&] {
    numbers[0] += 1;
    imageStore(image, IVec2(0), Vec4(tint.alpha));
  }));
  const gl::Pipeline scene(vertex_shader([](Vec2 p) { return Vec4(p, 0, 1); }),
                           fragment_shader([&] { return Vec4(tint.colour, tint.alpha); }));
  const gl::Pipeline pass(
      fragment_shader([&](Vec2 uv) { return texture(table[0].with(smooth), uv) + numbers[0]; }),
      Target::glsl430);
  const gl::Mesh mesh =
      gl::Mesh()
          .add_packed(std::vector<std::int8_t>{-1, -1, 3, -1, -1, 3}, {{gl::Encoding::i8, 2}})
          .set_indices(std::vector<std::uint16_t>{0, 0, 1, 2})
          .range(1, 3);
  const auto frame = [&](float alpha) {
    tint.alpha = alpha;
    kernel.run(1);
    first.clear();
    scene.draw(
        mesh, first,
        {.stencil = gl::Stencil{}, .blending = gl::Blending{}, .scissor = gl::Area{0, 0, 2, 2}});
    pass.draw(second);
  };
  // The driver compiles during the first frames.
  for (const float alpha : {0.25F, 0.5F}) frame(alpha);
  const std::size_t before = allocations_so_far();
  frame(1);
  EXPECT_EQ(allocations_so_far() - before, 0);
  EXPECT_THAT(second.read().at(0, 0), ElementsAre(3, 3, 3, 4));
  EXPECT_GT(allocations_so_far(), before);
}

}  // namespace
}  // namespace shale::test
