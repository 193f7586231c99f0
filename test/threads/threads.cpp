// Meant to run under ThreadSanitizer too, so it uses no OpenGL.
#include <latch>
#include <thread>

#include "shale/executor.hpp"
#include "shale/resources.hpp"
#include "shale/shale.hpp"
#include "support/common.hpp"

using namespace shale;

namespace {

constexpr int thread_count = 8;

/// Things that every thread reads, and whose lazy parts none has touched yet.
struct Shared {
  Uniform<Float> gain{"gain", 2};
  Array<Float, 3> table{1, 2, 3};
  Texture2D map{"map", Image(8, 8), {.mipmaps = true}};
  Callable<Float, Float> half = record([](Float x) { return x / 2; });
  Program composed = half << half << record([this](Float x) { return x * gain; });
};

/// Records, fails, runs on the host, composes, interprets and compiles. Returns all that it saw.
std::string work(const Shared& shared, int seed) {
  const auto shade = [&](Vec2 uv) {
    Float sum = shared.composed.call<Float>(uv.x()) + texture(shared.map, uv).x();
    SH_FOR (Int i = 0, i < 4 + seed, ++i) {
      SH_IF (sum > 20) {
        SH_BREAK;
      }
      sum += shared.table[i] * shared.half(uv.y()) + record([](Float x) { return x * x; })(uv.x());
    }
    return Vec4(sum, uv, seed);
  };
  std::string seen = test::error_of([] { record([] { SH_BREAK; }); });
  const Program program = fragment_shader(shade) << keep<Vec2>();
  const float on_host = shade(Vec2(1, 2)).x().value();
  EXPECT_EQ(cpu::evaluate(optimize(program), {1, 2}).at(0), on_host);
  seen += std::to_string(on_host) + std::to_string(cpu::render(program, 2, 2).at(1, 1)[0]);
  for (const Target target : test::drawable_targets) {
    seen += compile(program, target).text();
    seen += compile(fragment_shader(shared.composed), target).text();
  }
  return seen + to_text(program);
}

TEST(Threads, RecordAndCompileAtOnce) {
  for (int round = 0; round < 4; ++round) {
    const Shared shared;
    std::vector<std::string> results(thread_count);
    std::latch ready(thread_count);
    std::vector<std::thread> threads;
    threads.reserve(thread_count);
    for (int seed = 0; seed < thread_count; ++seed) {
      threads.emplace_back([&, seed] {
        ready.arrive_and_wait();
        results[static_cast<std::size_t>(seed)] = work(shared, seed);
      });
    }
    for (std::thread& thread : threads) thread.join();
    int seed = 0;
    for (const std::string& result : results) EXPECT_EQ(result, work(shared, seed++));
  }
}

TEST(Threads, ARecordingBelongsToItsThread) {
  const Program program = record([](Float x) {
    float on_host = 0;
    std::thread([&] { on_host = (Float(3) * 2).value(); }).join();
    return x * on_host;
  });
  EXPECT_EQ(cpu::evaluate(program, {2}), std::vector<double>{12});
}

TEST(Threads, ShareAnExecutor) {
  const Texture2D map{"map", Image(8, 8), {.mipmaps = true}};
  const UStorageImage2D visits{"visits", TexelFormat::r32ui, 1, 1};
  cpu::Executor scene{fragment_shader(
      [&](Vec2 uv) { return texture(map, 3 * uv) + texelFetch(map, IVec2(uv), 1) + uv.x(); })};
  cpu::Executor counter{compute_shader({100, 1, 1}, [&](Ptr<UInt> total) {
    SharedArray<UInt, 1> members;
    atomicAdd(members[0], 1U);
    barrier();
    atomicAdd(total[0], UInt(members[0]));
    imageAtomicAdd(visits, IVec2(0), 1U);
  })};
  const cpu::Executor twice{record([](Float x) { return 2 * x; })};
  scene.set_threads(3);
  counter.set_threads(3);
  std::vector<std::jthread> threads;
  for (int i = 0; i < 3; ++i) {
    threads.emplace_back([&] {
      EXPECT_EQ(scene.render(64, 64).at(0, 0)[0], 0.5F / 64);
      EXPECT_EQ(twice.map<float>(std::vector<float>(999, 2)), std::vector<float>(999, 4));
    });
  }
  std::vector<unsigned> total(1);
  counter.run(2000, total);
  EXPECT_EQ(total[0], 200'000U);
  EXPECT_EQ(visits.image().at(0, 0)[0], 2000);
}

}  // namespace
