// Shale in an application's context: neither's state may reach the other.
#include <GL/glew.h>
#include <dlfcn.h>

#include <future>

#include "runtime/scene.hpp"

namespace {
bool imitates_egl_build = false;
int old_contexts_to_imitate = 0;

template <class F>
F* real(const char* name) {
  return reinterpret_cast<F*>(dlsym(RTLD_NEXT, name));
}
}  // namespace

// These stand in front of the libraries', to imitate machines that a test cannot have.
extern "C" GLenum glewInit() {
  const GLenum status = real<GLenum()>("glewInit")();
  return imitates_egl_build ? GLEW_ERROR_NO_GL_VERSION : status;
}
extern "C" void glGetIntegerv(GLenum pname, GLint* params) {
  static const auto get = real<void(GLenum, GLint*)>("glGetIntegerv");
  get(pname, params);
  if (pname == GL_MAJOR_VERSION && old_contexts_to_imitate > 0) {
    --old_contexts_to_imitate;
    *params = 2;
  }
}

namespace shale::test {
namespace {

using testing::ElementsAre;

/// Triangles, lines and points with depths, flat varyings, a texture and two colours.
std::vector<Image::Pixel> draw_everything(Target target) {
  Image texels(8, 8);
  for (int i = 0; i < 64; ++i) texels.data()[i] = {static_cast<float>(i * i % 7), 2, -1, 0};
  const Texture2D map{"map", texels, {.mipmaps = true}};
  const bool is_arb = target == Target::arb;
  const Program vertex =
      is_arb ? vertex_shader([](Vec3 p) { return std::tuple{Vec4(p, 1), p}; })
             : vertex_shader([](Vec3 p) { return std::tuple{Vec4(p, 1), Flat(p)}; });
  const Program fragment = fragment_shader(
      [&](Vec3 p) { return std::tuple{texture(map, frag_coord().xy() / 8), Vec4(p * 3, 0.5)}; });
  const gl::Pipeline pipeline(vertex, fragment, target);
  const gl::RenderTarget result(8, 8, 2);
  std::vector<Image::Pixel> pixels;
  for (const auto primitive :
       {gl::Primitive::triangles, gl::Primitive::lines, gl::Primitive::points}) {
    gl::Mesh mesh(primitive);
    mesh.add(std::vector<float>{-0.9F, -0.9F, -0.5F, 0.9F, -0.6F, 1.5F, 0.1F, 0.9F, 0.2F})
        .set_indices({0, 1, 2, 0});
    result.clear({2, 2, 2, 2});
    pipeline.draw(mesh, result,
                  {.blend = primitive == gl::Primitive::lines ? gl::Blend::add : gl::Blend::none});
    for (const Image& image : {result.read(0), result.read(1), result.depth().image()})
      pixels.insert(pixels.end(), image.data(), image.data() + 64);
  }
  pipeline.unbind();
  return pixels;
}

/// The same for a multisampled target with small formats, and every setting of a DrawState.
std::vector<Image::Pixel> draw_with_full_state(const gl::Context& context) {
  const Sheet sheet(context);
  const Texture2DMS samples{
      "samples", {filled(1, 1, {1}), filled(1, 1, {2}), filled(1, 1, {3}), filled(1, 1, {4})}};
  const gl::RenderTarget result(4, 4,
                                {{TexelFormat::srgb8_alpha8}, TexelFormat::depth24_stencil8, 4});
  result.clear({0.3F, 0.4F, 0.5F, 0.6F});
  result.clear_stencil(3);
  const gl::Stencil counting{
      .compare = gl::Compare::equal, .reference = 3, .pass = gl::StencilOp::increment};
  sheet.draw(result, {0.7F, 0.2F, 0.1F, 0.5F}, 0.5F,
             {.polygon_offset = {1, 5000},
              .stencil = counting,
              .blending = gl::Blending{.colour = {gl::BlendFactor::constant, gl::BlendFactor::one},
                                       .constant = {0.5F, 0.25F}},
              .alpha_to_coverage = true,
              .scissor = gl::Area{1, 1, 2, 3}});
  sheet.draw(result, {0.1F, 0.9F, 0.1F, 1}, 0.25F,
             {.stencil = counting, .viewport = gl::Area{0, 0, 4, 2}});
  sheet.draw(gl::RenderTarget::onto({samples}), {1}, 0.5F, {.blend = gl::Blend::add});
  std::vector<Image::Pixel> pixels{samples.image(2).at(0, 0)};
  EXPECT_EQ(pixels[0][0], 4);
  for (const Image& image : {result.read(), result.depth().image()})
    pixels.insert(pixels.end(), image.data(), image.data() + 16);
  return pixels;
}

struct Setting {
  GLenum name;
  void (*disturb)();
  /// For state that each viewport or draw buffer has.
  int index = -1;
};

std::array<GLdouble, 4> value_of(const Setting& setting) {
  std::array<GLdouble, 4> value{};
  if (setting.name == GL_SCISSOR_TEST) return {GLdouble(glIsEnabledi(setting.name, 1))};
  setting.index < 0
      ? glGetDoublev(setting.name, value.data())
      : glGetDoublei_v(setting.name, static_cast<GLuint>(setting.index), value.data());
  return value;
}

template <GLenum Capability>
constexpr Setting enabled{Capability, [] { glEnable(Capability); }};

const Setting settings[] = {
    {GL_ALPHA_TEST, [] { glEnable(GL_ALPHA_TEST), glAlphaFunc(GL_NEVER, 0); }},
    {GL_BLEND, [] { glEnablei(GL_BLEND, 1), glBlendFunc(GL_ZERO, GL_ONE); }, 1},
    {GL_BLEND_DST_RGB, [] { glBlendFunci(1, GL_ZERO, GL_SRC_COLOR); }, 1},
    {GL_BLEND_EQUATION_RGB, [] { glBlendEquationi(1, GL_MAX); }, 1},
    {GL_VIEWPORT, [] { glViewportIndexedf(1, 1, 2, 3, 4); }, 1},
    {GL_VIEWPORT, [] { glViewportIndexedf(0, 0.5F, 2, 3, 4); }},
    {GL_DEPTH_RANGE, [] { glDepthRangeIndexed(1, 0.25, 0.5); }, 1},
    {GL_DEPTH_RANGE, [] { glDepthRange(0.25, 0.5); }},
    {GL_SCISSOR_TEST, [] { glEnablei(GL_SCISSOR_TEST, 0), glScissor(0, 0, 1, 1); }, 1},
    {GL_COLOR_WRITEMASK, [] { glColorMaski(1, 0, 1, 0, 1); }, 1},
    {GL_DEPTH_WRITEMASK, [] { glDepthMask(GL_FALSE); }},
    {GL_CLIP_ORIGIN, [] { glClipControl(GL_UPPER_LEFT, GL_ZERO_TO_ONE); }},
    {GL_PROVOKING_VERTEX, [] { glProvokingVertex(GL_FIRST_VERTEX_CONVENTION); }},
    {GL_LINE_WIDTH, [] { glLineWidth(4); }},
    {GL_POINT_SIZE, [] { glPointSize(4); }},
    {GL_POINT_SIZE_MIN, [] { glPointParameterf(GL_POINT_SIZE_MIN, 4); }},
    {GL_POLYGON_MODE, [] { glPolygonMode(GL_FRONT, GL_LINE); }},
    {GL_CLAMP_FRAGMENT_COLOR, [] { glClampColor(GL_CLAMP_FRAGMENT_COLOR, GL_TRUE); }},
    {GL_CLAMP_READ_COLOR, [] { glClampColor(GL_CLAMP_READ_COLOR, GL_TRUE); }},
    {GL_RED_SCALE, [] { glPixelTransferf(GL_RED_SCALE, 3); }},
    {GL_LINE_STIPPLE, [] { glEnable(GL_LINE_STIPPLE), glLineStipple(1, 0); }},
    {GL_POLYGON_STIPPLE,
     [] { glEnable(GL_POLYGON_STIPPLE), glPolygonStipple(std::array<GLubyte, 128>{}.data()); }},
    {GL_CLIP_PLANE0,
     [] {
       glEnable(GL_CLIP_PLANE0), glClipPlane(GL_CLIP_PLANE0, std::array{1.0, 0.0, 0.0, 0.0}.data());
     }},
    {GL_STENCIL_TEST, [] { glEnable(GL_STENCIL_TEST), glStencilFunc(GL_NEVER, 0, 0); }},
    {GL_ACTIVE_TEXTURE,
     [] {
       glTexEnvf(GL_TEXTURE_FILTER_CONTROL, GL_TEXTURE_LOD_BIAS, 2),
           glTexEnvi(GL_POINT_SPRITE, GL_COORD_REPLACE, 1);
     }},
    {GL_STENCIL_WRITEMASK, [] { glStencilMask(0x10); }},
    {GL_STENCIL_REF, [] { glStencilFunc(GL_NEVER, 7, 1); }},
    {GL_STENCIL_BACK_PASS_DEPTH_PASS, [] { glStencilOp(GL_ZERO, GL_ZERO, GL_INVERT); }},
    {GL_POLYGON_OFFSET_CLAMP_EXT,
     [] { glEnable(GL_POLYGON_OFFSET_FILL), glPolygonOffsetClampEXT(2, 9, 1e-6F); }},
    {GL_BLEND_COLOR, [] { glBlendColor(0.1F, 0.2F, 0.3F, 0.4F); }},
    {GL_SCISSOR_BOX, [] { glScissorIndexed(1, 1, 2, 3, 4); }, 1},
    {GL_MULTISAMPLE, [] { glDisable(GL_MULTISAMPLE); }},
    {GL_SAMPLE_MASK_VALUE, [] { glEnable(GL_SAMPLE_MASK), glSampleMaski(0, 2); }, 0},
    {GL_SAMPLE_COVERAGE, [] { glEnable(GL_SAMPLE_COVERAGE), glSampleCoverage(0, GL_FALSE); }},
    enabled<GL_DEPTH_CLAMP>,
    enabled<GL_LINE_SMOOTH>,
    enabled<GL_POLYGON_SMOOTH>,
    enabled<GL_RASTERIZER_DISCARD>,
    enabled<GL_PRIMITIVE_RESTART>,
    enabled<GL_SAMPLE_ALPHA_TO_COVERAGE>,
    enabled<GL_FRAMEBUFFER_SRGB>,
    enabled<GL_PROGRAM_POINT_SIZE>};

TEST(Guest, NoStateLeaksIntoOrOutOfADraw) {
  for (const Target target : {Target::glsl330, Target::arb}) {
    const gl::Context context = gl::Context::headless();
    const std::vector<Image::Pixel> expected = draw_everything(target);
    // Each is left as it is, so later draws face all of them together.
    for (const Setting& setting : settings) {
      setting.disturb();
      const std::array<GLdouble, 4> before = value_of(setting);
      ASSERT_EQ(draw_everything(target), expected) << std::hex << setting.name;
      EXPECT_EQ(value_of(setting), before) << std::hex << setting.name;
      EXPECT_EQ(glGetError(), GL_NO_ERROR) << std::hex << setting.name;
    }
  }
}

TEST(Guest, NorIntoOrOutOfOneWithSamplesAndStencils) {
  const gl::Context context = gl::Context::headless();
  const std::vector<Image::Pixel> expected = draw_with_full_state(context);
  for (const Setting& setting : settings) setting.disturb();
  std::vector<std::array<GLdouble, 4>> before;
  for (const Setting& setting : settings) before.push_back(value_of(setting));
  EXPECT_EQ(draw_with_full_state(context), expected);
  for (std::size_t i = 0; i < before.size(); ++i)
    EXPECT_EQ(value_of(settings[i]), before[i]) << std::hex << settings[i].name;
  EXPECT_EQ(glGetError(), GL_NO_ERROR);
}

TEST(Guest, TheUniformBlockOptionIsHonoured) {
  use_gl();
  Uniform<Array<Vec2, 2>> pair{"pair", {Vec2(1, 2), Vec2(3, 4)}};
  Uniform<Boolean> flag{"flag", true};
  const Program shader = fragment_shader([&] { return Vec4(pair[1], flag, exp2(pair[0].y())); });
  for (const Target target :
       {Target::glsl330, Target::glsl430, Target::glsl_es300, Target::spirv_gl}) {
    const gl::Pipeline pass(shader, target,
                            {.uniform_block = true, .placements = {{"uniforms", 3}}});
    EXPECT_TRUE(pass.fragment().layout().block.declared);
    const gl::RenderTarget result(1, 1);
    for (const bool is_set : {true, false}) {
      flag = is_set;
      pass.draw(result);
      EXPECT_THAT(result.read().at(0, 0), ElementsAre(3, 4, is_set, 4)) << target_name(target);
    }
  }
  const gl::Kernel kernel(compute_shader({1, 1, 1}, [](Ptr<Float> p, Float k) { *p = k; }),
                          Target::glsl430, {.uniform_block = true});
  const gl::Buffer<float> buffer(1);
  kernel.run(1, buffer, 7);
  EXPECT_THAT(buffer.read(), ElementsAre(7));
}

TEST(Guest, ATextureMayBePlacedAtAnyUnitOfTheContext) {
  use_gl();
  Image image(1, 1);
  image.at(0, 0) = {1, 2, 3, 4};
  const Texture2D map{"map", image};
  const Program shader = fragment_shader([&](Vec2 uv) { return texture(map, uv); });
  const auto at_unit = [&](int unit) {
    return gl::render(shader, 1, 1, Target::glsl330, {.placements = {{"map", unit}}});
  };
  EXPECT_EQ(at_unit(40).at(0, 0), image.at(0, 0));
  EXPECT_THAT(error_of([&] { at_unit(5000); }), testing::HasSubstr("texture units"));
}

TEST(Guest, AnEmptyBufferIsBoundWithAnElementThatNoKernelSees) {
  use_gl();
  const Program program = compute_shader({1, 1, 1}, [](Ptr<Float> empty, Ptr<Float> results) {
    empty[0] = 5;
    results[0] = empty[0] + 1;
    results[1] = Float(empty.size()) + 1;
  });
  const gl::Buffer<float> empty(0);
  const gl::Buffer<float> results(2);
  GLint size = 0;
  glGetNamedBufferParameteriv(empty.gl_name(), GL_BUFFER_SIZE, &size);
  EXPECT_EQ(size, 4);
  for (const Target target : {Target::glsl430, Target::spirv_gl}) {
    const gl::Kernel kernel(program, target);
    kernel.run(1, empty, results);
    EXPECT_THAT(results.read(), ElementsAre(1, 1));
    kernel.run(1, gl::Buffer<float>(2), results);
    EXPECT_THAT(results.read(), ElementsAre(6, 3));
  }
}

TEST(Guest, AMeshWithNoDataDraws) {
  use_gl();
  const Program vertex =
      vertex_shader([] { return Vec4(vertex_id() % 2 * 4 - 1, vertex_id() / 2 * 4 - 1, 0, 1); });
  const gl::RenderTarget result(1, 1);
  gl::Pipeline(vertex, fragment_shader([] { return Vec4(1); }))
      .draw(gl::Mesh().set_vertex_count(3), result,
            {.depth_test = false, .blend = gl::Blend::add, .instances = 3});
  EXPECT_THAT(result.read().at(0, 0), ElementsAre(3, 3, 3, 3));
}

TEST(Contexts, PassFromAThreadThatHasEnded) {
  const gl::Context context = std::async(std::launch::async, gl::Context::headless).get();
  context.make_current();
  EXPECT_THAT(gl::Buffer<float>(1).read(), ElementsAre(0));
}

TEST(Contexts, AreMadeWithGlewForEglAndPastAnOldDevice) {
  imitates_egl_build = true;
  old_contexts_to_imitate = 1;
  EXPECT_TRUE(gl::Context::headless().supports(Target::glsl330));
  EXPECT_EQ(old_contexts_to_imitate, 0);
  old_contexts_to_imitate = 100;
  EXPECT_THAT(error_of([] { std::ignore = gl::Context::headless(); }),
              testing::HasSubstr("OpenGL 3.3"));
  imitates_egl_build = false;
  old_contexts_to_imitate = 0;
}

}  // namespace
}  // namespace shale::test
