// Pipelines, and the driver's refusals.

#include "runtime/gl/upload.hpp"
#include "support/common.hpp"

namespace shale::test {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;

Program flat_colour(float red) {
  return fragment_shader([=] { return Vec4(red, 0, 0, 1); });
}

TEST(Drawing, TheNearerTriangleWinsOnEveryTarget) {
  use_gl();
  const Program vertex = vertex_shader(
      [](const Vec3& p, const Float& shade) { return std::tuple{Vec4(p, 1), shade}; });
  const Program fragment = fragment_shader([](const Float& shade) { return Vec4(shade); });
  gl::Mesh mesh;
  mesh.add(std::vector<float>{-1, -1, 0, 3, -1, 0, -1, 3, 0, -1, -1, 0.5, 3, -1, 0.5, -1, 3, 0.5})
      .add(std::vector<float>{2, 2, 2, 5, 5, 5});
  for (const Target target : drawable_targets) {
    const gl::RenderTarget result(2, 2);
    gl::Pipeline(vertex, fragment, target).draw(mesh.set_indices({0, 1, 2, 3, 4, 5}), result);
    EXPECT_FLOAT_EQ(result.read().at(1, 1)[0], 2) << target_name(target);
    EXPECT_FLOAT_EQ(result.depth().image().at(0, 0)[0], 0.5);
  }
  const gl::Pipeline pipeline(vertex, fragment);
  const gl::RenderTarget result(2, 2);
  EXPECT_THAT(error_of([&] { pipeline.draw(mesh.set_indices({0, 1, 6}), result); }),
              HasSubstr("index 6, but only 6 vertices"));
  EXPECT_THAT(error_of([&] { pipeline.draw(gl::Mesh().add(std::vector<float>(9)), result); }),
              HasSubstr("nothing for input 1"));
  const gl::Pipeline feedback(
      fragment_shader([&](const Vec2& uv) { return texture(result.colour(), uv); }));
  EXPECT_THAT(error_of([&] { feedback.draw(result); }), HasSubstr("both read and write"));
}

TEST(Drawing, JumpsOutOfNestedLoopsAgreeWithTheInterpreter) {
  use_gl();
  const Program shader = fragment_shader([] {
    const IVec2 at(frag_coord());
    Float sum;
    SH_FOR (Int i = 0, i < 3, ++i) {
      SH_FOR (Int j = 0, j < 3, ++j) {
        SH_IF (i * 3 + j == at.x()) SH_RETURN(Vec4(sum, i, j, 1));
        SH_IF (j == at.y())
          SH_BREAK;
        else SH_IF (i + j == 4)
          discard();
        sum += Float(j + 1);
      }
      SH_IF (i == at.y()) SH_CONTINUE;
      sum *= 2;
    }
    return Vec4(sum, 0, 0, 2);
  });
  const Image expected = cpu::render(shader, 10, 4);
  for (const Target target : drawable_targets) {
    for (const int level : {0, 2}) {
      const Image drawn = gl::render(shader, 10, 4, target, {.level = level});
      EXPECT_TRUE(std::equal(drawn.data(), drawn.data() + 40, expected.data()))
          << target_name(target) << " at level " << level;
    }
  }
}

TEST(Drawing, UniformsAreUploadedOnlyWhenTheyChange) {
  const gl::Context& context = use_gl();
  Uniform<Float> a{"a", 1};
  const Uniform<Float> b{"b", 2};
  const gl::Pipeline pipeline(fragment_shader([&] { return Vec4(a, b, 0, 1); }));
  const auto uploads = [&] {
    const std::size_t before = context.statistics().uniform_uploads;
    pipeline.bind();
    return context.statistics().uniform_uploads - before;
  };
  EXPECT_EQ(uploads(), 2);
  EXPECT_EQ(uploads(), 0);
  a = 3;
  EXPECT_EQ(uploads(), 1);
}

TEST(Drawing, UniformOnlyWorkIsLiftedAndFollowsItsSources) {
  use_gl();
  for (const Target target : drawable_targets) {
    Uniform<Vec3> light{"light", Vec3(0, 3, 4)};
    const Program shader =
        fragment_shader([&](const Vec2& uv) { return Vec4(normalize(light) * uv.x(), 1); });
    const gl::Pipeline pipeline(shader, target);
    ASSERT_EQ(pipeline.fragment().layout().uniforms.size(), 1);
    EXPECT_EQ(pipeline.fragment().layout().uniforms[0].name, "derived0");
    EXPECT_EQ(compile(shader, target).layout().uniforms[0].name, "light");
    const gl::RenderTarget result(1, 1);
    pipeline.draw(result);
    EXPECT_FLOAT_EQ(result.read().at(0, 0)[2], 0.4F);
    light.z() = 0;
    pipeline.draw(result);
    EXPECT_THAT(result.read().at(0, 0), ElementsAre(0, 0.5, 0, 1));
  }
}

TEST(Drawing, WorkThatCostsLessThanAUniformIsNotLifted) {
  use_gl();
  const Uniform<Vec4> k{"k", Vec4(0.25)};
  const gl::Pipeline pipeline(
      fragment_shader([&](const Vec2& uv) { return k * uv.x() + (1 - k) * sin(k.x()); }));
  const gl::Pipeline cheap(fragment_shader([&](const Vec2& uv) { return k * uv.x() * (1 - k); }));
  EXPECT_EQ(pipeline.fragment().layout().uniforms.size(), 2);
  EXPECT_EQ(cheap.fragment().layout().uniforms.size(), 1);
}

TEST(Drawing, PackingFitsThirtyFloatsInArbsSlots) {
  use_gl();
  const Program vertex = vertex_shader([](const Float& x) {
    for (int i = 0; i < 10; ++i) output("v" + std::to_string(i), Vec3(1, 2, 3) * x + i);
    return Vec4(0, 0, 0, 1);
  });
  const Program fragment = fragment_shader([] {
    Vec3 sum;
    for (int i = 0; i < 10; ++i) sum += input<Vec3>("") * i;
    return Vec4(sum, 1);
  });
  const gl::RenderTarget result(1, 1);
  gl::Pipeline(vertex, fragment, Target::arb)
      .draw(gl::Mesh(gl::Primitive::points).add(std::vector<float>{1}), result);
  EXPECT_THAT(result.read().at(0, 0), ElementsAre(330, 375, 420, 1));
  EXPECT_THAT(error_of([&] {
                gl::Pipeline(vertex, fragment, Target::arb, {.disabled = {"varying-packing"}});
              }),
              HasSubstr("8 slots"));
}

TEST(Drawing, AUniformThatTheDriverDropsDisturbsNothing) {
  use_gl();
  Image image(1, 1);
  image.at(0, 0) = {0.25, 0, 0, 0};
  const Texture2D map{"map", image};
  const Uniform<Int> mode{"mode", 5};
  const Program shader = fragment_shader([&](const Vec2& uv) {
    const Int i(uv.x() * 4);
    return texture(map, uv) + Float(((i ^ mode) ^ mode) - i);
  });
  while (glGetError() != GL_NO_ERROR) continue;
  EXPECT_EQ(gl::render(shader, 1, 1, Target::spirv_gl).at(0, 0)[0], 0.25);
  EXPECT_EQ(glGetError(), GL_NO_ERROR);
}

TEST(Drawing, LiftingDoesNotChangeUnsignedArithmeticOnOldTargets) {
  use_gl();
  const Uniform<UInt> a{"A0", 1};
  const Uniform<UInt> b{"b", 2};
  const Program shader =
      fragment_shader([&](const Vec2& uv) { return Vec4(UInt(uv.x() * 31) + (a - b)); });
  for (const Target target : drawable_targets)
    EXPECT_EQ(gl::render(shader, 1, 1, target).at(0, 0)[0], 14);
  EXPECT_NE(compile(shader, Target::arb).layout().uniforms[0].identifier, "A0");
}

TEST(Drawing, WhatGlLeavesUndefinedIsAnError) {
  use_gl();
  const gl::RenderTarget result(1, 1);
  const Program no_alpha = fragment_shader([] { return Vec3(1); });
  EXPECT_THAT(error_of([&] { gl::Pipeline(no_alpha).draw(result, gl::Blend::alpha); }),
              HasSubstr("needs an alpha"));
  const gl::Pipeline pipeline(vertex_shader([](const Float& x) { return Vec4(x); }), no_alpha);
  EXPECT_THAT(error_of([&] {
                pipeline.draw(gl::Mesh().add(gl::Buffer<float>(2000).view(0, 3, 600)), result);
              }),
              HasSubstr("2048 bytes apart"));
}

TEST(Drawing, MisuseNamesTheCallersLine) {
  use_gl();
  const gl::Buffer<float> buffer(2);
  const Program position = vertex_shader([] { return Vec4(); });
  const Program nothing = compute_shader({1, 1, 1}, [] {});
  const auto expect_here = [](const std::function<void()>& misuse, CallSite site = {}) {
    EXPECT_THAT(error_of(misuse),
                testing::StartsWith(site.file + (':' + std::to_string(site.line)) + ": "));
  };
  expect_here([&] { gl::Pipeline(position, fragment_shader(keep<Vec4>())); });
  expect_here([&] { gl::Pipeline(position, flat_colour(1)).draw(gl::RenderTarget(1, 1)); });
  expect_here([&] { gl::render(flat_colour(1), -1, 1); });
  expect_here([&] { gl::Kernel(nothing).run(1, buffer); });
  expect_here([&] { buffer.write({1}); });
  expect_here([&] { gl::map<float>(position, buffer); });
}

TEST(Drawing, CrossedVaryingsWarn) {
  const Program vertex = vertex_shader([] {
    output("normal", Vec3());
    output("colour", Vec3());
    return Vec4();
  });
  std::string warnings;
  const MessageHandler before =
      set_warning_handler([&](const std::string& text) { warnings += text; });
  compile(vertex, fragment_shader([] { return Vec4(input<Vec3>("normal"), 1); }), Target::glsl330);
  EXPECT_EQ(warnings, "");
  compile(vertex, fragment_shader([] { return Vec4(input<Vec3>("colour"), 1); }), Target::glsl330);
  set_warning_handler(before);
  EXPECT_THAT(warnings, HasSubstr("\"colour\" is fed by the vertex shader's output \"normal\""));
}

TEST(Refusals, CarryTheLogAndTheOffendingLine) {
  use_gl();
  EXPECT_THAT(error_of([] {
                gl::detail::compile_text(GL_FRAGMENT_SHADER,
                                         "#version 330\nvoid main() {\n  nonsense = 1;\n}\n");
              }),
              AllOf(HasSubstr("error"), HasSubstr("Line 3 of the shader:   nonsense = 1;")));
  EXPECT_THAT(error_of([] {
                gl::detail::load_arb_text(GL_FRAGMENT_PROGRAM_ARB, "!!ARBfp1.0\nFROB r0;\nEND\n");
              }),
              HasSubstr("Line 2 of the shader: FROB r0;"));
  const Uniform<Array<Vec4, 20'000>> huge{"huge"};
  EXPECT_THAT(error_of([&] {
                gl::render(fragment_shader([&](const Vec2& uv) { return huge[Int(uv.x())]; }), 1,
                           1);
              }),
              HasSubstr("80000 uniform components, and the limit"));
  const Program vertex = vertex_shader([](const Vec4& p) {
    Array<Vec4, 60> many;
    for (int i = 0; i < many.size(); ++i) many[i] = sin(p * i);
    return std::tuple{p, many};
  });
  const Program fragment =
      fragment_shader([](const Array<Vec4, 60>& many) { return many[Int(frag_coord().x())]; });
  EXPECT_THAT(error_of([&] { gl::Pipeline(vertex, fragment); }),
              HasSubstr("the driver refused to link"));
  EXPECT_THAT(
      error_of([&] { gl::render(fragment_shader([&] { return huge[5]; }), 1, 1, Target::arb); }),
      HasSubstr("parameters, and the driver's limit is"));
  EXPECT_THAT(error_of([] { gl::render(flat_colour(1), 1, 1, Target::spirv_vulkan); }),
              HasSubstr("use spirv_gl"));
}

TEST(Refusals, AnArbProgramThatIsTooLongIsNotUploaded) {
  use_gl();
  GLint limit = 0;
  glGetProgramivARB(GL_FRAGMENT_PROGRAM_ARB, GL_MAX_PROGRAM_INSTRUCTIONS_ARB, &limit);
  const Program lengthy = fragment_shader([&](const Vec2& uv) {
    Vec4 x(uv, uv + 1);
    for (int sines = 0; sines <= limit; sines += 4) x = sin(x);  // SIN takes one lane
    return x;
  });
  EXPECT_THAT(error_of([&] { gl::render(lengthy, 1, 1, Target::arb, {.level = 0}); }),
              HasSubstr("instructions, and the driver's limit is " + std::to_string(limit)));
}

TEST(Refusals, WithNoDriverTheErrorNamesAPackage) {
  GTEST_FLAG_SET(death_test_style, "threadsafe");
  const ScopedVariable no_drivers("__EGL_VENDOR_LIBRARY_FILENAMES", "/nonexistent");
  EXPECT_EXIT(
      (std::fputs(error_of([] { (void)gl::Context::headless(); }).c_str(), stderr), _exit(3)),
      testing::ExitedWithCode(3), "libegl-mesa0");
}

TEST(Contexts, AnObjectOutlivesItsContextSafely) {
  use_gl();
  std::optional<gl::Buffer<float>> orphan;
  {
    const gl::Context inner = gl::Context::headless();
    orphan.emplace(std::vector<float>{1});
  }
  EXPECT_THAT(error_of([&] { (void)orphan->read(); }), HasSubstr("has been destroyed"));
  EXPECT_EQ(gl::render(flat_colour(3), 1, 1).at(0, 0)[0], 3);
}

TEST(Images, PngRoundTripsAndBadFilesAreNamed) {
  const TemporaryFolder folder;
  Image image(3, 2);
  image.at(2, 0) = {1, 0.2F, 7, NAN};
  image.save(folder / "a.png");
  EXPECT_THAT(Image::load(folder / "a.png").at(2, 0), ElementsAre(1, 0.2F, 1, 0));
  write_text(folder / "cut.png", read_text(folder / "a.png").substr(0, 45));
  EXPECT_THAT(error_of([&] { Image::load(folder / "cut.png"); }),
              HasSubstr("cut.png\" as an image"));
  EXPECT_THAT(error_of([&] { image.save(folder / "a.JPG"); }), HasSubstr("saved as PNG"));
  EXPECT_THAT(error_of([&] { image.save(folder / "no/a.png"); }), HasSubstr("No such file"));
}

}  // namespace
}  // namespace shale::test
