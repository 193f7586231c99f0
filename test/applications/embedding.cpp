// Shale inside a context that an application owns: what it leaves alone, and what it survives.
#include <GL/glew.h>
#define EGL_NO_X11
#include <EGL/egl.h>
#include <EGL/eglext.h>

#include <map>
#include <optional>
#include <set>

#include "applications/harness.hpp"
#include "shale/shale.hpp"

namespace shale::test {
namespace {

using testing::FloatNear;
using testing::IsEmpty;
using testing::IsSubsetOf;
using testing::Pointwise;

using State = std::map<std::string, std::array<double, 4>>;
constexpr GLuint slots = 4;

// clang-format off
#define NAMED(value) std::pair<std::string, GLenum>{#value, value}
const std::pair<std::string, GLenum> switches[] = {
    NAMED(GL_BLEND), NAMED(GL_CULL_FACE), NAMED(GL_DEPTH_TEST), NAMED(GL_SCISSOR_TEST),
    NAMED(GL_STENCIL_TEST), NAMED(GL_RASTERIZER_DISCARD), NAMED(GL_PRIMITIVE_RESTART),
    NAMED(GL_FRAMEBUFFER_SRGB), NAMED(GL_POLYGON_OFFSET_FILL), NAMED(GL_COLOR_LOGIC_OP)};
const std::pair<std::string, GLenum> pixel_stores[] = {
    NAMED(GL_PACK_ROW_LENGTH), NAMED(GL_PACK_SKIP_ROWS), NAMED(GL_PACK_SKIP_PIXELS),
    NAMED(GL_PACK_ALIGNMENT), NAMED(GL_UNPACK_ROW_LENGTH), NAMED(GL_UNPACK_SKIP_ROWS),
    NAMED(GL_UNPACK_SKIP_PIXELS), NAMED(GL_UNPACK_ALIGNMENT), NAMED(GL_UNPACK_IMAGE_HEIGHT),
    NAMED(GL_UNPACK_SKIP_IMAGES)};
const std::pair<std::string, GLenum> values[] = {
    NAMED(GL_CURRENT_PROGRAM), NAMED(GL_ACTIVE_TEXTURE), NAMED(GL_VERTEX_ARRAY_BINDING),
    NAMED(GL_ARRAY_BUFFER_BINDING), NAMED(GL_ELEMENT_ARRAY_BUFFER_BINDING),
    NAMED(GL_COPY_READ_BUFFER_BINDING), NAMED(GL_COPY_WRITE_BUFFER_BINDING),
    NAMED(GL_PIXEL_PACK_BUFFER_BINDING), NAMED(GL_PIXEL_UNPACK_BUFFER_BINDING),
    NAMED(GL_UNIFORM_BUFFER_BINDING), NAMED(GL_SHADER_STORAGE_BUFFER_BINDING),
    NAMED(GL_DRAW_FRAMEBUFFER_BINDING), NAMED(GL_READ_FRAMEBUFFER_BINDING),
    NAMED(GL_RENDERBUFFER_BINDING), NAMED(GL_DRAW_BUFFER0), NAMED(GL_READ_BUFFER),
    NAMED(GL_VIEWPORT), NAMED(GL_SCISSOR_BOX), NAMED(GL_COLOR_WRITEMASK), NAMED(GL_DEPTH_WRITEMASK),
    NAMED(GL_DEPTH_FUNC), NAMED(GL_DEPTH_RANGE), NAMED(GL_COLOR_CLEAR_VALUE),
    NAMED(GL_DEPTH_CLEAR_VALUE), NAMED(GL_CULL_FACE_MODE), NAMED(GL_FRONT_FACE),
    NAMED(GL_BLEND_SRC_RGB), NAMED(GL_BLEND_DST_RGB), NAMED(GL_BLEND_SRC_ALPHA),
    NAMED(GL_BLEND_DST_ALPHA), NAMED(GL_BLEND_EQUATION_RGB), NAMED(GL_BLEND_EQUATION_ALPHA),
    NAMED(GL_POLYGON_MODE), NAMED(GL_PROGRAM_POINT_SIZE), NAMED(GL_TEXTURE_CUBE_MAP_SEAMLESS)};
const std::pair<std::string, GLenum> compatibility_values[] = {
    NAMED(GL_VERTEX_PROGRAM_ARB), NAMED(GL_FRAGMENT_PROGRAM_ARB), NAMED(GL_POINT_SPRITE),
    NAMED(GL_CLAMP_FRAGMENT_COLOR), NAMED(GL_CLAMP_READ_COLOR)};
const std::pair<std::string, GLenum> unit_values[] = {
    NAMED(GL_TEXTURE_BINDING_1D), NAMED(GL_TEXTURE_BINDING_2D), NAMED(GL_TEXTURE_BINDING_3D),
    NAMED(GL_TEXTURE_BINDING_CUBE_MAP), NAMED(GL_SAMPLER_BINDING)};
const std::pair<std::string, GLenum> indexed_values[] = {
    NAMED(GL_UNIFORM_BUFFER_BINDING), NAMED(GL_SHADER_STORAGE_BUFFER_BINDING),
    NAMED(GL_SHADER_STORAGE_BUFFER_START), NAMED(GL_SHADER_STORAGE_BUFFER_SIZE),
    NAMED(GL_IMAGE_BINDING_NAME)};
#undef NAMED
// clang-format on

State read_state(bool core) {
  State state;
  const auto read = [&](const auto& table, const std::string& suffix = {}) {
    for (const auto& [name, value] : table) glGetDoublev(value, state[name + suffix].data());
  };
  read(switches);
  read(pixel_stores);
  read(values);
  for (GLuint slot = 0; slot < slots; ++slot) {
    const std::string suffix = ' ' + std::to_string(slot);
    glActiveTexture(GL_TEXTURE0 + slot);
    read(unit_values, suffix);
    GLint number = 0;
    for (const auto& [name, value] : indexed_values) {
      glGetIntegeri_v(value, slot, &number);
      state[name + suffix][0] = number;
    }
    glGetVertexAttribiv(slot, GL_VERTEX_ATTRIB_ARRAY_ENABLED, &number);
    state["attribute" + suffix][0] = number;
  }
  glActiveTexture(static_cast<GLenum>(state["GL_ACTIVE_TEXTURE"][0]));
  if (core) return state;
  read(compatibility_values);
  for (const GLenum stage : {GLenum{GL_VERTEX_PROGRAM_ARB}, GLenum{GL_FRAGMENT_PROGRAM_ARB}}) {
    GLint program = 0;
    glGetProgramivARB(stage, GL_PROGRAM_BINDING_ARB, &program);
    state["ARB programs"][stage == GL_VERTEX_PROGRAM_ARB ? 0 : 1] = program;
  }
  return state;
}

void bind_own_objects() {
  GLuint name = 0;
  glGenVertexArrays(1, &name);
  glBindVertexArray(name);
  glGenBuffers(1, &name);
  for (const int target : {GL_ARRAY_BUFFER, GL_ELEMENT_ARRAY_BUFFER, GL_COPY_READ_BUFFER,
                           GL_COPY_WRITE_BUFFER, GL_PIXEL_PACK_BUFFER, GL_PIXEL_UNPACK_BUFFER}) {
    glBindBuffer(static_cast<GLenum>(target), name);
  }
  glBufferData(GL_ARRAY_BUFFER, 1024, nullptr, GL_STATIC_DRAW);
  for (GLuint slot = 0; slot < slots; ++slot) {
    glBindBufferBase(GL_UNIFORM_BUFFER, slot, name);
    glBindBufferRange(GL_SHADER_STORAGE_BUFFER, slot, name, 256, 16);
  }
  for (GLuint slot = 0; slot < slots; ++slot) {
    glActiveTexture(GL_TEXTURE0 + slot);
    for (const int target : {GL_TEXTURE_1D, GL_TEXTURE_2D, GL_TEXTURE_3D, GL_TEXTURE_CUBE_MAP}) {
      glGenTextures(1, &name);
      glBindTexture(static_cast<GLenum>(target), name);
    }
    glGenSamplers(1, &name);  // wants mipmaps, so a texture without them reads as black
    glBindSampler(slot, name);
  }
  for (const int target : {GL_READ_FRAMEBUFFER, GL_DRAW_FRAMEBUFFER}) {
    glGenFramebuffers(1, &name);
    glBindFramebuffer(static_cast<GLenum>(target), name);
  }
  glGenRenderbuffers(1, &name);
  glBindRenderbuffer(GL_RENDERBUFFER, name);
  glRenderbufferStorage(GL_RENDERBUFFER, GL_RGBA8, 4, 4);
  glFramebufferRenderbuffer(GL_DRAW_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_RENDERBUFFER, name);
}

/// State that an engine might have left, each part of which would spoil a careless draw or upload.
void set_awkward_state() {
  for (const auto& [name, value] : switches) glEnable(value);
  for (const auto& [name, value] : pixel_stores) glPixelStorei(value, 8);
  glViewport(1, 2, 3, 4);
  glScissor(0, 0, 1, 1);
  glColorMask(GL_FALSE, GL_TRUE, GL_FALSE, GL_TRUE);
  glDepthMask(GL_FALSE);
  glDepthFunc(GL_GREATER);
  glDepthRange(1, 1);
  glClearColor(0.1F, 0.2F, 0.3F, 0.4F);
  glClearDepth(0);
  glCullFace(GL_FRONT_AND_BACK);
  glFrontFace(GL_CW);
  glBlendFuncSeparate(GL_ZERO, GL_SRC_COLOR, GL_DST_ALPHA, GL_ZERO);
  glBlendEquationSeparate(GL_FUNC_SUBTRACT, GL_MIN);
  glPolygonMode(GL_FRONT_AND_BACK, GL_LINE);
}

Image plain(Image::Pixel colour) {
  Image image(3, 3);
  std::fill_n(image.data(), 9, colour);
  return image;
}

struct Host {
  const char* name;
  Target target;
  bool core;

  friend void PrintTo(const Host& host, std::ostream* stream) { *stream << host.name; }
};

class Embedded : public testing::TestWithParam<Host> {
 protected:
  void SetUp() override {
    ASSERT_TRUE(eglInitialize(display_, nullptr, nullptr));
    eglBindAPI(EGL_OPENGL_API);
    const EGLint attributes[] = {EGL_CONTEXT_MAJOR_VERSION,
                                 4,
                                 EGL_CONTEXT_MINOR_VERSION,
                                 3,
                                 EGL_CONTEXT_OPENGL_PROFILE_MASK,
                                 GetParam().core ? EGL_CONTEXT_OPENGL_CORE_PROFILE_BIT
                                                 : EGL_CONTEXT_OPENGL_COMPATIBILITY_PROFILE_BIT,
                                 EGL_NONE};
    own_ = eglCreateContext(display_, EGL_NO_CONFIG_KHR, EGL_NO_CONTEXT, attributes);
    ASSERT_NE(own_, EGL_NO_CONTEXT);
    ASSERT_TRUE(eglMakeCurrent(display_, EGL_NO_SURFACE, EGL_NO_SURFACE, own_));
    glewInit();
    bind_own_objects();
    set_awkward_state();
    ASSERT_EQ(glGetError(), GL_NO_ERROR);
    EXPECT_THAT(changes_of([&] { context_ = gl::Context::current(); }), IsEmpty());
  }

  void TearDown() override {
    context_.reset();
    eglMakeCurrent(display_, EGL_NO_SURFACE, EGL_NO_SURFACE, EGL_NO_CONTEXT);
    eglDestroyContext(display_, own_);
  }

  static std::set<std::string> changes_of(const std::function<void()>& action) {
    const State before = read_state(GetParam().core);
    action();
    std::set<std::string> changes;
    if (const GLenum error = glGetError()) changes.insert("error " + std::to_string(error));
    for (const auto& [name, value] : read_state(GetParam().core)) {
      if (value != before.at(name)) changes.insert(name);
    }
    return changes;
  }

  /// All that binding `pipeline()` may change.
  static std::set<std::string> bound_state() {
    std::set<std::string> names{"GL_TEXTURE_BINDING_2D 0", "GL_TEXTURE_BINDING_CUBE_MAP 1",
                                "GL_SAMPLER_BINDING 0", "GL_SAMPLER_BINDING 1",
                                "GL_TEXTURE_CUBE_MAP_SEAMLESS"};
    if (GetParam().target != Target::arb) names.insert("GL_CURRENT_PROGRAM");
    if (GetParam().target == Target::arb) {
      names.insert({"ARB programs", "GL_VERTEX_PROGRAM_ARB", "GL_FRAGMENT_PROGRAM_ARB"});
    }
    return names;
  }

  [[nodiscard]] gl::Pipeline pipeline() const {
    return {vertex_shader([](Vec2 p) { return std::tuple{Vec4(p, 0, 1), p}; }),
            fragment_shader([&](Vec2 p) {
              const Vec4 first = texture(flat, p);
              return gain * (first + texture(cube, Vec3(p, 1)));
            }),
            GetParam().target};
  }

  Uniform<Float> gain{"gain", 2};
  Texture2D flat{"flat", plain({0.5, 0, 0.25, 1})};
  TextureCube cube{"cube", std::vector(6, plain({0, 1, 0.5, 0}))};

 private:
  EGLDisplay display_ = eglGetPlatformDisplay(EGL_PLATFORM_SURFACELESS_MESA, nullptr, nullptr);
  EGLContext own_ = EGL_NO_CONTEXT;
  std::optional<gl::Context> context_;
};

INSTANTIATE_TEST_SUITE_P(In, Embedded,
                         testing::Values(Host{"arb", Target::arb, false},
                                         Host{"glsl120", Target::glsl120, false},
                                         Host{"core_glsl330", Target::glsl330, true},
                                         Host{"core_spirv", Target::spirv_gl, true}),
                         [](const auto& instance) { return instance.param.name; });

TEST_P(Embedded, MakingReadingAndDestroyingObjectsChangesNothing) {
  const auto use_objects = [&] {
    const gl::Pipeline unused = pipeline();
    const gl::Buffer<float> buffer(std::vector<float>{1, 2, 3});
    buffer.view(1, 1).write({5});
    EXPECT_EQ(buffer.read(), (std::vector<float>{1, 5, 3}));
    gl::Mesh().add(buffer).set_indices({0, 1, 2});
    EXPECT_NE(gl::gl_name(flat), 0U);
    const gl::RenderTarget target(5, 3);
    target.clear({1, 2, 3, 4});
    EXPECT_EQ(target.read().at(4, 2), (Image::Pixel{1, 2, 3, 4}));
  };
  EXPECT_THAT(changes_of(use_objects), IsEmpty());
}

TEST_P(Embedded, BindChangesOnlyTheProgramAndItsTextures) {
  const gl::Pipeline made = pipeline();
  const std::set<std::string> changes = changes_of([&] { made.bind(); });
  EXPECT_THAT(changes, IsSubsetOf(bound_state()));
  EXPECT_TRUE(changes.contains("GL_CURRENT_PROGRAM") || changes.contains("ARB programs"));

  flat.update(Image(7, 2));
  gain = 3;
  EXPECT_THAT(changes_of([&] { made.bind(); }), IsSubsetOf(bound_state()));
  EXPECT_THAT(changes_of([&] { made.unbind(); }), IsSubsetOf(bound_state()));
}

TEST_P(Embedded, DrawIsRightAndChangesNoMoreThanBind) {
  const gl::Pipeline made = pipeline();
  gl::Mesh mesh;
  mesh.add(std::vector<float>{-1, -1, 3, -1, -1, 3}).set_indices({0, 1, 2});
  const gl::RenderTarget target(8, 8);
  target.clear({1, 1, 1, 1});
  const gl::DrawState state{.cull_back_faces = true, .blend = gl::Blend::add};
  EXPECT_THAT(changes_of([&] { made.draw(mesh, target, state); }), IsSubsetOf(bound_state()));
  EXPECT_THAT(target.read().at(5, 6), Pointwise(FloatNear(1e-4F), Image::Pixel{2, 3, 2.5, 3}));
  EXPECT_THAT(changes_of([&] { made.draw(mesh, state); }), IsSubsetOf(bound_state()));
}

TEST_P(Embedded, AKernelChangesOnlyTheProgramAndItsBuffers) {
  const auto run = [] {
    const gl::Buffer<float> numbers(std::vector<float>{1, 2});
    gl::Kernel(compute_shader({2, 1, 1}, [](Ptr<Float> x) {
      x[global_id().x()] *= 3;
    })).run(2, numbers);
    EXPECT_EQ(numbers.read(), (std::vector<float>{3, 6}));
  };
  EXPECT_THAT(changes_of(run),
              IsSubsetOf({"GL_CURRENT_PROGRAM", "GL_SHADER_STORAGE_BUFFER_BINDING",
                          "GL_SHADER_STORAGE_BUFFER_BINDING 0", "GL_SHADER_STORAGE_BUFFER_START 0",
                          "GL_SHADER_STORAGE_BUFFER_SIZE 0"}));
}

TEST(EmbeddingExample, DrawsTheSameOnEveryTarget) {
  const VirtualDisplay display;
  const auto draw = [](Target target) {
    return picture_from("embedding", {"--size", "96x60", "--target", target_name(target)});
  };
  const Image reference = draw(Target::glsl330);
  // The application's backdrop, then a red knot and a blue one from one pipeline.
  EXPECT_NEAR(reference.at(48, 58)[2], 0.28 * std::exp(-0.6 * 0.95 * 0.95), 0.01);
  int red = 0, blue = 0;
  for (int y = 0; y < 60; ++y) {
    for (int x = 0; x < 32; ++x) {
      red += reference.at(x, y)[0] > reference.at(x, y)[2] + 0.2F ? 1 : 0;
      blue += reference.at(95 - x, y)[2] > reference.at(95 - x, y)[0] + 0.2F ? 1 : 0;
    }
  }
  EXPECT_GT(red, 100);
  EXPECT_GT(blue, 100);
  for (const Target target : drawable_targets) {
    if (target == Target::glsl330) continue;
    EXPECT_LT(share_differing(draw(target), reference, 0.02F), 0.002) << target_name(target);
  }
}

TEST(EmbeddingExample, SaysWhenThereIsNoDisplay) {
  const ScopedVariable none("DISPLAY", "");
  const Outcome outcome = run_command(example("embedding", {}));
  EXPECT_EQ(outcome.status, 1);
  EXPECT_THAT(outcome.output, testing::HasSubstr("cannot open a window"));
}

}  // namespace
}  // namespace shale::test
