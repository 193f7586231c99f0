// spirv-cross must find the same interface in Shale's SPIR-V as in the same declarations in GLSL.
#include "ir/texture_formats.hpp"
#include "reflection/peers.hpp"
#include "shale/resources.hpp"
#include "support/common.hpp"
#include "support/validate.hpp"

namespace shale::test {

struct Lamp {
  Vec3 position;
  Float range;
  Array<Vec2, 3> corners;
};
struct Scene {
  Mat4 view;
  Vec3 eye;
  Boolean is_lit;
  Array<Lamp, 2> lamps;
  Lamp sun;
  Array<Array<Float, 3>, 2> grid;
  Array<Mat2, 2> turns;
};
struct Pushed {
  Mat3 basis;
  UInt first;
  Lamp lamp;
};

}  // namespace shale::test

SH_STRUCT(shale::test::Lamp, position, range, corners);
SH_STRUCT(shale::test::Scene, view, eye, is_lit, lamps, sun, grid, turns);
SH_STRUCT(shale::test::Pushed, basis, first, lamp);

namespace shale::test {
namespace {

const std::string glsl_lamp = "struct Lamp { vec3 position; float range; vec2 corners[3]; };\n";

/// glslang keeps what a shader declares, whether or not it is used.
void expect_interface(const Program& program, const std::string& declarations) {
  const auto interface_of = [](const std::vector<std::uint32_t>& words) {
    nlohmann::json all = reflection_of(words);
    // An engine binds by number, and only the names of members must agree.
    for (nlohmann::json& list : all) {
      for (nlohmann::json& entry : list) entry.erase("name");
    }
    return all.dump(1);
  };
  const Shader shader = compile(program, Target::spirv_vulkan);
  EXPECT_EQ(validate(shader), "");
  EXPECT_EQ(interface_of(shader.words()),
            interface_of(glslang_spirv(program.stage(), declarations + "\nvoid main() {}")));
}

TEST(Reflection, OfBlocksAndPushConstants) {
  const UniformBlock<Scene> scene{"scene", BindPoint{2, 5}};
  const UniformBlock<Lamp> torch{"torch", BindPoint{0, 1}};
  const PushConstants<Pushed> pushed{"pushed"};
  expect_interface(vertex_shader([&](const Vec3& p, const IVec2& at) {
                     const Float scale = scene.grid[at.x()][at.y()] * torch.range;
                     return std::tuple{scene.view * Vec4(pushed.basis * p, scale),
                                       scene.lamps[at.x()].corners[at.y()]};
                   }),
                   glsl_lamp + R"(
    layout(std140, set = 2, binding = 5) uniform Scene {
      mat4 view; vec3 eye; bool is_lit; Lamp lamps[2]; Lamp sun; float grid[2][3]; mat2 turns[2];
    } scene;
    layout(std140, binding = 1) uniform Torch { vec3 position; float range; vec2 corners[3]; } torch;
    layout(push_constant) uniform Pushed { mat3 basis; uint first; Lamp lamp; } pushed;
    layout(location = 0) in vec3 p;
    layout(location = 1) in ivec2 at;
    layout(location = 0) out vec2 corner;)");
}

TEST(Reflection, OfStorageBuffers) {
  const StorageBuffer<const Lamp> lamps{"lamps", BindPoint{0, 3}};
  const StorageBuffer<const Mat3> bones{"bones", BindPoint{1, 0}};
  const StorageBuffer<UInt> counts{"counts", BindPoint{1, 2}};
  const StorageBuffer<Vec3> points{"points", BindPoint{1, 4}};
  expect_interface(fragment_shader([&] {
                     const UInt i = atomicAdd(counts[0], 1U);
                     points[i] = bones[i] * lamps[i].position;
                   }),
                   glsl_lamp + R"(
    layout(std430, binding = 3) readonly buffer Lamps { Lamp lamps[]; };
    layout(std430, set = 1, binding = 0) readonly buffer Bones { mat3 bones[]; };
    layout(std430, set = 1, binding = 2) buffer Counts { uint counts[]; };
    layout(std430, set = 1, binding = 4) buffer Points { vec3 points[]; };)");
}

TEST(Reflection, OfSpecializationConstantsAndAGroupSize) {
  const SpecConstant<UInt> width{"width", 8U, 0};
  const SpecConstant<Int> taps{"taps", -4, 7};
  const SpecConstant<Float> gain{"gain", 1.5, 3};
  const SpecConstant<Boolean> is_on{"is_on", true, 90};
  const StorageBuffer<Float> sums{"sums", BindPoint{}};
  expect_interface(compute_shader({width, 2, 1},
                                  [&] {
                                    sums[0] = select(is_on, gain, Float(taps));
                                    barrier();
                                  }),
                   R"(
    layout(local_size_x = 8, local_size_x_id = 0, local_size_y = 2) in;
    layout(constant_id = 7) const int taps = -4;
    layout(constant_id = 3) const float gain = 1.5;
    layout(constant_id = 90) const bool is_on = true;
    layout(std430, binding = 0) coherent buffer Sums { float sums[]; };)");
}

template <TextureKind... K>
void expect_interface_of_kinds() {
  std::string glsl = "layout(location = 0) out vec4 colour;\n";
  const Program shader = fragment_shader([&] {
    Int total = 0;
    int slot = 0;
    const auto use = [&]<TextureKind Kind>() {
      const Texture<Kind> texture{"t" + std::to_string(slot), BindPoint{1, slot}};
      if constexpr (Kind == TextureKind::d2_multisample) {
        total += Int(textureSize(texture));
      } else {
        total += Int(textureSize(texture, 0));
      }
      glsl += "layout(set = 1, binding = " + std::to_string(slot++) + ") uniform " +
              type_name(Kind) + ' ' + texture.name() + ";\n";
    };
    (use.template operator()<K>(), ...);
    return Vec4(Float(total));
  });
  expect_interface(shader, glsl);
}

TEST(Reflection, OfEveryKindOfTexture) {
  using enum TextureKind;
  expect_interface_of_kinds<d1, d2, d3, cube, shadow1d, shadow2d, shadow_cube, d2_array, cube_array,
                            shadow2d_array, d2_multisample, int2d, uint2d, int3d, uint3d,
                            int2d_array, uint2d_array>();
}

TEST(Reflection, OfSamplersTablesAndInputAttachments) {
  const Texture2D albedo{"albedo", BindPoint{0, 0}}, both{"both", BindPoint{0, 1}};
  const ShadowTexture2D shadow{"shadow", BindPoint{0, 2}};
  const SamplerState blended{"blended", BindPoint{1, 0}}, compared{"compared", BindPoint{1, 1}};
  const TextureTable<Texture2D> maps{"maps", 40, BindPoint{2, 0}};
  const TextureTable<TextureCube> skies{"skies", 3, BindPoint{2, 1}};
  const InputAttachment earlier{"earlier", 2, BindPoint{3, 7}};
  expect_interface(fragment_shader([&](const Vec2& uv, const Int& i) {
                     return texture(albedo.with(blended), uv) + texture(both, uv) +
                            texture(both.with(blended), uv) + texture(maps[i].with(blended), uv) +
                            texture(skies[i], Vec3(uv, 1)) +
                            subpassLoad(earlier) * texture(shadow.with(compared), Vec3(uv, 0));
                   }),
                   R"(
    layout(binding = 0) uniform texture2D albedo;
    layout(binding = 1) uniform sampler2D both;
    layout(binding = 2) uniform texture2D shadow;
    layout(set = 1, binding = 0) uniform sampler blended;
    layout(set = 1, binding = 1) uniform samplerShadow compared;
    layout(set = 2, binding = 0) uniform texture2D maps[40];
    layout(set = 2, binding = 1) uniform samplerCube skies[3];
    layout(input_attachment_index = 2, set = 3, binding = 7) uniform subpassInput earlier;
    layout(location = 0) in vec2 uv;
    layout(location = 1) flat in int i;
    layout(location = 0) out vec4 colour;)");
}

TEST(Reflection, OfCubeImagesAndOtherInputAttachments) {
  const StorageImageCube sky{"sky", TexelFormat::rgba16f, BindPoint{0, 0}};
  const StorageImageCubeArray probes{"probes", TexelFormat::rgba8, BindPoint{0, 1}};
  const UInputAttachment ids{"ids", 0, BindPoint{1, 0}};
  const InputAttachmentMS edges{"edges", 1, BindPoint{1, 1}};
  expect_interface(fragment_shader([&] {
                     imageStore(sky, IVec3(), Vec4(subpassLoad(ids)) + subpassLoad(edges, 2));
                     return imageLoad(probes, IVec3());
                   }),
                   R"(
    layout(rgba16f, binding = 0) writeonly uniform imageCube sky;
    layout(rgba8, binding = 1) readonly uniform imageCubeArray probes;
    layout(input_attachment_index = 0, set = 1, binding = 0) uniform usubpassInput ids;
    layout(input_attachment_index = 1, set = 1, binding = 1) uniform subpassInputMS edges;
    layout(location = 0) out vec4 colour;)");
}

TEST(Reflection, OfStorageImagesInEveryFormat) {
  std::string glsl;
  const Program kernel = compute_shader({1, 1, 1}, [&] {
    int slot = 0;
    const auto use = [&]<class Kind>(const ir::FormatInfo& row, const std::string& type) {
      const Kind image{"i" + std::to_string(slot), row.format, BindPoint{0, slot}};
      imageStore(image, {}, imageLoad(image, typename Kind::Position(1)));
      const std::string format(row.format == TexelFormat::r11g11b10f ? "r11f_g11f_b10f" : row.name);
      glsl += "layout(" + format + ", binding = " + std::to_string(slot++) + ") uniform " + type +
              ' ' + image.name() + ";\n";
    };
    for (const ir::FormatInfo& row : ir::format_table) {
      if (row.is_depth || row.encoding == ir::Encoding::srgb) continue;
      if (row.scalar == ScalarType::i32) {
        use.operator()<IStorageImage3D>(row, "iimage3D");
      } else if (row.scalar == ScalarType::u32) {
        use.operator()<UStorageImage2DArray>(row, "uimage2DArray");
      } else {
        use.operator()<StorageImage2D>(row, "image2D");
      }
    }
  });
  expect_interface(kernel, glsl);
}

}  // namespace
}  // namespace shale::test
