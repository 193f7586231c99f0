// How each resource and later built-in reads in GLSL, and how the targets that lack it say so.
#include "runners/on_runners.hpp"
#include "shale/builtins.hpp"
#include "shale/resources.hpp"
#include "support/validate.hpp"

namespace features {

using namespace shale;

struct Sun {
  Vec3 direction, colour;
};
struct Lamp {
  Float range;
  Mat3 basis;
  UInt count;
};

}  // namespace features

SH_STRUCT(features::Sun, direction, colour);
SH_STRUCT(features::Lamp, range, basis, count);

namespace features {

struct View {
  Float time;
  Sun moon;
  Array<Sun, 4> suns;
  Bool flat;
};
struct Grid {
  Array<Array<Float, 3>, 2> cells;
};

}  // namespace features

SH_STRUCT(features::View, time, moon, suns, flat);
SH_STRUCT(features::Grid, cells);

namespace shale::test {
namespace {

using features::Grid, features::Lamp, features::View;
using testing::AllOf, testing::ElementsAre, testing::HasSubstr, testing::IsEmpty, testing::Not;
using enum Target;

struct Feature {
  /// As a refusal calls it.
  std::string name;
  /// Those that refuse it.
  std::vector<Target> lacking;
  Program program;
  /// Pieces of the GLSL 4.30.
  std::vector<std::string> pieces;
  Options options{};
};

const std::vector<Target> before_330{arb, glsl120};
const std::vector<Target> not_desktop{arb, glsl120, glsl_es300};
const std::vector<Target> before_430{arb, glsl120, glsl330, glsl_es300};
const std::vector<Target> no_subgroups{arb, glsl120, glsl330, glsl_es300, spirv_gl};

std::vector<Feature> memory_features() {
  const UniformBlock<View> view{"view", BindPoint{0, 3}};
  const UniformBlock<Grid> grid{"grid"};
  const StorageBuffer<const Lamp> lamps{"lamps", BindPoint{0, 2}};
  const StorageBuffer<Lamp> tally{"tally", BindPoint{1, 1}};
  return {
      {"uniform blocks",
       before_330,
       fragment_shader([&](Vec2 p) {
         const Vec3 light = view.suns[Int(p.x())].colour + view.moon.direction;
         return Vec4(light, select(view.flat, view.time, p.y()));
       }),
       {"  vec3 direction;\n  vec3 colour;\n};", "layout(std140, binding = 3) uniform ",
        " suns[4];\n", "} view;", "view.suns[", "].colour", "view.moon.direction", "view.time"}},
      {"in a block",
       {glsl330, glsl_es300},
       fragment_shader([&](Vec2 p) { return Vec4(grid.cells[1][Int(p.x())]); }),
       {"float cells[2][3];", "grid.cells[", "]["}},
      {"storage buffers",
       before_430,
       vertex_shader([&](Vec2 p) {
         return Vec4(lamps[Int(p.x())].basis[1], lamps[Int(p.y())].range + Float(lamps.size()));
       }),
       {"layout(std430, binding = 2) readonly buffer ", " lamps[]; };", "].basis[1]", "].range",
        "uint(lamps.length())"}},
      {"storage buffers",
       before_430,
       fragment_shader([&](Vec2 p) {
         tally[Int(p.x())].range += p.y();
         tally[0].basis[2].y() = p.x();
         return Vec4(Float(atomicAdd(tally[2].count, 1U)));
       }),
       {"layout(std430, binding = 17) buffer ",
        "].range += ", "].basis[2].y = ", "atomicAdd(tally[2].count, 1u)"},
       {.bounds_checks = false}},
      {"memory barriers",
       before_430,
       fragment_shader([] {
         memoryBarrierImage();
         return Vec4(1);
       }),
       {"  memoryBarrierImage();\n"}},
  };
}

std::vector<Feature> texture_features() {
  const Texture2D plain{"plain"};
  const Texture2DArray layers{"layers"};
  const TextureCubeArray probes{"probes"};
  const ShadowTexture2DArray cascades{"cascades"};
  const Texture2DMS edges{"edges"};
  const UTexture2D ids{"ids"};
  const TextureTable<Texture2D> maps{"maps", 2};
  const InputAttachment before{"before", 0};
  const StorageImage2D glow{"glow", TexelFormat::r11g11b10f, BindPoint{0, 1}};
  const UStorageImage3D voxels{"voxels", TexelFormat::r32ui, BindPoint{0, 2}};
  return {
      {"array textures",
       before_330,
       fragment_shader([&](Vec3 p) { return textureOffset(layers, p, IVec2(1, -2)); }),
       {"uniform sampler2DArray layers;", "textureOffset(layers, varying0, ivec2(1, -2))"}},
      {"arrays of cubes",
       before_430,
       fragment_shader([&](Vec4 p) { return textureLod(probes, p, 2); }),
       {"uniform samplerCubeArray probes;", "textureLod(probes, varying0, 2.0)"}},
      {"array textures",
       before_330,
       fragment_shader([&](Vec4 p) {
         return Vec4(textureLod(cascades, p, 0), textureOffset(cascades, p * p, IVec2(1)), 0, 1);
       }),
       {"textureGrad(cascades, varying0, vec2(0.0), vec2(0.0))", "textureGradOffset(cascades, t",
        ".xy), ivec2(1))"}},
      {"multisampled textures",
       not_desktop,
       fragment_shader([&] { return texelFetch(edges, textureSize(edges) / 2, 3); }),
       {"uniform sampler2DMS edges;", "texelFetch(edges, ", "textureSize(edges)"}},
      {"integer textures",
       before_330,
       fragment_shader([&](Vec2 p) { return Vec4(texture(ids, p)); }),
       {"uniform usampler2D ids;"}},
      {"tables of textures",
       before_330,
       fragment_shader([&](Vec2 p) { return texture(maps[Int(p.x())], p); }),
       {"uniform sampler2D maps[2];", "textureGrad(maps[0], ", "textureGrad(maps[1], "}},
      {"input attachments",
       before_330,
       fragment_shader([&] { return subpassLoad(before); }),
       {"texelFetch(before, ivec2(gl_FragCoord.xy), 0)"}},
      {"textureGather",
       before_430,
       fragment_shader([&](Vec2 p) {
         return textureGather(plain, p) + textureGatherOffset(plain, p, IVec2(3), 2);
       }),
       {"textureGather(plain, varying0)", "textureGatherOffset(plain, varying0, ivec2(3), 2)"}},
      {"storage images",
       before_430,
       fragment_shader([&](Vec3 p) {
         imageAtomicMax(voxels, IVec3(p), 5U);
         return imageLoad(glow, imageSize(glow) - 1);
       }),
       {"layout(binding = 1, r11f_g11f_b10f) readonly uniform image2D glow;",
        "layout(binding = 2, r32ui) uniform uimage3D voxels;", "imageAtomicMax(voxels, ",
        "imageSize(glow)", "imageLoad(glow, "}},
  };
}

Program showing(Float (*number)()) {
  return fragment_shader([&] { return Vec4(number()); });
}

std::vector<Feature> builtin_features() {
  const Uniform<UVec2> bits{"bits"};
  const Uniform<Vec2> point{"point"};
  return {
      {"bit operations",
       before_330,
       fragment_shader([&] {
         return Vec4(Vec2(bitCount(bitfieldReverse(bits))), Vec2(bitfieldExtract(bits, 3, 4)));
       }),
       {"bitCount(bitfieldReverse(bits))", "bitfieldExtract(bits, 3, 4)"}},
      {"extended products",
       before_330,
       fragment_shader([&] {
         UVec2 high, low;
         umulExtended(bits, bits, high, low);
         return Vec4(Vec2(high), 0, 1);
       }),
       {"uvec2 mulExtendedHigh(uvec2 x, uvec2 y) {", "mulExtendedHigh(bits, bits)"}},
      {"frexp or ldexp",
       before_330,
       fragment_shader([&] {
         IVec2 exponent;
         const Vec2 significand = frexp(point, exponent);
         return Vec4(significand, ldexp(point, exponent));
       }),
       {"frexpSignificand(point)", "frexpExponent(point)", "ldexp("}},
      {"packing functions",
       before_330,
       fragment_shader([&] { return unpackSnorm4x8(packHalf2x16(point)); }),
       {"unpackSnorm4x8(packHalf2x16(point))"}},
      {"fine derivatives",
       {glsl120, glsl330, glsl_es300},
       fragment_shader([](Vec2 p) { return Vec4(dFdxFine(p), dFdyCoarse(p)); }),
       {"#version 430 core\n#extension GL_ARB_derivative_control : require\n\n", "dFdxFine(",
        "dFdyCoarse("}},
      {"varyings without perspective",
       not_desktop,
       fragment_shader([](Centroid<NoPerspective<Vec4>> p) { return Vec4(p); }),
       {"layout(location = 0) noperspective centroid in vec4 "}},
      {"centroid varyings",
       {arb},
       vertex_shader([](Vec4 p) { return std::tuple{p, Centroid<Vec4>(p)}; }),
       {"centroid out vec4 ", "invariant gl_Position;"},
       {.invariant_position = true}},
      {"varyings at each sample",
       before_430,
       fragment_shader([](PerSample<Vec4> p) { return Vec4(p); }),
       {") sample in vec4 "}},
      {"clip distances",
       not_desktop,
       vertex_shader([](Vec4 p) {
         set_clip_distance(1, p.y());
         return p;
       }),
       {"gl_ClipDistance[1] = attribute0.y;"}},
      {"layer ids",
       before_430,
       vertex_shader([](Vec4 p) {
         set_layer(2);
         return p;
       }),
       {"#extension GL_ARB_shader_viewport_layer_array : require", "gl_Layer = 2;"}},
      {"sample masks",
       before_430,
       fragment_shader([] {
         set_sample_mask(sample_mask_in());
         return Vec4(1);
       }),
       {"gl_SampleMask[0] = gl_SampleMaskIn[0];"}},
      {"early fragment tests",
       before_430,
       fragment_shader([] {
         early_fragment_tests();
         return Vec4(1);
       }),
       {"layout(early_fragment_tests) in;", "void main() {\n  colour0 = vec4(1.0);\n}"}},
      {"primitive ids",
       not_desktop,
       showing([] { return Float(primitive_id()); }),
       {"gl_PrimitiveID"}},
      {"layer ids", before_430, showing([] { return Float(layer_id()); }), {"gl_Layer"}},
      {"shading by sample",
       before_430,
       showing([] { return Float(sample_id()) + sample_position().x(); }),
       {"gl_SampleID", "gl_SamplePosition.x"}},
      {"test for a helper invocation",
       before_430,
       showing([] { return Float(helper_invocation()); }),
       {"#version 450 core\n", "gl_HelperInvocation"}},
      {"subgroups",
       no_subgroups,
       showing([] { return Float(subgroup_size()); }),
       {"#extension GL_KHR_shader_subgroup_basic : require", "gl_SubgroupSize"}},
      {"subgroups",
       no_subgroups,
       fragment_shader([](Vec2 p) {
         SH_IF (subgroupElect()) p = subgroupShuffle(p, 1);
         p += subgroupExclusiveMin(p) + subgroupQuadSwapVertical(p) + subgroupQuadBroadcast(p, 2);
         return Vec4(subgroupBroadcast(p, 3), Float(subgroupAllEqual(p)), 1);
       }),
       {"subgroupElect()", "subgroupShuffle(", "subgroupExclusiveMin(", "subgroupQuadSwapVertical(",
        "subgroupQuadBroadcast(", "subgroupBroadcast(", "subgroupAllEqual("}},
  };
}

std::vector<Feature> all_features() {
  std::vector<Feature> all = memory_features();
  std::ranges::copy(texture_features(), std::back_inserter(all));
  std::ranges::copy(builtin_features(), std::back_inserter(all));
  return all;
}

TEST(GlslFeatures, ReadAsAPersonWouldWriteThem) {
  for (const Feature& it : all_features()) {
    const std::string text = compile(it.program, glsl430, it.options).text();
    for (const std::string& piece : it.pieces) EXPECT_THAT(text, HasSubstr(piece)) << it.name;
  }
}

TEST(GlslFeatures, AreValidWhereverTheyAreNotRefusedAtTheUsersLine) {
  for (Feature& it : all_features()) {
    for (const Target target :
         {arb, glsl120, glsl330, glsl430, glsl_es300, spirv_gl, spirv_vulkan}) {
      for (const int level : {0, 2}) {
        SCOPED_TRACE(it.name + " on " + target_name(target) + " at " + std::to_string(level));
        it.options.level = level;
        const std::string error = error_of([&] {
          const Shader shader = compile(it.program, target, it.options);
          EXPECT_EQ(target == arb ? "" : validate(shader), "");
        });
        if (std::ranges::count(it.lacking, target) > 0) {
          EXPECT_THAT(error, AllOf(HasSubstr("features.cpp:"), HasSubstr(" have no "),
                                   HasSubstr(it.name), HasSubstr("such as ")));
        } else if (error != "no error") {
          // The oldest targets may lack something more basic first.
          EXPECT_THAT(before_330, testing::Contains(target)) << error;
          EXPECT_THAT(error, HasSubstr(" have no "));
        }
      }
    }
  }
}

TEST(GlslFeatures, ARefusalNamesTheLineTheResourceAndATargetThatHasIt) {
  const UniformBlock<View> view{"view"};
  const int line = __LINE__ + 1;
  const Program timed = fragment_shader([&](Vec4 p) { return p * view.time; });
  EXPECT_THAT(error_of([&] { compile(timed, glsl120); }),
              HasSubstr("features.cpp:" + std::to_string(line) +
                        ": GLSL 1.20 shaders have no uniform blocks, and this line uses \"view\".\n"
                        "  Do without, or use a target that has, such as glsl330."));
  const ShadowTexture2DArray cascades{"cascades"};
  for (const Program& program :
       {showing([] { return Float(view_index()); }),
        fragment_shader([&](Vec4 p) { return Vec4(textureLod(cascades, p, 1)); })}) {
    EXPECT_THAT(error_of([&] { compile(program, glsl430); }), HasSubstr("such as spirv_"));
    EXPECT_EQ(validate(compile(program, spirv_vulkan)), "");
  }
}

TEST(GlslFeatures, TheLayoutListsWhatTheDriverMustHave) {
  const StorageBuffer<Float> total{"total"};
  const Program sum = fragment_shader([&](Float x) {
    atomicAdd(total[0], subgroupAdd(x));
    return Vec4(Float(helper_invocation()));
  });
  const Shader native = compile(sum, glsl430, {.float_atomics = true});
  EXPECT_THAT(native.layout().extensions,
              ElementsAre("GL_KHR_shader_subgroup_arithmetic", "GL_NV_shader_atomic_float"));
  EXPECT_THAT(native.layout().features, ElementsAre("GL_VERSION_4_5"));
  EXPECT_THAT(native.text(), HasSubstr("atomicAdd(total[0], "));
  EXPECT_THAT(compile(sum, glsl430).layout().extensions,
              ElementsAre("GL_KHR_shader_subgroup_arithmetic"));
  const Layout plain = compile(showing([] { return Float(frag_coord().x()); }), glsl430).layout();
  EXPECT_THAT(plain.extensions, IsEmpty());
  EXPECT_THAT(plain.features, IsEmpty());
}

TEST(GlslFeatures, NoLocalOrFunctionHidesAResourceOrABuiltIn) {
  const UniformBlock<View> view{"view"};
  const StorageBuffer<const Lamp> lamps{"lamps"};
  const auto shader = [&](const std::string& name) {
    const auto function = record(name, [](const Float& x) { return sin(x); });
    return fragment_shader([&](Vec2 p) {
      const Float x = name_value(function(p.x()), name);
      IVec2 exponent;
      const Vec2 y = frexp(dFdxFine(subgroupAdd(p * x)), exponent);
      return Vec4(y, view.time * x, lamps[exponent.x()].range * x);
    });
  };
  const Layout layout = compile(shader("f"), glsl430).layout();
  for (const std::string& name : std::vector<std::string>{
           "view", "lamps", "dFdxFine", "subgroupAdd", "frexpExponent", layout.blocks[0].block,
           layout.blocks[0].members[1].structure, layout.storage_buffers[0].block,
           layout.storage_buffers[0].elements.structure})
    EXPECT_EQ(validate(compile(shader(name), glsl430)), "") << name;
}

TEST(GlslFeatures, ASubgroupOperationStaysOutOfTheBranchThatUsesIt) {
  const Program program = fragment_shader([](Vec2 p) {
    const Float total = subgroupAdd(p.x());
    SH_IF (p.y() > 0) discard();
    return Vec4(select(p.x() > 0, total, Float(2)));
  });
  EXPECT_THAT(compile(program, glsl430).text(),
              HasSubstr("void main() {\n  float t1 = subgroupAdd(varying0.x);\n"));
}

TEST(GlslFeatures, OnlyWhatIsWrittenBesideABarrierIsCoherent) {
  const StorageBuffer<const Float> source{"source"};
  const StorageBuffer<Float> sink{"sink"};
  const auto text = [&](bool has_barrier) {
    return compile(compute_shader({4, 1, 1},
                                  [&] {
                                    sink[local_index()] = source[0];
                                    if (has_barrier) memoryBarrierBuffer();
                                  }),
                   glsl430)
        .text();
  };
  EXPECT_THAT(text(false), Not(HasSubstr("coherent")));
  EXPECT_EQ(count_of("coherent buffer", text(true)), 1);
}

bool is_glsl430(Target target) { return target == glsl430; }
SHALE_ON_RUNNERS_WHERE(GlslMemory, is_glsl430);

TEST_P(GlslMemory, ALoadIsNotPrintedAfterALaterWrite) {
  const StorageBuffer<UInt> words{"words"};
  const UStorageImage2D image{"image", TexelFormat::r32ui, 1, 1};
  const auto overwrite = record("overwrite", [&](const UInt& x) { words[2] = x; });
  const Program kernel = compute_shader({1, 1, 1}, [&] {
    const UInt zero = global_id().x();
    const UInt before_store = words[zero];
    words[0] = 100;
    words[4] = before_store + 1;
    const UInt before_atomic = words[zero + 1];
    atomicAdd(words[1], 100U);
    words[5] = before_atomic + 1;
    const UInt before_call = words[zero + 2];
    overwrite(zero + 100);
    words[6] = before_call + 1;
    const UVec4 before_texel = imageLoad(image, IVec2(0));
    imageStore(image, IVec2(0), UVec4(100));
    words[7] = before_texel.x() + 1;
  });
  words.write(std::vector<std::uint32_t>{10, 20, 30, 0, 0, 0, 0, 0});
  runner().run({.kernel = kernel, .options = {.bounds_checks = false}});
  EXPECT_THAT(words.read<std::uint32_t>(), ElementsAre(100, 120, 100, 0, 11, 21, 31, 1));
}

bool is_later_glsl(Target target) {
  return is_modern(target) && !is_spirv(target) && target != Target::wgsl;
}
SHALE_ON_RUNNERS_WHERE(GlslResources, is_later_glsl);

TEST_P(GlslResources, ABlockAndTheLaterTexturesAreBound) {
  const auto filled = [](float left, float right) {
    Image image(2, 1);
    image.at(0, 0) = {left, 0, 0, 1};
    image.at(1, 0) = {right, 0, 0, 1};
    return image;
  };
  const Sampler sharp{Filter::nearest, Wrap::clamp};
  UniformBlock<View> view{"view", BindPoint{0, 5}};
  const Texture2DArray layers{"layers", std::vector{filled(1, 2), filled(3, 4)}, sharp};
  const ShadowTexture2DArray cascades{"cascades", std::vector{filled(0, 0), filled(0.25, 0.75)},
                                      sharp};
  const ITexture2D numbers{"numbers", filled(-5, 6)};
  const Texture2D first{"first", filled(7, 8)}, second{"second", filled(9, 10)};
  const TextureTable<Texture2D> maps{"maps", {first, second}};
  const SamplerState blocky{"blocky", sharp};
  view.time = 1;
  view.suns[1].colour = Vec3(11, 12, 13);
  const auto body = [&] {
    const Vec2 left(0.3, 0.5);
    const Vec4 lit(left, view.time, 0.5);
    const Int one(view.time);
    return std::vector<Float>{view.suns[one].colour.z(),
                              texture(layers, Vec3(left, view.time)).x(),
                              textureLod(cascades, lit, 0),
                              textureOffset(cascades, lit, IVec2(1, 0)),
                              Float(texture(numbers, left).x()),
                              texture(maps[one], Vec2(0.75, 0.5)).x(),
                              texture(first.with(blocky), left).x()};
  };
  EXPECT_THAT(runner().evaluate(body), ElementsAre(13, 3, 0, 1, -5, 10, 7));
}

}  // namespace
}  // namespace shale::test
