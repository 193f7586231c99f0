#include <numeric>

#include "scene.hpp"
#include "support/executors.hpp"

namespace shale::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

/// Runs a kernel with no parameters on the processor, and then from the same start on a runner.
void on_both(Runner& runner, const Launch& launch, const std::function<void()>& reset,
             const std::function<void()>& check) {
  reset();
  cpu::run(launch.kernel, launch.extent);
  check();
  reset();
  cpu::run(optimize(launch.kernel), launch.extent);
  check();
  reset();
  cpu::Executor{launch.kernel}.run(launch.extent);
  check();
  reset();
  runner.run(launch);
  check();
}

TEST(Buffer, IsReadAndWrittenOnTheHost) {
  const StorageBuffer<Particle> particles{"particles"};
  particles.resize(2);
  Particle& second = particles[1];
  second = Particle{Vec2(1, 2), 3, 4U};
  particles->position.y() = second.mass;
  particles[2].mass = 9;
  EXPECT_EQ(atomicAdd(second.hits, 2U).value(), 4U);
  EXPECT_EQ(particles[2].mass.value(), 0);
  EXPECT_EQ(particles[-1].mass.value(), 0);
  EXPECT_EQ(particles.size().value(), 2U);
  EXPECT_THAT(particles.read<PlainParticle>(),
              ElementsAre(PlainParticle{0, 3, 0, 0}, PlainParticle{1, 2, 3, 6}));
  particles.write_at(1, std::vector<PlainParticle>{{5, 6, 7, 8}});
  EXPECT_EQ(second.mass.value(), 7);
  particles.resize(1);
  EXPECT_EQ(second.mass.value(), 0);
}

TEST(Buffer, KeepsItsContentsInText) {
  const StorageBuffer<const Light> lights{"lights", BindPoint{3, 4}};
  lights.write(std::vector<PlainLight>{{{1, 2, 3}, 4, {5, 6, 7}}});
  const Program shader =
      fragment_shader([&] { return Vec4(lights[0].colour, Float(lights.size())); });
  const Program opened = from_text(to_text(shader));
  EXPECT_EQ(to_text(opened), to_text(shader));
  EXPECT_THAT(cpu::evaluate(opened, {}), ElementsAre(5, 6, 7, 1));
  EXPECT_EQ(compile(opened, Target::spirv_vulkan).layout().to_json(),
            compile(shader, Target::spirv_vulkan).layout().to_json());
}

TEST(Buffer, MistakesNameTheLineAndBothSides) {
  const StorageBuffer<const Light> lights{"lights"};
  const StorageBuffer<const Float> gains{"gains"};
  const auto error_in = [](const std::function<void()>& action) {
    const std::string error = error_of(action);
    EXPECT_THAT(error, HasSubstr("buffers.cpp:"));
    return error;
  };
  using Packed = std::array<float, 7>;
  EXPECT_THAT(error_in([&] { lights.write(std::vector<Packed>(1)); }),
              HasSubstr("32 bytes in std430, but this C++ type takes 28"));
  EXPECT_THAT(error_in([&] { (void)lights.read<float>(); }), HasSubstr("colour at 16"));
  EXPECT_THAT(error_in([&] { gains.write_at(1, std::vector<float>(2)); }), HasSubstr("has 0"));
  EXPECT_THAT(error_in([&] { gains.resize(std::size_t{1} << 40); }), HasSubstr("1 GiB"));
  EXPECT_THAT(error_in([&] { record([&] { const_cast<Float&>(gains[0]) = 1; }); }),
              HasSubstr("\"gains\", which is read-only"));
  EXPECT_THAT(error_in([&] { record([&] { return (lights + 1)->range; }); }),
              HasSubstr("32 bytes in std430, and 28 behind a Ptr"));
  const Float& outside = gains[0];
  EXPECT_THAT(error_in([&] { record([&] { return outside * 2; }); }),
              HasSubstr("taken outside the recording"));
  for (const Target target : {Target::arb, Target::glsl120, Target::glsl330, Target::glsl_es300}) {
    EXPECT_THAT(error_in([&] { compile(fragment_shader([&] { return Vec4(gains[0]); }), target); }),
                HasSubstr("glsl430"));
    EXPECT_THAT(
        error_in([&] { compile(fragment_shader([&] { return Vec4(*(gains + 1)); }), target); }),
        HasSubstr("glsl430"));
  }
}

TEST(Buffer, LosesItsChecksWhenAsked) {
  const StorageBuffer<const Light> lights{"lights"};
  const Uniform<Array<Float, 4>> gains{"gains"};
  const Program shader = fragment_shader([&](const Int& i) {
    const Light light = lights[i];
    return Vec4(light.position + light.colour, light.range * gains[i]);
  });
  const std::string checked = compile(shader, Target::glsl430).text();
  EXPECT_EQ(count_of(".length()", checked), 1U) << checked;
  const std::string unchecked = compile(shader, Target::glsl430, {.bounds_checks = false}).text();
  EXPECT_EQ(count_of("<", unchecked), 0U) << unchecked;
}

TEST(Buffer, SizesOfTwoBuffersAndACallStayApart) {
  const StorageBuffer<Float> a{"a"};
  const StorageBuffer<Float> b{"b"};
  a.resize(2);
  b.resize(30);
  const Uniform<UInt> more{"more", 400U};
  const Program extra = record("extra", [&] { return more + more; });
  const Program sum = optimize(
      record([&] { return a.size() + extra.call<UInt>() + b.size() + a.size() + (a + 0).size(); }));
  EXPECT_THAT(cpu::evaluate(sum, {}), ElementsAre(836));
  EXPECT_EQ(count_of("storage_length", to_text(sum)), 2U);
}

SHALE_ON_RUNNERS_WHERE(Buffers, has_kernels);

TEST_P(Buffers, AreReadInAFragmentShader) {
  const StorageBuffer<const Light> lights{"lights", BindPoint{1, 1}};
  const StorageBuffer<const Float> none{"none"};
  lights.write(std::vector<PlainLight>{{{1, 2, 3}, 4, {5, 6, 7}}, {{8, 9, 10}, 11, {12, 13, 14}}});
  const Uniform<Int> one{"one", 1};
  const auto body = [&]() -> std::vector<Float> {
    Float sum = 0;
    SH_FOR (UInt i = 0U, i < lights.size(), ++i) {
      sum += lights[i].range;
    }
    const Light light = lights[one];
    return {sum,
            light.colour.z(),
            light.position[one],
            lights->colour.x(),
            lights[one + 1].range,
            lights[-one].range,
            lights[-1].range,
            none[0],
            Float(none.size())};
  };
  Numbers expected{15, 14, 9, 5, 0, 0, 0, 0, 0};
  EXPECT_EQ(on_host(body), expected);
  EXPECT_EQ(interpreted(body), expected);
  // WebGPU binds no buffer of less than one element.
  if (target() == Target::wgsl) expected.back() = 1;
  EXPECT_EQ(runner().evaluate(body), expected);
  EXPECT_EQ(runner().evaluate(body, {.level = 0}), expected);
}

TEST_P(Buffers, FeedAVertexShaderAndTakeAFragmentShadersWrites) {
  const StorageBuffer<const Vec2> corners{"corners"};
  corners.write(std::vector<std::array<float, 2>>{{-1, -1}, {3, -1}, {-1, 3}});
  const StorageBuffer<UInt> hits{"hits"};
  hits.resize(3);
  const Program vertex = vertex_shader([&] { return Vec4(corners[vertex_id()], 0, 1); });
  const Program fragment = fragment_shader([&] {
    atomicAdd(hits[Int(frag_coord().x())], 1U);
    return Vec4(1);
  });
  runner().draw({.fragment = fragment, .width = 3, .height = 5, .vertex = vertex});
  EXPECT_THAT(hits.read<std::uint32_t>(), ElementsAre(5, 5, 5));
  cpu::render(fragment, 3, 5);
  EXPECT_THAT(hits.read<std::uint32_t>(), ElementsAre(10, 10, 10));
}

TEST_P(Buffers, TakeWritesToEveryKindOfMember) {
  const StorageBuffer<Cell> cells{"cells"};
  ASSERT_EQ(cells.stride(), 112U);
  const Program kernel = compute_shader({4, 1, 1}, [&] {
    const Int i(global_id().x());
    Cell& cell = cells[i];
    cell.count = i + 10;
    cell.lights[i].colour.zx() = Vec2(1, 2);
    cell.lights[i + 1].range = 3;
    cell.turn = Mat2(4, 5, 6, 7);
    cell.turn[i].y() = 8;
    cell.is_full = cell.count > 10;
  });
  on_both(
      runner(), {kernel, 4}, [&] { cells.write(std::vector<std::array<float, 28>>(2)); },
      [&] {
        EXPECT_THAT(on_host([&]() -> std::vector<Float> {
                      return {Float(cells[1].count),         cells[0].lights[0].colour.x(),
                              cells[1].lights[1].colour.z(), cells[1].lights[0].colour.z(),
                              cells[0].lights[1].range,      cells[1].turn[0].x(),
                              cells[0].turn[0].y(),          cells[1].turn[1].y(),
                              Float(cells[0].is_full),       Float(cells[1].is_full)};
                    }),
                    ElementsAre(11, 2, 1, 0, 3, 4, 8, 8, 0, 1));
        const auto words = cells.read<std::array<float, 28>>();
        EXPECT_EQ(words[0][15], 3);
        EXPECT_EQ(words[1][22], 6);
      });
}

TEST_P(Buffers, AreReadAgainAfterAStoreThatMayAlias) {
  const StorageBuffer<Int> numbers{"numbers"};
  const Uniform<Int> zero{"zero", 0};
  const Program bump = record("bump", [&] { atomicAdd(numbers[zero], 100); });
  const Program peek = record("peek", [&] { return numbers[0]; });
  const Program kernel = compute_shader({1, 1, 1}, [&] {
    const Int before = numbers[0];
    numbers[zero] = 5;
    const Int stored = peek.call<Int>();
    bump.call<void>();
    Int total = peek.call<Int>();
    SH_FOR (Int i = zero, i < 3, ++i) {
      total += numbers[0];
      numbers[zero] += 1;
    }
    numbers[1] = before;
    numbers[2] = stored;
    numbers[3] = total;
  });
  on_both(
      runner(), {kernel}, [&] { numbers.write(std::vector<int>{1, 0, 0, 0}); },
      [&] { EXPECT_THAT(numbers.read<int>(), ElementsAre(108, 1, 5, 423)); });
}

TEST_P(Buffers, AddFloatsAtomically) {
  const StorageBuffer<Particle> particles{"particles"};
  const Program kernel = compute_shader({16, 1, 1}, [&] {
    const UInt i = global_id().x();
    atomicAdd(particles[i % 3U].mass, 0.5F);
    atomicMax(particles[0].hits, i);
    SH_IF (i == 0U) {
      particles[3].mass = particles[4].mass + 1;
    }
  });
  on_both(
      runner(), {kernel, 96}, [&] { particles.write(std::vector<PlainParticle>(5, {0, 0, 2, 0})); },
      [&] {
        const auto all = particles.read<PlainParticle>();
        EXPECT_EQ(all[0], (PlainParticle{0, 0, 18, 95}));
        EXPECT_EQ(all[2].mass, 18);
        EXPECT_EQ(all[3].mass, 3);
      });
}

TEST_P(Buffers, BecomePointersWhereTheLayoutsAgree) {
  const StorageBuffer<Particle> particles{"particles"};
  const StorageBuffer<const Float> evens{"evens"};
  const StorageBuffer<const Float> odds{"odds"};
  evens.write(std::vector<float>{10, 20});
  odds.write(std::vector<float>{1, 3, 5});
  const Program move = record("move", [](const Ptr<Particle>& p, const Ptr<const Float>& speeds) {
    p->position += Vec2(speeds[1], speeds[2]);
    p->mass = Float(speeds.size());
    atomicAdd(p[1].hits, 7U);
  });
  const Program kernel = compute_shader({4, 1, 1}, [&] {
    const Int i(global_id().x());
    const Ptr<const Float> first = evens;
    move.call<void>(particles + i, select(i == 0, first, odds + 0));
  });
  on_both(
      runner(), {kernel, 4}, [&] { particles.write(std::vector<PlainParticle>(2, {1, 1, 0, 0})); },
      [&] {
        EXPECT_THAT(particles.read<PlainParticle>(),
                    ElementsAre(PlainParticle{21, 1, 2, 0}, PlainParticle{4, 6, 3, 7}));
      });
  EXPECT_THAT(
      runner().evaluate([&]() -> std::vector<Float> { return {(odds + 1)[1], (odds + 1)[2]}; }),
      ElementsAre(5, 0));
}

}  // namespace
}  // namespace shale::test
