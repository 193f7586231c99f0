// Programs made of programs.
#include "checks.hpp"

namespace released {

/// (a, b) -> (difference, product)
Program arithmetic() {
  const Program unnamed = record([](Float a, Float b) { return tuple{a - b, a * b}; });
  return name_outputs(name_inputs(unnamed, {"a", "b"}), {"difference", "product"});
}

string names_of(const vector<Port>& ports) {
  string names;
  for (const Port& port : ports) names += (names.empty() ? "" : " ") + port.name;
  return names;
}

TEST(Algebra, JoinsByPosition) {
  const Program f = arithmetic(), twice = record([](Float x) { return 2 * x; });
  EXPECT_EQ(cpu::evaluate(twice << f, {5, 3}), (Numbers{4, 15}));
  EXPECT_EQ(cpu::evaluate(connect(twice, f), {5, 3}), (Numbers{7, 30}));
  EXPECT_EQ(cpu::evaluate(f & twice, {5, 3, 4}), (Numbers{2, 15, 8}));
  EXPECT_EQ(cpu::evaluate(combine(twice, f), {4, 5, 3}), (Numbers{8, 2, 15}));
  EXPECT_EQ(cpu::evaluate(f << 5 << Float(3), {}), (Numbers{2, 15}));
  EXPECT_EQ(cpu::evaluate(f << dup<Float>(), {5}), (Numbers{0, 25}));
  EXPECT_EQ(cpu::evaluate((lose<Float>() & keep<Float>()) << f, {5, 3}), Numbers{15});
  EXPECT_EQ(names_of(keep<Vec2>("uv").outputs()), "uv");
  EXPECT_TRUE(fails_here([&] { connect(keep<Vec2>(), f); }));
}

TEST(Algebra, BindsFreesAndFreezesUniforms) {
  Uniform<Float> first{"first", 5};
  const Program bound = arithmetic() << first;
  const Program frozen = freeze(bound, first), freed = bound >> first;
  first = 7;
  EXPECT_EQ(cpu::evaluate(bound, {3}), (Numbers{4, 21}));
  EXPECT_EQ(cpu::evaluate(frozen, {3}), (Numbers{2, 15}));
  EXPECT_EQ(cpu::evaluate(freed, {3, 10}), (Numbers{7, 30}));
}

TEST(Algebra, JoinsByName) {
  const Program g = record([] {
    const auto a = input<Float>("a");
    output("sum", a + input<Float>("product"));
  });
  const Program connected = connect_by_name(arithmetic(), g);
  EXPECT_EQ(names_of(connected.outputs()), "sum difference");
  EXPECT_EQ(cpu::evaluate(connected, {5, 3}), (Numbers{20, 2}));
  const Program combined = combine_by_name(arithmetic(), g);
  EXPECT_EQ(names_of(combined.inputs()), "a b product");
  EXPECT_EQ(cpu::evaluate(combined, {5, 3, 100}), (Numbers{2, 15, 105}));
}

TEST(Algebra, RenamesReordersAndDropsPorts) {
  const Program f = arithmetic();
  EXPECT_EQ(names_of(rename_input(f, "b", "c").inputs()), "a c");
  EXPECT_EQ(names_of(rename_output(f, PortId(0), "gap").outputs()), "gap product");
  EXPECT_EQ(cpu::evaluate(reorder_inputs(f, {string("b")}), {5, 3}), (Numbers{-2, 15}));
  EXPECT_EQ(cpu::evaluate(reorder_outputs(f, {1}), {5, 3}), (Numbers{15, 2}));
  EXPECT_EQ(cpu::evaluate(drop_inputs(f, {"a"}), {3}), (Numbers{-3, 0}));
  EXPECT_EQ(cpu::evaluate(drop_outputs(f, {"difference"}), {5, 3}), Numbers{15});
}

}  // namespace released
