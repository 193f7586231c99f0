// Recording, calling and describing programs, and their uniforms.
#include "checks.hpp"

namespace released {
struct Hit {
  Vec3 normal;
  Flat<Float> id;
};
struct Fog {
  Vec2 limits;
  Int mode;
};
}  // namespace released
SH_STRUCT(released::Hit, normal, id);
SH_STRUCT(released::Fog, limits, mode);

namespace released {

TEST(Programs, AreCalledLikeFunctions) {
  const Callable<Vec2, Float, Vec2> scale = record([](Float x, const Vec2& p) { return p * x; });
  const Program named = record([] { output("twice", 2 * input<Float>("x")); });
  const Program constant = record([] { return 7; });
  check_on(drawing_targets, [&](Claims& is, const Float& one) {
    is(scale(2 * one, Vec2(1, 3)), {2, 6});
    is(named.call<Float>(3 * one), {6});
    is(named.call<Float>(0.25), {0.5});
    is(constant.call<Int>(), {7});
  });
  EXPECT_EQ(cpu::evaluate(scale, {2, 1, 3}), (Numbers{2, 6}));
}

TEST(Programs, ListTheirInterface) {
  const Program program = record([](Hit hit, Mat2x3 m) {
    output("count", input<UVec2>("sizes").x());
    return tuple{m * hit.normal.xy(), hit.id > 0};
  });
  const vector<Port> inputs = program.inputs(), outputs = program.outputs();
  ASSERT_EQ(inputs.size(), 4U);
  EXPECT_EQ(inputs[0], (Port{"normal", {ScalarType::f32, 3, 1}, false, 0}));
  EXPECT_TRUE(inputs[1].name == "id" && inputs[1].flat && inputs[1].pointee_size == 0);
  const ValueType matrix = inputs[2].type;
  EXPECT_EQ(matrix, (ValueType{.scalar = ScalarType::f32, .rows = 3, .columns = 2}));
  EXPECT_TRUE(matrix.is_matrix() && matrix.components() == 6);
  EXPECT_STREQ(type_name(matrix), "mat2x3");
  EXPECT_EQ(inputs[3].type.scalar, ScalarType::u32);
  ASSERT_EQ(outputs.size(), 3U);
  EXPECT_EQ(outputs[1].type.scalar, ScalarType::boolean);
  EXPECT_EQ(outputs[2].name, "count");
  EXPECT_TRUE(Program().inputs().empty() && Program().outputs().empty());
}

TEST(Programs, AreGivenAStage) {
  const Program part = record([] { return Vec4(1); });
  EXPECT_EQ(part.stage(), Stage::none);
  EXPECT_EQ(vertex_shader(part).stage(), Stage::vertex);
  EXPECT_EQ(fragment_shader(part).stage(), Stage::fragment);
  EXPECT_EQ(compute_shader({1, 1, 1}, Program()).stage(), Stage::compute);
}

TEST(Uniforms, ChangeWithoutRecordingAgain) {
  Uniform<Float> gain{"gain", 2};
  Uniform<Array<Vec2, 2>> colours{"colours"};
  const auto shade = record([&](Int i) { return Vec3(gain * colours[i], gain.value()); });
  Uniform<Float> same = gain, other{"other", 5};
  same = 3;
  colours[1] = Vec2(1, 10);
  EXPECT_TRUE(holds(shade(1).value(), {3, 30, 2}));
  swap(gain, other);
  EXPECT_TRUE(holds(shade(1).value(), {5, 50, 2}));
  gain = other;
  EXPECT_TRUE(holds(shade(1).value(), {3, 30, 2}));
}

TEST(Uniforms, AreSeenWithoutTheirCppTypes) {
  Uniform<Float> gain{"gain", 2};
  gain.range(-1, 4);
  const Uniform<Fog> fog{"fog", {Vec2(1, 9), 3}};
  const Uniform<Array<Float, 3>> weights{"weights", {4, 5, 6}};
  const Program program =
      record([&](Int i) { return weights[i] * gain + fog.limits.y() + Float(fog.mode); });
  const vector<UniformInfo> list = program.uniforms();
  ASSERT_EQ(list.size(), 4U);
  EXPECT_EQ(list[0].name(), "gain");
  EXPECT_TRUE(list[0].has_range() && list[0].low() == -1 && list[0].high() == 4);
  EXPECT_TRUE(list[0] == program.uniforms()[0] && list[0] != list[1]);
  EXPECT_EQ(list[1].name(), "fog.limits");
  EXPECT_TRUE(!list[1].has_range() && list[1].array_size() == 0);
  EXPECT_EQ(list[2].type(), ValueType{ScalarType::i32});
  EXPECT_EQ(list[3].array_size(), 3U);
  EXPECT_EQ(list[3].get(), (Numbers{4, 5, 6}));
  list[3].set({7, 8, 9});
  EXPECT_EQ(cpu::evaluate(program, {1}), Numbers{28});
}

}  // namespace released
