// Contexts, meshes, render targets and pipelines.
#define GL_GLEXT_PROTOTYPES
#include <GL/glcorearb.h>

#include "checks.hpp"
#include "files.hpp"

namespace released {

class Drawing : public WithContext {
 protected:
  /// Anticlockwise, and covers the picture.
  const vector<float> corners{-1, -1, 3, -1, -1, 3};
  const gl::Mesh triangle = gl::Mesh().add(corners);
  const Program placed = vertex_shader([](Vec2 p) { return Vec4(p, 0, 1); });
  Uniform<Vec4> paint{"paint", Vec4(1, 2, 3, 0.25)};
  const Program painted = fragment_shader([&] { return Vec4(paint); });
  const gl::RenderTarget picture{4, 4};

  [[nodiscard]] Image::Pixel pixel(int x = 1, int y = 1) const { return picture.read().at(x, y); }
};

TEST_F(Drawing, InterpolatesVaryingsToSeveralColours) {
  struct Corner {
    float position[2], shade;
  };
  gl::Mesh quad{gl::Primitive::triangles};
  quad.add(vector<Corner>{{{-1, -1}, 0}, {{1, -1}, 8}, {{1, 1}, 8}, {{-1, 1}, 0}})
      .set_indices({0, 1, 2, 0, 2, 3});
  const Program vertex =
      vertex_shader([](Vec2 p, Float shade) { return tuple{Vec4(p, 0, 1), shade, p}; });
  const Program fragment =
      fragment_shader([&](Float shade) { return tuple{Vec4(shade), 2 * paint}; });
  for (const Target target : drawing_targets) {
    ASSERT_TRUE(context.supports(target));
    const gl::RenderTarget both{4, 2, 2};
    const gl::Pipeline pipeline{vertex, fragment, target};
    pipeline.draw(quad, both);
    EXPECT_TRUE(both.width() == 4 && both.height() == 2 && pipeline.fragment().target() == target);
    EXPECT_TRUE(holds(both.read().at(2, 1), {5, 5, 5, 5})) << target_name(target);
    EXPECT_TRUE(holds(both.read(1).at(0, 0), {2, 4, 6, 0.5})) << target_name(target);
  }
}

TEST_F(Drawing, TestsDepthBlendsAndCulls) {
  const gl::Pipeline pipeline{placed, painted};
  picture.clear({4, 4, 4, 1}, 0.25F);
  pipeline.draw(triangle, picture);
  EXPECT_TRUE(holds(pixel(), {4, 4, 4, 1}));
  pipeline.draw(triangle, picture, {.depth_test = false, .blend = gl::Blend::alpha});
  EXPECT_FLOAT_EQ(pixel()[0], 3.25F);
  pipeline.draw(triangle, picture, {.depth_test = false, .blend = gl::Blend::none});
  paint = Vec4(1);
  gl::Pipeline(painted).draw(picture, gl::Blend::add);
  EXPECT_TRUE(holds(pixel(), {2, 3, 4, 1.25}));

  picture.clear();
  const gl::DrawState culling{.cull_back_faces = true};
  pipeline.draw(gl::Mesh().add(corners).set_indices({2, 1, 0}), picture, culling);
  EXPECT_TRUE(holds(pixel(), {0, 0, 0, 0}));
  pipeline.draw(triangle, picture, culling);
  EXPECT_TRUE(holds(pixel(), {1, 1, 1, 1}));
}

TEST_F(Drawing, LeavesColourAndDepthForLaterPasses) {
  const Texture2D canvas{"canvas", Image(1, 1)};
  canvas.update(Image(2, 2));
  const gl::RenderTarget first{vector{canvas}};
  const Program sunken = fragment_shader([] {
    set_frag_depth(0.75);
    return Vec4(Float(front_facing()), frag_coord().z(), 0, 1);
  });
  gl::Pipeline(placed, sunken).draw(triangle, first);
  const Program second = fragment_shader([&](Vec2 uv) {
    return Vec4(texture(first.colour(), uv).rg(), texture(first.depth(), Vec3(uv, 0.7)),
                texture(first.depth(), Vec3(uv, 0.8)));
  });
  EXPECT_TRUE(holds(gl::render(second, 1, 1).at(0, 0), {1, 0.5, 1, 0}));
  EXPECT_TRUE(holds(canvas.image().at(1, 1), {1, 0.5, 0, 1}));
}

TEST_F(Drawing, DrawsInstancesOfPoints) {
  const Program vertex = vertex_shader([](Float y, Float x) {
    set_point_size(2);
    return tuple{Vec4(x, y, 0, 1), IVec2(vertex_id(), instance_id()), Flat(x)};
  });
  const Program fragment =
      fragment_shader([](IVec2 ids, Flat<Float> x) { return Vec4(ids, x, point_coord().x()); });
  gl::Mesh points{gl::Primitive::points};
  points.add(gl::Buffer<float>{vector<float>{-0.5, 0.5}}, gl::Rate::per_vertex)
      .add(vector<float>{-0.5, 0.5}, gl::Rate::per_instance);
  for (const Target target : integer_targets) {
    picture.clear();
    gl::Pipeline(vertex, fragment, target).draw(points, picture, {.instances = 2});
    EXPECT_TRUE(holds(pixel(0, 3), {1, 0, -0.5, 0.25})) << target_name(target);
    EXPECT_TRUE(holds(pixel(3, 0), {0, 1, 0.5, 0.75})) << target_name(target);
  }
}

TEST_F(Drawing, DrawsLinesAndStrips) {
  const gl::Pipeline pipeline{placed, painted};
  pipeline.draw(gl::Mesh(gl::Primitive::lines).add(vector<float>{-1, 0.25, 1, 0.25}), picture);
  EXPECT_TRUE(pixel(1, 2)[0] == 1 && pixel(1, 1)[0] == 0);
  gl::Mesh strip{gl::Primitive::triangle_strip};
  strip.add(vector<float>{-1, -1, 1, -1, -1, 1, 1, 1}).set_vertex_count(3);
  pipeline.draw(strip, picture);
  EXPECT_TRUE(pixel(0, 0)[0] == 1 && pixel(3, 3)[0] == 0);
  pipeline.draw(strip.set_vertex_count(4), picture);
  EXPECT_EQ(pixel(3, 3)[0], 1);
}

TEST_F(Drawing, ServesTheApplicationsOwnCalls) {
  const gl::Context adopted = gl::Context::current();
  EXPECT_EQ(adopted.renderer(), context.renderer());
  EXPECT_NE(adopted.renderer(), "");
  const gl::RenderTarget screen{1, 1};
  const gl::Buffer<float> buffer{corners};
  const Program printing = fragment_shader([&] {
    debug_print("drawn");
    return Vec4(paint);
  });
  const gl::Pipeline pipeline{placed, printing, Target::glsl430};
  int prints = 0;
  const MessageHandler previous = set_print_handler([&](const string& /*line*/) { ++prints; });

  const auto on_screen = [] {
    Image::Pixel drawn{};
    glReadPixels(0, 0, 1, 1, GL_RGBA, GL_FLOAT, drawn.data());
    return drawn;
  };
  GLuint framebuffer = 0, vertex_array = 0;
  glGenFramebuffers(1, &framebuffer);
  glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
  glFramebufferTexture2D(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D,
                         gl::gl_name(screen.colour()), 0);
  glViewport(0, 0, 1, 1);
  glGenVertexArrays(1, &vertex_array);
  glBindVertexArray(vertex_array);
  glBindBuffer(GL_ARRAY_BUFFER, buffer.gl_name());
  const auto location = static_cast<GLuint>(pipeline.vertex().layout().inputs.at(0).location);
  glVertexAttribPointer(location, 2, GL_FLOAT, GL_FALSE, 0, nullptr);
  glEnableVertexAttribArray(location);
  pipeline.bind();
  glDrawArrays(GL_TRIANGLES, 0, 3);
  pipeline.flush_prints();
  adopted.finish();
  EXPECT_TRUE(holds(on_screen(), {1, 2, 3, 0.25}));
  EXPECT_EQ(prints, 1);

  paint = Vec4(5);
  pipeline.draw(gl::Mesh().add(buffer));
  EXPECT_TRUE(holds(on_screen(), {5, 5, 5, 5}));
  pipeline.unbind();
  GLint selected = -1;
  glGetIntegerv(GL_CURRENT_PROGRAM, &selected);
  EXPECT_EQ(selected, 0);
  set_print_handler(previous);
}

TEST_F(Drawing, UploadsOnlyWhatHasChanged) {
  const Texture2D map{"map", counting_image(1, 1, 1)};
  const Program shader = fragment_shader([&](Vec2 uv) { return paint * texture(map, uv); });
  const gl::Pipeline pipeline{shader}, again{shader};
  pipeline.draw(picture);
  const gl::Context::Statistics before = context.statistics();
  EXPECT_TRUE(before.programs_compiled == 1 && before.programs_reused == 1);
  pipeline.draw(picture);
  EXPECT_EQ(context.statistics().uniform_uploads, before.uniform_uploads);
  EXPECT_EQ(context.statistics().texture_uploads, before.texture_uploads);
  paint = Vec4(2);
  map.update(counting_image(1, 1, 3));
  pipeline.draw(picture);
  EXPECT_GT(context.statistics().uniform_uploads, before.uniform_uploads);
  EXPECT_GT(context.statistics().texture_uploads, before.texture_uploads);
  EXPECT_TRUE(holds(pixel(), {6, 0, 0, 2}));
}

TEST_F(Drawing, CachesProgramsInMemoryAndOnDisk) {
  context.set_cache_directory(fresh_folder());
  gl::Pipeline(painted).draw(picture);
  const size_t with_cached = context.statistics().live_objects;
  context.set_cache_capacity(0);
  EXPECT_LT(context.statistics().live_objects, with_cached);
  gl::Pipeline(painted).draw(picture, gl::Blend::add);
  GLint binary_formats = 0;
  glGetIntegerv(GL_NUM_PROGRAM_BINARY_FORMATS, &binary_formats);
  EXPECT_EQ(context.statistics().programs_read_from_disk, binary_formats > 0 ? 1U : 0U);
  EXPECT_TRUE(holds(pixel(), {2, 4, 6, 0.5}));
}

TEST_F(Drawing, SwitchesBetweenContexts) {
  const gl::Context other = gl::Context::headless();
  context.make_current();
  gl::Pipeline(painted).draw(picture);
  EXPECT_TRUE(holds(pixel(), {1, 2, 3, 0.25}));
  EXPECT_EQ(other.statistics().programs_compiled, 0U);
}

}  // namespace released
