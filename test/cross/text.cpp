// What can be checked only in the text: all of Metal, and the HLSL that glslang would forgive.
#include <sstream>

#include "common.hpp"

struct Straggler {
  shale::Float a;
  shale::Vec3 b;
  shale::Array<shale::Float, 2> c;
  shale::Mat2 d;
};
SH_STRUCT(Straggler, a, b, c, d);

namespace shale::test {
namespace {

TEST(Translations, TakeOnlyVulkanShaders) {
  const Shader glsl = compile(fragment_shader([] { return Vec4(1); }), Target::spirv_gl);
  EXPECT_THAT(error_of([&] { to_hlsl(glsl); }), HasSubstr("for spirv_vulkan, not for spirv_gl"));
  EXPECT_THAT(error_of([&] { to_msl(glsl); }), HasSubstr("to_msl takes a shader"));
}

TEST(Translations, RefuseWhatTheLanguageLacks) {
  const auto in_hlsl = [](const Program& it) { return error_of([&] { hlsl_of(it); }); };
  const auto in_msl = [](const Program& it) { return error_of([&] { msl_of(it); }); };
  const Program scan =
      compute_shader({8, 1, 1}, [](const Ptr<Float>& x) { *x = subgroupInclusiveMin(*x); });
  EXPECT_THAT(in_hlsl(scan), HasSubstr("only for Add and Mul"));
  EXPECT_THAT(in_msl(scan), HasSubstr("only for Add and Mul"));
  EXPECT_THAT(in_hlsl(compute_shader({8, 1, 1}, [](const Ptr<UInt>& x) { *x = subgroup_id(); })),
              HasSubstr("HLSL has no subgroup_id()"));
  const UniformBlock<Array<Vec4, 4097>> large{"large"};
  EXPECT_THAT(in_hlsl(fragment_shader([&] { return Vec4(large[4096]); })),
              HasSubstr(R"("large" has 65552 bytes)"));
  const Shader adds =
      for_vulkan(compute_shader({1, 1, 1}, [](const Ptr<Float>& x) { atomicAdd(*x, 1); }),
                 {.float_atomics = true});
  EXPECT_THAT(error_of([&] { to_hlsl(adds); }), HasSubstr("without Options::float_atomics"));

  EXPECT_THAT(in_msl(fragment_shader([] { return Vec4(view_index()); })), HasSubstr("view_index"));
  const UStorageImage2D counts{"counts", TexelFormat::r32ui, 1, 1};
  EXPECT_THAT(in_msl(compute_shader({1, 1, 1}, [&] { imageAtomicAdd(counts, IVec2(0), 1U); })),
              HasSubstr(R"("counts" has an atomic operation)"));
  const StorageBuffer<Float> log{"log"};
  const auto ordered = [&](bool waits) {
    return compute_shader({8, 1, 1}, [&] {
      log[local_index()] = 1;
      memoryBarrierBuffer();
      if (waits) barrier();
      log[8] = log[0];
    });
  };
  EXPECT_THAT(in_msl(ordered(false)), HasSubstr("no memory barrier that stands alone"));
  EXPECT_THAT(msl_of(ordered(true)), HasSubstr("threadgroup_barrier(mem_flags::mem_device"));
}

TEST(Translations, KeepArithmeticsMeaning) {
  const Program shader = fragment_shader([](const Vec2& v, const Flat<Int>& n) {
    return Vec4(mod(v.x(), v.y()), round(v.x()) + dFdx(v.y()), min(v.x(), v.y()),
                Float(n * n) + sign(v.x()) / sign(v.y()));
  });
  EXPECT_THAT(hlsl_of(shader),
              AllOf(HasSubstr("return x - y * floor(x / y);"), HasSubstr("ddx_fine("),
                    HasSubstr("float(sign("), ContainsRegex(R"(uint\(\w+\) \* uint\(\w+\))")));
  EXPECT_THAT(msl_of(shader),
              AllOf(HasSubstr("return x - y * floor(x / y);"), HasSubstr("rint("),
                    HasSubstr("precise::min("), ContainsRegex(R"(uint\([a-z0-9.]+\) \* uint\()")));
}

TEST(Translations, ReturnAfterADiscardAtEveryDepth) {
  const auto leave = record("leave", [](const Float& x) {
    SH_IF (x > 3) discard();
    return x + 1;
  });
  const Program shader = fragment_shader([&](Float x) {
    SH_WHILE (x > 0) x = leave(x);
    return Vec4(x);
  });
  EXPECT_THAT(hlsl_of(shader),
              AllOf(ContainsRegex(R"(has_discarded = true;\s+discard;\s+return 0)"),
                    ContainsRegex(R"(if \(has_discarded\)\s+\{\s+return;)")));
  EXPECT_THAT(msl_of(shader), AllOf(ContainsRegex(R"(discard_fragment\(\);\s+return 0)"),
                                    ContainsRegex(R"(if \(has_discarded\)\s+\{\s+return out;)")));
}

TEST(Hlsl, NamesTheShaderModelThatItNeeds) {
  const auto model = [](const auto& value) {
    return to_hlsl(for_vulkan(fragment_shader([&](const Vec2& uv) { return Vec4(value(uv)); })))
        .version;
  };
  const UTexture2D ids{"ids", BindPoint{0, 0}};
  EXPECT_EQ(model([&](const Vec2& uv) { return textureGather(ids, uv); }), 51);
  EXPECT_EQ(model([](const Vec2& uv) { return subgroupAdd(uv.x()); }), 60);
  EXPECT_EQ(model([](const Vec2& /*uv*/) { return view_index(); }), 61);
  EXPECT_EQ(model([](const Vec2& /*uv*/) { return Float(helper_invocation()); }), 66);
  EXPECT_EQ(model([&](const Vec2& uv) { return texture(ids, uv); }), 67);
}

/// The members of a struct, with only their qualifiers, types and semantics.
std::string signature(const std::string& hlsl, const std::string& name) {
  std::istringstream lines(hlsl.substr(hlsl.find("struct " + name + "\n{\n") + name.size() + 10));
  std::string members;
  for (std::string line; std::getline(lines, line) && line != "};";) {
    const std::size_t colon = line.find(" : ");
    members += line.substr(4, line.rfind(' ', colon - 1) - 4) + line.substr(colon + 2);
  }
  return members;
}

TEST(Hlsl, GivesBothStagesTheSameSignature) {
  const Program vertex = vertex_shader([](const Vec2& p, const Mat2& turn) {
    set_layer(instance_id());
    set_clip_distance(0, p.x());
    return std::tuple{Vec4(p, 0, 1), p * 2, turn, p.y()};
  });
  const Program fragment =
      fragment_shader([](const NoPerspective<Vec2>& a, const Mat2& b, const Centroid<Float>& c) {
        return Vec4(b * a, c, primitive_id() - layer_id());
      });
  const ShaderPair pair = compile(vertex, fragment, Target::spirv_vulkan);
  const std::string first = to_hlsl(pair.vertex).text, second = to_hlsl(pair.fragment).text;
  EXPECT_EQ(signature(first, "SPIRV_Cross_Input"),
            "float2 TEXCOORD0;float2 TEXCOORD1;float2 TEXCOORD2;uint SV_InstanceID;");
  const std::string shared =
      "noperspective float2 TEXCOORD0;float2x2 TEXCOORD1;centroid float TEXCOORD3;"
      "float4 SV_Position;uint SV_RenderTargetArrayIndex;";
  EXPECT_EQ(signature(first, "SPIRV_Cross_Output"), shared + "float SV_ClipDistance0;");
  EXPECT_EQ(signature(second, "SPIRV_Cross_Input"), shared + "uint SV_PrimitiveID;");
  EXPECT_THAT(second, AllOf(HasSubstr("pack_matrix(row_major)"), HasSubstr("static int gl_Layer;"),
                            HasSubstr("static int gl_PrimitiveID;")));
  EXPECT_THAT(to_msl(pair.vertex).text,
              AllOf(HasSubstr("[[attribute(2)]]"), HasSubstr("[[user(locn3)]]"),
                    HasSubstr("[[render_target_array_index]]"), Not(HasSubstr("[[point_size]]"))));
  EXPECT_THAT(to_msl(pair.fragment).text, HasSubstr("[[user(locn3), centroid_perspective]]"));
}

TEST(Hlsl, DeclaresABlockAsWordsOnlyIfACbufferWouldMoveAMember) {
  const UniformBlock<Straggler> alone{"alone"};
  const UniformBlock<Array<Straggler, 2>> nested{"nested"};
  EXPECT_THAT(hlsl_of(fragment_shader([&] { return Vec4(alone.b, nested[1].a); })),
              AllOf(HasSubstr("float3 alone_b : packoffset(c1);"),
                    HasSubstr("row_major float2x2 alone_d : packoffset(c4);"),
                    HasSubstr("uint4 nested_words[12] : packoffset(c0);")));
}

TEST(Metal, PadsBlocksToTheirBytes) {
  const UniformBlock<Straggler> block{"block"};
  const PushConstants<Straggler> pushed{"pushed"};
  EXPECT_THAT(msl_of(fragment_shader([&] { return Vec4(block.b, pushed.a); })),
              AllOf(ContainsRegex(R"(float a;\s+float3 b;\s+float4 c\[2\];\s+float2x4 d;)"),
                    ContainsRegex(R"(float a;\s+char _m1_pad\[12\];\s+packed_float3 b;\s+)"
                                  R"(float c\[2\];\s+float2x2 d;)")));
}

TEST(Metal, KeepsLevelsOfOneDimensionAndSeesItsOwnStores) {
  const Texture1D ramp{"ramp", BindPoint{0, 0}};
  const StorageImage2D image{"heights", TexelFormat::r32f, 2, 2};
  EXPECT_THAT(msl_of(compute_shader({1, 1, 1},
                                    [&] {
                                      imageStore(image, IVec2(0), textureLod(ramp, 0.5, 2));
                                      imageStore(image, IVec2(1), imageLoad(image, IVec2(0)));
                                    })),
              AllOf(HasSubstr("texture2d<float> ramp"), HasSubstr("level(2.0)"),
                    ContainsRegex("heights.write[^\n]*\n *heights.fence\\(\\);")));
}

TEST(Metal, RenamesWhatCppAndItsLibraryReserve) {
  const Uniform<Float> a{"delete"}, b{"float3"}, c{"M_PI_F"};
  const auto function = record("fmin", [](const Float& x) { return x * x; });
  const std::string text = msl_of(fragment_shader([&](const Float& x) {
    Float y = function(x) + a;
    name_value(y, "out");
    return Vec4(y, y * b, c, 1);
  }));
  EXPECT_THAT(text, AllOf(HasSubstr("float delete_;"), HasSubstr("float float3_;"),
                          HasSubstr("float fmin_("), HasSubstr("float out_ = "),
                          Not(HasSubstr(" M_PI_F;"))));
}

}  // namespace
}  // namespace shale::test
