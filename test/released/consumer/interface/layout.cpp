// What an engine reads from a Layout, in C++ and as JSON.
#include <cstring>
#include <nlohmann/json.hpp>
#include <shale/layout.hpp>

#include "checks.hpp"

namespace released {

using nlohmann::json;

/// Later releases may add fields.
void expect_fields(const json& object, const json& expected) {
  for (const auto& [key, value] : expected.items()) EXPECT_EQ(object.at(key), value) << key;
}

void expect_variables(const json& list, const vector<Layout::Variable>& variables) {
  ASSERT_EQ(list.size(), variables.size());
  for (size_t i = 0; const Layout::Variable& it : variables) {
    expect_fields(list[i++], {{"name", it.name},
                              {"identifier", it.identifier},
                              {"type", type_name(it.type)},
                              {"index", it.index},
                              {"location", it.location},
                              {"flat", it.flat}});
  }
}

/// Also checks that the JSON says what the members do.
json json_of(const Layout& layout) {
  json whole = json::parse(layout.to_json());
  expect_variables(whole.at("inputs"), layout.inputs);
  expect_variables(whole.at("outputs"), layout.outputs);
  for (size_t i = 0; const Layout::UniformEntry& it : layout.uniforms) {
    expect_fields(whole.at("uniforms").at(i++), {{"name", it.name},
                                                 {"identifier", it.identifier},
                                                 {"type", type_name(it.type)},
                                                 {"array_size", it.array_size},
                                                 {"location", it.location},
                                                 {"offset", it.offset},
                                                 {"array_stride", it.array_stride},
                                                 {"value", it.source.get()}});
  }
  for (size_t i = 0; const Layout::TextureEntry& it : layout.textures) {
    expect_fields(whole.at("textures").at(i++), {{"name", it.name},
                                                 {"identifier", it.identifier},
                                                 {"type", type_name(it.kind)},
                                                 {"storage", it.storage},
                                                 {"set", it.set},
                                                 {"binding", it.binding}});
  }
  for (size_t i = 0; const Layout::BufferEntry& it : layout.buffers) {
    expect_fields(whole.at("buffers").at(i++), {{"name", it.name},
                                                {"identifier", it.identifier},
                                                {"index", it.index},
                                                {"element_size", it.element_size},
                                                {"written", it.written},
                                                {"set", it.set},
                                                {"binding", it.binding}});
  }
  const Layout::Block& block = layout.block;
  expect_fields(whole.at("block"), {{"identifier", block.identifier},
                                    {"declared", block.declared},
                                    {"size", block.size},
                                    {"set", block.set},
                                    {"binding", block.binding}});
  return whole;
}

class Layouts : public testing::Test {
 protected:
  Layouts() { gain.range(0, 4); }

  Uniform<Float> gain{"float", 2};
  const Uniform<Mat2> turn{"turn", Mat2(1, 2, 3, 4)};
  const Uniform<Array<Vec2, 2>> shifts{"shifts", {Vec2(5, 6), Vec2(7, 8)}};
  const Texture2D albedo{"albedo", Image(1, 1)};
  const Program textured = fragment_shader(
      [&](Vec2 uv) { return gain * texture(albedo, turn * uv + shifts[Int(uv.x())]); });
};

TEST_F(Layouts, OfTwoStagesAgreeAndObeyPlacements) {
  const Program vertex = vertex_shader([&] {
    const auto position = input<Vec3>("position");
    output("clip", Vec4(gain * position, 1));
    output("uv", position.xy());
    output("part", input<Int>("id"));
  });
  const Program fragment = fragment_shader(
      [&](Vec2 uv, Int part) { output("colour", textured.call<Vec4>(uv) * Float(part)); });
  const vector<Placement> placements{
      {"position", 3}, {"uv", 5}, {.name = "albedo", .slot = 6, .set = 1}, {"uniforms", 7, 2}};
  const ShaderPair pair =
      compile(vertex, fragment, Target::spirv_vulkan, {.placements = placements});
  const json first = json_of(pair.vertex.layout()), second = json_of(pair.fragment.layout());
  EXPECT_EQ(pair.vertex.layout().stage, Stage::vertex);
  EXPECT_TRUE(first.at("stage") == "vertex" && second.at("stage") == "fragment");
  expect_fields(first["inputs"].at(0),
                {{"name", "position"}, {"type", "vec3"}, {"index", 0}, {"location", 3}});
  expect_fields(first["outputs"].at(0), {{"name", "uv"}, {"index", 1}, {"location", 5}});
  expect_fields(second["inputs"].at(0), {{"type", "vec2"}, {"location", 5}, {"flat", false}});
  expect_fields(second["inputs"].at(1),
                {{"location", first["outputs"].at(1).at("location")}, {"flat", true}});
  expect_fields(second["outputs"].at(0), {{"name", "colour"}, {"location", 0}});
  expect_fields(second["textures"].at(0),
                {{"type", "sampler2D"}, {"storage", false}, {"set", 1}, {"binding", 6}});
  expect_fields(second["block"], {{"declared", true}, {"set", 2}, {"binding", 7}});
  EXPECT_EQ(first["block"], second["block"]);
  EXPECT_TRUE(pair.fragment.layout().textures.at(0).source == albedo);
  EXPECT_THROW(compile(textured, Target::glsl330, {.placements = {{"absent", 1}}}), Error);
}

TEST_F(Layouts, PackUniformsAsStd140) {
  const Shader shader = compile(textured, Target::glsl330, {.uniform_block = true});
  const Layout& layout = shader.layout();
  const json uniforms = json_of(layout).at("uniforms");
  expect_fields(uniforms.at(0), {{"name", "float"}, {"offset", 0}, {"range", {0, 4}}});
  expect_fields(uniforms.at(1), {{"type", "mat2"}, {"offset", 16}, {"value", {1, 2, 3, 4}}});
  expect_fields(uniforms.at(2), {{"array_size", 2}, {"offset", 48}, {"array_stride", 16}});
  EXPECT_NE(layout.uniforms[0].identifier, "float");
  EXPECT_TRUE(layout.block.declared && mentions(shader.text(), layout.block.identifier));
  EXPECT_FALSE(compile(textured, Target::glsl330).layout().block.declared);

  gain = 9;
  const vector<byte> bytes = layout.pack_uniforms();
  array<float, 20> packed{};
  ASSERT_TRUE(bytes.size() == sizeof packed && layout.block.size == sizeof packed);
  memcpy(packed.data(), bytes.data(), sizeof packed);
  EXPECT_TRUE(holds(packed, {9, 0, 0, 0, 1, 2, 0, 0, 3, 4, 0, 0, 5, 6, 0, 0, 7, 8, 0, 0}));
}

TEST_F(Layouts, OfAKernelListItsBuffers) {
  const Program kernel =
      compute_shader({8, 4, 2}, [&](Float scale, Ptr<const Vec3> from, Ptr<Int> to) {
        *to = 1;
        imageStore(albedo, IVec2(0), Vec4(*from, scale));
      });
  const Layout layout = compile(name_inputs(kernel, {"scale", "from", "to"}), Target::spirv_vulkan,
                                {.placements = {{"to", 5, 1}}})
                            .layout();
  const json whole = json_of(layout);
  EXPECT_EQ(layout.group_size, (array{8U, 4U, 2U}));
  expect_fields(whole, {{"stage", "compute"}, {"group_size", {8, 4, 2}}});
  expect_fields(whole["buffers"].at(0),
                {{"name", "from"}, {"index", 1}, {"element_size", 12}, {"written", false}});
  expect_fields(whole["buffers"].at(1), {{"written", true}, {"set", 1}, {"binding", 5}});
  expect_fields(whole["textures"].at(0), {{"name", "albedo"}, {"storage", true}});
  expect_fields(whole["uniforms"].at(0), {{"name", "scale"}, {"type", "float"}});
}

TEST_F(Layouts, OnArbCountWhatIsUsed) {
  const Layout layout = compile(textured, Target::arb).layout();
  const Layout::ArbUsage usage = layout.arb;
  const json counts{{"instructions", usage.instructions},
                    {"texture_instructions", usage.texture_instructions},
                    {"temporaries", usage.temporaries},
                    {"parameters", usage.parameters},
                    {"indirections", usage.indirections}};
  expect_fields(json_of(layout).at("arb"), counts);
  for (const json& count : counts) EXPECT_GT(count, 0);
  EXPECT_GE(layout.uniforms.at(0).location, 0);
}

}  // namespace released
