// The rules that turn bind points into registers and indices.
#include <nlohmann/json.hpp>

#include "common.hpp"

namespace shale::test {
namespace {

using testing::UnorderedElementsAre;

/// Such as "albedo t0,1" for register t0 in space 1, and "albedo texture32,0".
std::vector<std::string> places_in(const Translation& translation) {
  std::vector<std::string> places;
  const nlohmann::json all = nlohmann::json::parse(translation.to_json());
  for (const nlohmann::json& it : all.at("bindings")) {
    places.push_back(it.at("name").get<std::string>() + ' ' + it.at("bank").get<std::string>() +
                     it.at("index").dump() + ',' + it.at("space").dump());
  }
  return places;
}

struct Engine {
  UniformBlock<Vec4> frame{"frame", BindPoint{0, 0}};
  StorageBuffer<const Vec4> lights{"lights", BindPoint{0, 1}};
  StorageBuffer<UInt> hits{"hits", BindPoint{0, 2}};
  PushConstants<Vec4> draw{"draw"};
  Texture2D albedo{"albedo", BindPoint{1, 0}};
  TextureTable<Texture2D> decals{"decals", 500, BindPoint{1, 1}};
  Texture2D normals{"normals", BindPoint{1, 2}};
  SamplerState smooth{"smoothly", Sampler{}, BindPoint{1, 3}};
  Texture2D canvas_texels{"texels", Image(1, 1), TexelFormat::rgba8};
  StorageImage2D canvas{"canvas", canvas_texels, 0, BindPoint{2, 1}};

  [[nodiscard]] Shader everything() const {
    return for_vulkan(fragment_shader([&](const Vec2& uv) {
      hits[0] = 1U;
      imageStore(canvas, IVec2(uv), Vec4(1));
      return frame * draw * lights[Int(uv.x())] * texture(albedo, uv) *
             texture(decals[Int(uv.y())], uv) * texture(normals.with(smooth), uv);
    }));
  }
  /// It only reads the buffer and the image that the other writes.
  [[nodiscard]] Shader little() const {
    return for_vulkan(fragment_shader([&](const Vec2& uv) {
      return Float(hits[0]) * imageLoad(canvas, IVec2(uv)) * texture(normals.with(smooth), uv);
    }));
  }
};

TEST(Registers, FollowTheBindPointsInEveryPermutation) {
  const Engine engine;
  const Translation all = to_hlsl(engine.everything());
  EXPECT_THAT(places_in(all),
              UnorderedElementsAre("frame b0,0", "lights t1,0", "hits u2,0", "draw b0,999",
                                   "albedo t0,1", "albedo s0,1", "decals t0,2001", "decals s0,2001",
                                   "normals t2,1", "smoothly s3,1", "canvas u1,2"));
  EXPECT_THAT(all.text,
              AllOf(HasSubstr("\nByteAddressBuffer lights : register(t1, space0)"),
                    HasSubstr("decals[500] : register(t0, space2001)"),
                    HasSubstr("_decals_sampler[500] : register(s0, space2001)"),
                    HasSubstr(": register(b0, space999)"), HasSubstr("[NonUniformResourceIndex(")));
  const Translation little = to_hlsl(engine.little());
  EXPECT_THAT(places_in(little),
              UnorderedElementsAre("hits u2,0", "normals t2,1", "smoothly s3,1", "canvas u1,2"));
  EXPECT_THAT(little.text, AllOf(HasSubstr("RWByteAddressBuffer hits : register(u2, space0)"),
                                 HasSubstr("RWTexture2D<unorm float4> canvas : register(u1,")));
}

TEST(Registers, OfWhatDirect3DLacksAreInASpaceApart) {
  const Translation kernel = to_hlsl(for_vulkan(name_inputs(
      compute_shader({1, 1, 1}, [](const Ptr<UInt>& out) { *out = group_count().y(); }), {"out"})));
  EXPECT_THAT(places_in(kernel), ElementsAre("out u0,0", "group_count b1,999"));

  const Shader vertex =
      for_vulkan(vertex_shader([] { return Vec4(vertex_id(), instance_id(), 0, 1); }));
  EXPECT_THAT(to_hlsl(vertex).bindings, testing::IsEmpty());
  const Translation offset = to_hlsl(vertex, {.draw_offsets = true});
  EXPECT_THAT(places_in(offset), ElementsAre("draw_offsets b2,999"));
  EXPECT_THAT(offset.text, AllOf(HasSubstr("VertexInfo : register(b2, space999)"),
                                 HasSubstr("+ SPIRV_Cross_BaseVertex"),
                                 HasSubstr("+ SPIRV_Cross_BaseInstance")));
}

TEST(Indices, FollowTheBindPointsInEveryPermutation) {
  const Engine engine;
  const Translation all = to_msl(engine.everything());
  EXPECT_THAT(places_in(all),
              UnorderedElementsAre("frame buffer0,0", "lights buffer1,0", "hits buffer2,0",
                                   "draw buffer30,0", "albedo texture32,0", "albedo sampler4,0",
                                   "decals buffer7,0", "normals texture34,0", "smoothly sampler7,0",
                                   "canvas texture65,0", "buffer_lengths buffer29,0"));
  for (const char* declaration :
       {"& frame [[buffer(0)]]", "& lights [[buffer(1)]]", "& hits [[buffer(2)]]",
        "& draw [[buffer(30)]]", "albedo [[texture(32)]]", "albedoSmplr [[sampler(4)]]",
        "[[buffer(7)]]", "array<texture2d<float>, 500> decals [[id(0)]]",
        "array<sampler, 500> decalsSmplr [[id(500)]]", "normals [[texture(34)]]",
        "smoothly [[sampler(7)]]", "canvas [[texture(65)]]",
        "spvBufferSizeConstants [[buffer(29)]]", "lightsBufferSize = spvBufferSizeConstants[1]",
        "hitsBufferSize = spvBufferSizeConstants[2]", " main0("})
    EXPECT_THAT(all.text, HasSubstr(declaration));
  EXPECT_THAT(places_in(to_msl(engine.little())),
              UnorderedElementsAre("hits buffer2,0", "normals texture34,0", "smoothly sampler7,0",
                                   "canvas texture65,0", "buffer_lengths buffer29,0"));
  EXPECT_THAT(places_in(to_msl(engine.little(), {{{10, 0, 0}, {0, 1, 2}, {0, 20, 0}}})),
              UnorderedElementsAre("hits buffer12,0", "normals texture3,0", "smoothly sampler5,0",
                                   "canvas texture21,0", "buffer_lengths buffer29,0"));
}

TEST(Indices, NeedNoLengthsWithoutBoundsChecks) {
  const Program kernel = compute_shader({1, 1, 1}, [](const Ptr<Float>& x) { *x = 1; });
  EXPECT_EQ(to_msl(for_vulkan(kernel)).bindings.size(), 2U);
  EXPECT_EQ(to_msl(for_vulkan(kernel, {.bounds_checks = false})).bindings.size(), 1U);
}

TEST(Indices, ThatClashOrPassALimitAreErrors) {
  const auto two_textures = [](BindPoint first, BindPoint second) {
    const Texture2D a{"a", first}, b{"b", second};
    return for_vulkan(
        fragment_shader([&](const Vec2& uv) { return texture(a, uv) + texture(b, uv); }));
  };
  EXPECT_THAT(error_of([&] { to_msl(two_textures({0, 5}, {1, 1})); }),
              AllOf(HasSubstr("bindings.cpp:"),
                    HasSubstr(R"("b", at set 1, slot 1, would be Metal's sampler 5, as is "a")")));
  EXPECT_THAT(error_of([&] { to_msl(two_textures({0, 0}, {3, 4})); }),
              HasSubstr("sampler 16, and this stage's resources have only 0 to 15"));
  EXPECT_THAT(error_of([&] { to_msl(two_textures({0, 0}, {1, 0}), {{{0, 0, 0}}}); }),
              HasSubstr(R"("b" is in set 1, for which MslOptions::sets has no start)"));
  EXPECT_THAT(error_of([&] { to_hlsl(two_textures({0, 0}, {999, 0})); }),
              HasSubstr("a set must be below 999"));

  const UniformBlock<Vec4> high{"high", BindPoint{4, 0}};
  const auto read = [&] { return Vec4(high); };
  EXPECT_THAT(msl_of(fragment_shader(read)), HasSubstr("[[buffer(24)]]"));
  EXPECT_THAT(error_of([&] { msl_of(vertex_shader(read)); }), HasSubstr("only 0 to 23"));
}

}  // namespace
}  // namespace shale::test
