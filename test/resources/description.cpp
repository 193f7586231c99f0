// What an engine is told of the resources, and what text may say of them.
#include <nlohmann/json.hpp>

#include "scene.hpp"
#include "shale/generate.hpp"

namespace shale::test {
namespace {

using testing::HasSubstr;

Shader material() {
  const UniformBlock<Frame3D> frame{"frame", BindPoint{0, 0}};
  const StorageBuffer<const Light> lights{"lights", BindPoint{0, 1}};
  const PushConstants<Push> push{"push"};
  const SpecConstant<Int> taps{"taps", 4, 7};
  return compile(
      fragment_shader([&] { return Vec4(lights[push.first].range * frame.time * Float(taps)); }),
      Target::spirv_vulkan);
}

TEST(Description, IsInTheJson) {
  const auto json = nlohmann::json::parse(material().layout().to_json());
  const auto& suns = json["blocks"][0]["members"][3];
  EXPECT_EQ(suns["type"], "Light");
  EXPECT_EQ(suns["offset"], 80);
  EXPECT_EQ(suns["dimensions"][0]["stride"], 32);
  EXPECT_EQ(json["blocks"][1]["push_constants"], true);
  EXPECT_EQ(json["storage_buffers"][0]["read_only"], true);
  EXPECT_EQ(json["storage_buffers"][0]["binding"], 1);
  EXPECT_EQ(json["spec_constants"][0]["id"], 7);
}

TEST(Description, IsInAGeneratedHeader) {
  ShaderBundle bundle;
  bundle.add("material", material());
  const TemporaryFolder folder;
  write_text(folder / "check.cpp", bundle.to_header("made") + R"(
    static_assert(made::material.blocks["frame"].stride == 256);
    static_assert(made::material.blocks["push"].type == "push_constants");
    static_assert(made::material.members["frame.suns.colour"].offset == 96);
    static_assert(made::material.members["lights.range"].offset == 12);
    static_assert(made::material.storage_buffers["lights"].binding == 1);
    static_assert(made::material.spec_constants["taps"].location == 7);
  )");
  const Outcome outcome = run_command({"c++", "-std=c++17", "-fsyntax-only", folder / "check.cpp"});
  EXPECT_EQ(outcome.status, 0) << outcome.output;
}

TEST(Description, BadTextGetsAClearError) {
  const auto error_in = [](const std::string& declarations, const std::string& body = "") {
    return error_of([&] {
      from_text("shale-ir 2\n" + declarations + "\nfunction fn0\nbody\n" + body + "\nend\n");
    });
  };
  const std::string pairs =
      R"(buffer b0 readonly struct "S" ( int "a" vec2 "b" ) "pairs" size 1 = 1 2 3 4)";
  EXPECT_EQ(error_in(pairs, "%0: float = storage_load b0, 0, 1, 1"), "no error");
  EXPECT_THAT(error_in(pairs, "%0: int = storage_load b0, 0, 2"), HasSubstr("ill-typed"));
  EXPECT_THAT(error_in(pairs, "%0: int = storage_load b0, 0, 0, 0"), HasSubstr("ill-typed"));
  EXPECT_THAT(error_in(pairs, "%0: int = storage_load b0"), HasSubstr("ill-typed"));
  EXPECT_THAT(error_in(pairs, "storage_store b0, 0, 0, 1"), HasSubstr("ill-typed"));
  EXPECT_THAT(error_in(pairs, "%0: uvec2 = storage_pointer b0"), HasSubstr("ill-typed"));
  EXPECT_THAT(error_in(R"(block k0 vec4 "b" = 0 0 0 0)"), HasSubstr("a block is one struct"));
  EXPECT_THAT(error_in(R"(block k0 struct "S" ( mat4[1000000] "m" ) "b" = 0)"),
              HasSubstr("line 2"));
  EXPECT_THAT(error_in(R"(buffer b0 bool "b")"), HasSubstr("as a uint"));
  EXPECT_THAT(error_in(R"(uniform u0 vec2 "v" constant 1 = 0 0)"), HasSubstr("is a scalar"));
  EXPECT_THAT(error_in("stage compute 1 1 1\nuniform u0 int \"n\" = 1\ngroup 0 u0"),
              HasSubstr("integer constant"));
  std::string deep = "buffer b0";
  for (int i = 0; i < 100'000; ++i) deep += " struct \"S\" (";
  EXPECT_THAT(error_in(deep), HasSubstr("at most 16 deep"));
}

SHALE_ON_RUNNERS_WHERE(LevelSizes, is_modern);

TEST_P(LevelSizes, DifferBetweenFragments) {
  const Texture2D levels{"levels", Image(8, 2), {.mipmaps = true}};
  const Program shader =
      fragment_shader([&] { return Vec4(Vec2(textureSize(levels, Int(frag_coord().x()))), 0, 0); });
  EXPECT_EQ(runner().draw({.fragment = shader, .width = 4}).numbers(),
            (Numbers{8, 2, 0, 0, 4, 1, 0, 0, 2, 1, 0, 0, 1, 1, 0, 0}));
}

}  // namespace
}  // namespace shale::test
