// Packed vertices, indices, ranges, and buffers that change or are the application's.
#include <GL/glew.h>

#include "support/common.hpp"

namespace shale::test {
namespace {

using gl::Encoding;
using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;

/// The sum of what a vertex shader with one input makes of each point of a mesh.
template <class Input = Vec4>
Image::Pixel sum_of_points(const gl::Mesh& mesh, Target target = Target::glsl330) {
  const gl::RenderTarget result(1, 1);
  const gl::Pipeline pipeline(vertex_shader([](Input v) {
                                if constexpr (std::is_same_v<Input, Mat2>) {
                                  return std::tuple{Vec4(0, 0, 0, 1), Vec4(v[0], v[1])};
                                } else {
                                  return std::tuple{Vec4(0, 0, 0, 1), Vec4(v)};
                                }
                              }),
                              fragment_shader([](Vec4 v) { return v; }), target);
  pipeline.draw(mesh, result, {.depth_test = false, .blend = gl::Blend::add});
  pipeline.unbind();
  return result.read().at(0, 0);
}

gl::Mesh point_mesh() { return gl::Mesh(gl::Primitive::points); }

template <class T>
gl::Mesh packed_point(const std::vector<T>& numbers, Encoding encoding, int components = 4) {
  return point_mesh().add_packed(numbers, {{encoding, components}});
}

TEST(Meshes, DecodeEveryEncodingOnEveryTarget) {
  use_gl();
  const std::vector<std::uint8_t> bytes{0, 255, 127, 129};
  const std::vector<std::uint16_t> shorts{0, 65535, 32767, 32769};
  const std::vector<std::uint32_t> word{1023U << 10 | 511U << 20 | 1U << 30};
  const std::pair<gl::Mesh, Image::Pixel> cases[] = {
      {packed_point(bytes, Encoding::u8), {0, 255, 127, 129}},
      {packed_point(bytes, Encoding::i8), {0, -1, 127, -127}},
      {packed_point(bytes, Encoding::unorm8), {0, 1, 127 / 255.F, 129 / 255.F}},
      {packed_point(bytes, Encoding::snorm8), {0, -1 / 127.F, 1, -1}},
      {packed_point(shorts, Encoding::u16), {0, 65535, 32767, 32769}},
      {packed_point(shorts, Encoding::i16), {0, -1, 32767, -32767}},
      {packed_point(shorts, Encoding::unorm16), {0, 1, 32767 / 65535.F, 32769 / 65535.F}},
      {packed_point(shorts, Encoding::snorm16), {0, -1 / 32767.F, 1, -1}},
      {packed_point<std::uint16_t>({0x3800, 0xC000}, Encoding::f16, 2), {0.5F, -2, 0, 1}},
      {packed_point<std::int32_t>({-7}, Encoding::i32, 1), {-7, 0, 0, 1}},
      {packed_point(word, Encoding::unorm10_10_10_2), {0, 1, 511 / 1023.F, 1 / 3.F}},
      {packed_point(word, Encoding::snorm10_10_10_2), {0, -1 / 511.F, 1, 1}}};
  for (const Target target : drawable_targets) {
    for (const auto& [mesh, expected] : cases) {
      EXPECT_THAT(sum_of_points(mesh, target), testing::Pointwise(testing::FloatEq(), expected))
          << target_name(target);
    }
    EXPECT_THAT(sum_of_points<IVec4>(cases[1].first, target), ElementsAre(0, -1, 127, -127));
    EXPECT_THAT(sum_of_points<Mat2>(cases[4].first, target), ElementsAre(0, 65535, 32767, 32769));
  }
}

TEST(Meshes, ReadTheFieldsOfAStruct) {
  use_gl();
  struct Vertex {
    std::uint16_t unused, size;
    std::uint8_t colour[2];
  };
  const gl::Mesh mesh =
      point_mesh().add_packed(std::vector<Vertex>{{9, 2, {255, 0}}, {9, 3, {255, 255}}},
                              {{Encoding::unorm8, 2, offsetof(Vertex, colour)},
                               {Encoding::u16, 1, offsetof(Vertex, size)}});
  const gl::RenderTarget result(1, 1);
  gl::Pipeline(
      vertex_shader([](Vec2 c, UInt n) { return std::tuple{Vec4(0, 0, 0, 1), Vec4(c, n, 1)}; }),
      fragment_shader([](Vec4 v) { return v; }))
      .draw(mesh, result, {.depth_test = false, .blend = gl::Blend::add});
  EXPECT_THAT(result.read().at(0, 0), ElementsAre(2, 1, 5, 2));

  const auto refusal = [](const gl::VertexField& field) {
    return error_of([&] { point_mesh().add_packed(std::vector<Vertex>(1), {field}); });
  };
  EXPECT_THAT(refusal({Encoding::u16, 2, 4}),
              AllOf(HasSubstr("meshes.cpp:"), HasSubstr("8 bytes, but a vertex has only 6")));
  EXPECT_THAT(refusal({Encoding::u16, 1, 1}), HasSubstr("multiple of 2 bytes"));
  EXPECT_THAT(refusal({Encoding::u8, 0}), HasSubstr("cannot have 0 components"));
  EXPECT_THAT(error_of([&] { sum_of_points<IVec4>(mesh); }),
              HasSubstr("2 numbers of unorm8 for the vertex shader's input ivec4"));
}

TEST(Meshes, DrawRangesOfVerticesAndOfShortIndices) {
  use_gl();
  const gl::Buffer<float> powers({1, 2, 4, 8, 16});
  gl::Mesh mesh = point_mesh().add(powers);
  const auto sum = [](const gl::Mesh& part) { return sum_of_points<Float>(part)[0]; };
  EXPECT_EQ(sum(mesh.range(1, 3)), 14);
  EXPECT_EQ(sum(mesh.range(1, 3).range(1, 2)), 12);
  EXPECT_EQ(sum(mesh.range(5, 0)), 0);
  EXPECT_THAT(error_of([&] { sum(mesh.range(3, 3)); }),
              HasSubstr("3 vertices from 3 on, but has only 5"));

  const gl::Buffer<std::uint16_t> indices({4, 0, 1});
  mesh.set_indices(indices);
  EXPECT_EQ(sum(mesh), 19);
  EXPECT_EQ(sum(mesh.range(1, 2, 3)), 24);
  EXPECT_THAT(error_of([&] { sum(mesh.range(1, 2, 4)); }), HasSubstr("index 5, but only 5"));
  EXPECT_THAT(error_of([&] { sum(mesh.range(2, 2)); }), HasSubstr("does not fit in 3 indices"));

  indices.write_at(1, std::array<std::uint16_t, 1>{2});
  powers.write_at(4, std::array{32.F});
  EXPECT_EQ(sum(mesh), 38);
  indices.write_at(2, std::array<std::uint16_t, 1>{9});
  EXPECT_THAT(error_of([&] { sum(mesh); }), HasSubstr("index 9, but only 5"));
  EXPECT_THAT(error_of([&] { powers.write_at(4, std::array{1.F, 2.F}); }),
              HasSubstr("does not fit"));
  EXPECT_EQ(sum(mesh.set_indices(std::vector<std::uint16_t>{3})), 8);
}

TEST(Meshes, UseTheApplicationsOwnBuffer) {
  use_gl();
  GLuint name = 0;
  glCreateBuffers(1, &name);
  glNamedBufferStorage(name, 14, std::array{1.F, 2.F, 3.F, 4.F}.data(), 0);
  {
    const auto wrapped = gl::Buffer<float>::wrap(name);
    EXPECT_EQ(wrapped.gl_name(), name);
    gl::map_into(wrapped, record([](Float x) { return x * 2; }), wrapped);
    EXPECT_EQ(sum_of_points<Float>(point_mesh().add(wrapped))[0], 12);
    EXPECT_THAT(error_of([&] { wrapped.write({0, 0, 0}); }), HasSubstr("GL_DYNAMIC_STORAGE_BIT"));
  }
  float last = 0;
  glGetNamedBufferSubData(name, 8, 4, &last);
  EXPECT_EQ(last, 6);
  glDeleteBuffers(1, &name);
  EXPECT_THAT(error_of([&] { std::ignore = gl::Buffer<float>::wrap(name); }),
              HasSubstr("not the name of a GL buffer"));
  EXPECT_EQ(glGetError(), GL_NO_ERROR);
}

}  // namespace
}  // namespace shale::test
