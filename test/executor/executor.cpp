// What is particular to running in batches, on several threads.
#include <cmath>
#include <numeric>

#include "shale/builtins.hpp"
#include "shale/resources.hpp"
#include "support/executors.hpp"

namespace shale::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

TEST(Executor, RendersAnySizeAndSeesUniformsChange) {
  Uniform<Float> gain{"gain", 1};
  const Program shader =
      fragment_shader([&](Vec2 uv) { return Vec4(uv * gain, dFdx(uv.x()), frag_coord().y()); });
  for (const int side : {0, 1, 7, 8, 9, 33})
    render_both_ways(shader, side, side * 2 / 3 + side % 2, 0);
  const cpu::Executor executor{shader};
  gain = 3;
  EXPECT_EQ(executor.render(1, 1).at(0, 0)[0], 1.5F);
}

TEST(Executor, DiscardedFragmentsServeTheirNeighboursAndThenEnd) {
  render_both_ways(fragment_shader([](Vec2 uv) {
                     Float x = frag_coord().x() - 3.5;
                     SH_IF (x < 0) discard();
                     const Float slope = dFdx(uv.x() * uv.x());
                     SH_WHILE (x != 0) x -= 1;
                     return Vec4(slope, dFdy(uv.y()), x, 1);
                   }),
                   7, 3, 0);
}

TEST(Executor, FiltersAsTheInterpreterDoes) {
  Image image(8, 5);
  for (int i = 0; i < 40; ++i)
    image.data()[i] = {static_cast<float>(i * i % 11), static_cast<float>(i), 0, 1};
  for (const Filter filter : {Filter::nearest, Filter::linear}) {
    for (const Wrap wrap : {Wrap::repeat, Wrap::clamp, Wrap::mirror}) {
      for (const bool mipmaps : {false, true}) {
        const Texture2D map{"map", image, {.filter = filter, .wrap = wrap, .mipmaps = mipmaps}};
        render_both_ways(fragment_shader([&](Vec2 uv) {
                           return textureOffset(map, uv * uv * 9 - 3, IVec2(1, -2)) +
                                  textureLod(map, uv * select(uv.y() > 0.9, Float(1e9), Float(-2)),
                                             4 * uv.x());
                         }),
                         19, 17, 0);
      }
    }
  }
}

TEST(Executor, MathsIsNearTheLibrarysOnEveryKindOfFloat) {
  std::vector<float> numbers{0, INFINITY, NAN, 1, 2, 0.5F, 88.5F, 127.5F, 1e-42F, 39001};
  for (int i = -400; i < 400; ++i) numbers.push_back(std::pow(1.25F, static_cast<float>(i)));
  for (int i = 1; i < 999; ++i) numbers.push_back(static_cast<float>(i) / 97);
  for (std::size_t i = 0, count = numbers.size(); i < count; ++i) numbers.push_back(-numbers[i]);
#define OF(...) record([](Float x) { return __VA_ARGS__; })
  const Program functions[] = {OF(sin(x)),
                               OF(cos(x)),
                               OF(tan(x)),
                               OF(asin(x)),
                               OF(acos(x)),
                               OF(atan(x)),
                               OF(tanh(x)),
                               OF(exp(x)),
                               OF(exp2(x)),
                               OF(log(x)),
                               OF(log2(x)),
                               OF(pow(x, Float(2.3))),
                               OF(pow(Float(0.7), x)),
                               OF(pow(x, Float(-3))),
                               OF(pow(x, x)),
                               OF(atan(x, 1 - x)),
                               OF(atan(x - 1, x)),
                               OF(floor(x)),
                               OF(ceil(x)),
                               OF(trunc(x)),
                               OF(roundEven(x)),
                               OF(sign(x)),
                               OF(Float(Int(x))),
                               OF(Float(UInt(x)))};
#undef OF
  with_each_instruction_set([&] {
    for (const Program& function : functions) {
      const std::vector<float> results = cpu::Executor{function}.map<float>(numbers);
      for (std::size_t i = 0; i < numbers.size(); ++i) {
        const double expected = cpu::evaluate(function, {numbers[i]})[0];
        const bool is_same =
            results[i] == expected || (std::isnan(results[i]) && std::isnan(expected));
        ASSERT_TRUE(is_same || std::abs(results[i] - expected) <= 3e-6 * std::abs(expected) + 2e-7)
            << results[i] << " for " << expected << " at " << numbers[i] << " in\n"
            << to_text(function);
      }
    }
  });
}

TEST(Executor, NumbersInvocationsAsTheInterpreterDoes) {
  const Program kernel = compute_shader({5, 3, 2}, [](Ptr<UInt> out) {
    const UVec3 id = global_id();
    out[(id.z() * 6U + id.y()) * 15U + id.x()] =
        local_index() + 100U * local_id().y() + 1000U * group_id().x() + 10000U * group_count().z();
  });
  for (const std::size_t width : {0U, 1U, 11U}) {
    std::vector<unsigned> out(350);
    run_both_ways(kernel, {width, 4, 3}, out);
  }
}

TEST(Executor, BarriersJoinTheBatchesOfALargeGroup) {
  const auto wait = record("wait", [] { barrier(); });
  const Program sums = compute_shader({200, 1, 1}, [&](Ptr<Int> numbers) {
    SharedArray<Int, 256> partial;
    const UInt i = local_index();
    partial[i] = numbers[global_id().x()];
    SH_FOR (UInt half = 128, half > 0U, half /= 2U) {
      wait();
      SH_IF (i < half) partial[i] += partial[i + half];
    }
    wait();
    numbers[global_id().x()] = partial[0] + subgroupAdd(Int(i));
  });
  std::vector<int> numbers(500);
  std::iota(numbers.begin(), numbers.end(), 0);
  run_both_ways(sums, 500, numbers);
  EXPECT_EQ(numbers[0], 19'900 + 496);
}

TEST(Executor, AtomicsAreWholeAndTheRestDoesNotDependOnThreads) {
  StorageBuffer<UInt> count{"count"};
  count.resize(1);
  cpu::Executor executor{compute_shader({8, 1, 1}, [&](Ptr<Float> waves, Ptr<Float> total) {
    waves[global_id().x()] = sin(Float(global_id().x()));
    atomicAdd(total[0], 1.0F);
    atomicAdd(count[0], 2U);
  })};
  std::vector<float> alone(20'000), shared(20'000), total(1);
  executor.set_threads(1);
  executor.run(20'000, alone, total);
  executor.set_threads(5);
  executor.run(20'000, shared, total);
  EXPECT_EQ(alone, shared);
  EXPECT_THAT(total, ElementsAre(40'000));
  EXPECT_EQ(count[0].value(), 80'000U);
}

TEST(Executor, OnlyLanesThatRunPrint) {
  std::vector<std::string> lines;
  const MessageHandler before = set_print_handler(
      [&](const std::string& line) { lines.push_back(line.substr(line.find("pixel"))); });
  const Image image = cpu::Executor{fragment_shader([](Vec2 uv) {
                        SH_IF (uv.x() > 0.4)
                          debug_print("{} {}", IVec2(frag_coord().xy()), uv.x() > 0.6);
                        return Vec4(dFdx(uv), 0, 1);
                      })}.render(3, 1);
  set_print_handler(before);
  EXPECT_THAT(lines, ElementsAre("pixel (1, 0): (1, 0) false", "pixel (2, 0): (2, 0) true"));
}

TEST(Executor, MapsElementsOfSeveralFields) {
  using Pair = std::array<float, 2>;
  const cpu::Executor scale{record([](Vec2 v, Int n) { return std::tuple(v * Float(n), n + 1); })};
  const auto [scaled, next] =
      scale.map<Pair, int>(std::vector<Pair>{{1, 2}, {3, 4}}, std::vector{2, -1});
  EXPECT_THAT(scaled, ElementsAre(Pair{2, 4}, Pair{-3, -4}));
  EXPECT_THAT(next, ElementsAre(3, 0));
  EXPECT_TRUE(std::get<0>(scale.map<Pair, int>(std::vector<Pair>(), std::vector<int>())).empty());
  EXPECT_THAT(error_of([&] {
                std::ignore = scale.map<Pair, int>(std::vector<Pair>(2), std::vector<int>(3));
              }),
              HasSubstr("equally long"));
  EXPECT_THAT(
      error_of([&] { std::ignore = scale.map<float>(std::vector<Pair>(2), std::vector<int>(2)); }),
      HasSubstr("do not fill"));
}

TEST(Executor, GivesTheInterpretersErrors) {
  const Program kernel = compute_shader({70, 1, 1}, [](Ptr<Float> x, Int limit) {
    SH_IF (Int(local_index()) < limit) barrier();
    Ptr<Float> nowhere;
    SH_IF (limit > 0) nowhere = x;
    nowhere[0] = 1;
  });
  const cpu::Executor executor{kernel};
  std::vector<float> x(1);
  const Extent extent = 70;
  const auto expect_same_error = [&](auto&&... arguments) {
    const std::string expected = error_of([&] { cpu::run(kernel, extent, arguments...); });
    EXPECT_NE(expected, "no error");
    EXPECT_EQ(error_of([&] { executor.run(extent, arguments...); }), expected);
  };
  expect_same_error(x);
  expect_same_error(x, 0.5);
  expect_same_error(1, x);
  for (const int limit : {0, 3, 64}) expect_same_error(x, limit);
  EXPECT_THAT(error_of([&] { std::ignore = executor.render(1, 1); }),
              HasSubstr("render needs a fragment shader"));
  EXPECT_THAT(error_of([&] { cpu::Executor(executor).set_threads(0); }),
              HasSubstr("from 1 to 1,024"));
}

}  // namespace
}  // namespace shale::test
