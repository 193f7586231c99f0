// What the optimizer does across calls, as seen in the module that it leaves.
#include "ir/verify.hpp"
#include "record/program_data.hpp"
#include "support/common.hpp"

namespace shale::test {
namespace {

using ir::Op;
using testing::ElementsAre;

std::size_t count_in(const ir::Function& function, Op op) {
  std::size_t count = 0;
  function.for_each_instruction([&](ir::ValueId id) { count += function[id].op == op ? 1U : 0U; });
  return count;
}

const ir::Module& module_of(const Program& program) { return program.shale_data().module(); }
const ir::Function& first_function(const Program& program) {
  return module_of(program).functions().front();
}

bool calls_in_a_loop(const Program& program) {
  const ir::Function& main = module_of(program).main();
  bool found = false;
  main.for_each_call(
      [&](ir::ValueId id) { found |= main[main[id].block].loop != ir::BlockId::none; });
  return found;
}

template <class Body>
Program summed_in_a_loop(const Body& body) {
  const auto callee = record("callee", body);
  return optimize(record([&](Float x, Int n) {
    Float sum = 0;
    SH_FOR (Int i = 0, i < n, ++i) sum += callee(x);
    return sum;
  }));
}

TEST(AcrossCalls, APureCallIsMergedOrRemoved) {
  const auto wave = record("wave", [](Float x) { return std::tuple{sin(x), cos(x)}; });
  const auto unused = record("unused", [](Float x) { return exp(x); });
  const Program program = optimize(record([&](Float x) {
    unused(x);
    const Float first = std::get<0>(wave(x));
    return first + std::get<1>(wave(x));
  }));
  EXPECT_EQ(module_of(program).function_count(), 2);
  EXPECT_EQ(count_in(module_of(program).main(), Op::call), 1);
}

TEST(AcrossCalls, ACallWithNoResultIsNoValueToReuse) {
  const auto idle = record("idle", [](Float /*x*/) {});
  const Program twice = record([&](Float x) { idle(x), idle(x); });
  const Program program = optimize(twice, {.disabled = {"dead-code"}, .verify = true});
  EXPECT_EQ(count_in(module_of(program).main(), Op::call), 2);
}

TEST(AcrossCalls, ACallIsHoistedOnlyIfItMayRunAnywhere) {
  EXPECT_FALSE(calls_in_a_loop(summed_in_a_loop([](Float x) {
    SH_FOR (Int i = 0, i < 100, ++i) x = sin(x);
    return x;
  })));
  EXPECT_TRUE(calls_in_a_loop(summed_in_a_loop([](Float x) {
    SH_WHILE (x < 9) x *= 2;
    return x;
  })));
  EXPECT_TRUE(calls_in_a_loop(summed_in_a_loop([](Float x) { return dFdx(x); })));
  EXPECT_TRUE(calls_in_a_loop(summed_in_a_loop([](Float x) { return Float(9 / Int(x)); })));
}

TEST(AcrossCalls, ACallWithAnEffectStays) {
  const auto clip = record("clip", [](Float x) {
    SH_IF (x < 0) discard();
  });
  const auto outer = record("outer", [&](Float x) { clip(x); });
  const Program program = optimize(record([&](Float x) { outer(x), outer(x); }));
  EXPECT_EQ(count_in(module_of(program).main(), Op::call), 2);
}

TEST(AcrossCalls, AConstantGoesDownAndUnusedWorkComesUpThroughAnyDepth) {
  using Level = Callable<std::tuple<Float, Float>, Float, Float, Float>;
  Level f = record(
      "level", [](Float x, Float scale, Float extra) { return std::tuple{x * scale, exp(extra)}; });
  for (int level = 0; level < 100; ++level) {
    f = record("level",
               [f](Float x, Float scale, Float extra) { return f(x + 1, scale + 1, sin(extra)); });
  }
  const Program program = optimize(record([&](Float x) { return std::get<0>(f(x, 2, x)); }));
  EXPECT_FALSE(module_of(program).has(Op::sin));
  for (const ir::Function& function : module_of(program).functions()) {
    EXPECT_EQ(function.inputs.size(), 1);
    EXPECT_EQ(function.outputs.size(), 1);
  }
  EXPECT_THAT(cpu::evaluate(program, {1}), ElementsAre(101 * 102));
}

TEST(AcrossCalls, UnreadLanesAreNotComputedOnEitherSide) {
  const auto f = record("f", [](Vec3 p) { return Vec3(p.x() * 2, tan(p.y()), p.z()); });
  const Program program = optimize(record([&](Float x) { return f(Vec3(x, exp(x), -x)).zx(); }));
  EXPECT_FALSE(module_of(program).has(Op::tan));
  EXPECT_FALSE(module_of(program).has(Op::exp));
  EXPECT_THAT(cpu::evaluate(program, {3}), ElementsAre(-3, 6));
}

TEST(AcrossCalls, AUniformOrConstantArrayIsReadWhereItLies) {
  using Weights = Array<Float, 6>;
  const Uniform<Weights> uniform{"weights", Weights{1, 2, 3, 4, 5, 6}};
  const Weights constant{1, 2, 3, 4, 5, 6};
  const auto at = record("at", [](const Weights& all, Int i) { return Float(all[i]); });
  for (const Weights* weights : {static_cast<const Weights*>(&uniform), &constant}) {
    const Program program =
        optimize(record([&](Int i) { return at(*weights, i) * at(*weights, i + 1); }));
    EXPECT_FALSE(module_of(program).has(Op::store));
    EXPECT_EQ(first_function(program).inputs.size(), 1);
    EXPECT_THAT(cpu::evaluate(program, {2}), ElementsAre(12));
  }
}

TEST(AcrossCalls, APointerReachesOnlyTheBuffersThatItsCallersPass) {
  const auto next = record("next", [](Ptr<Float> p) { return p + 1; });
  const auto get = record("get", [](Ptr<Float> p) { return Float(*p); });
  const auto put = record("put", [](Ptr<Float> p, Float x) { *p = x; });
  const Program kernel =
      compute_shader({1, 1, 1}, [&](Ptr<Float> a, Ptr<Float> b, Ptr<Float>, Ptr<Float> out) {
        put(out, get(a) + get(next(b)));
      });
  const Layout layout = compile(kernel, Target::glsl430, {.level = 1}).layout();
  EXPECT_THAT(layout.buffers, ElementsAre(testing::Field(&Layout::BufferEntry::written, false),
                                          testing::Field(&Layout::BufferEntry::written, false),
                                          testing::Field(&Layout::BufferEntry::written, true)));
}

TEST(Changes, ADumpListsTheStatementsThatEachPassChanged) {
  const TemporaryFolder folder;
  const Program program = from_text(
      "shale-ir 1\nstage none\ninput in0 float\noutput out0 float\nbody\n"
      "  %0: float = sin in0\n  %1: float = cos in0\n  output out0, %1\n");
  optimize(program, {.dump_dir = folder.path().string()});
  const std::string before = read_text(folder / "000-recorded.dot");
  const std::size_t end = before.find(": float = sin");
  const std::size_t start = before.rfind('%', end);
  EXPECT_THAT(read_text(folder / "001-dead-code.dot"),
              testing::HasSubstr("# changed in fn0: " + before.substr(start, end - start) + "\n"));
}

TEST(Changes, TheVerifierCatchesOneThatIsNotReported) {
  const ir::Function before =
      optimize(record([](Float x) { return sin(x); })).shale_data().function();
  ir::Function after = before;
  after.take_changes();
  const ir::ValueId sine = after[after.entry()].first;
  after.operands(sine)[0].negated = true;
  EXPECT_THAT(error_of([&] { ir::verify_changes(before, after, after.take_changes(), "my-pass"); }),
              testing::HasSubstr("my-pass changed %1 (sin) without saying so"));
  after.touch(sine);
  EXPECT_EQ(error_of([&] { ir::verify_changes(before, after, after.take_changes(), "my-pass"); }),
            "no error");
}

}  // namespace
}  // namespace shale::test
